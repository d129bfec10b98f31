import type { Arena } from "../../compute/kernels/arena.ts";
import { type Kernel, loadKernels } from "../../compute/kernels/load.ts";
import { productKernels } from "../../compute/kernels/product.ts";
import { tile } from "../../compute/kernels/tile.ts";
import { arrayOf, check, numberOf, type Part } from "../../core/part.ts";
import { GROUP } from "./finder.ts";
import type { Points } from "./points.ts";
import wasm from "./sketch.as.ts?wasm";

/**
 * How a row becomes a few 16-bit integers: pick its columns, centre it, scale it, pull it in to `RADIUS`, project it onto
 * orthonormal axes if there are any, and round. No step but the rounding can move two rows apart, so the distance between
 * two sketches, less what rounding has moved each, is a lower bound on the scaled distance between their rows.
 */
export interface Recipe {
  /** The columns that are sketched, unless all are. */
  readonly picked?: Int32Array | undefined;
  readonly center: Float64Array;
  readonly scale: number;
  /** A row per picked column and a column per axis, or empty. */
  readonly axes: Float32Array;
}

export interface Sketch extends Recipe {
  /** Groups of 8 points. A group has, for each pair of dimensions, each point's two values, and then 8 norms. */
  readonly codes: Int32Array;
  /** The farthest that rounding to whole numbers has moved a point. */
  readonly rounding: number;
}

/** Twice this, squared, leaves room in 32 bits for the rounding. */
export const RADIUS = 16_000;

const dimensionsOf = ({ center, axes }: Recipe): number => axes.length / center.length || center.length;
export const pairsOf = (recipe: Recipe): number => Math.ceil(dimensionsOf(recipe) / 2);
export const codesLength = (recipe: Recipe, points: number): number =>
  Math.ceil(points / GROUP) * GROUP * (pairsOf(recipe) + 1);

/** What a distance grows by if each dimension's difference grows by 1. */
const diagonal = (recipe: Recipe, squared: boolean): number =>
  squared ? Math.sqrt(dimensionsOf(recipe)) : dimensionsOf(recipe);

/** Of two sketches together, from float32 in the values and in their projection. */
export function projectionError(recipe: Recipe, squared: boolean): number {
  const projection = recipe.axes.length > 0 ? (recipe.center.length + 2) * 2 ** -23 * RADIUS : 0;
  return (0.01 + projection) * diagonal(recipe, squared);
}

/** A Manhattan distance between sketches must fit 31 bits too. */
export const boxRadius = (cols: number): number => Math.min(RADIUS, Math.floor(2 ** 29 / cols));

export function readSketch(part: Part, { count, cols, squared }: Points): Sketch {
  const picked = part.arrays.picked && arrayOf(part, "picked", Int32Array, { below: cols });
  const center = arrayOf(part, "center", Float64Array, { length: picked?.length ?? cols });
  const recipe = { picked, center, scale: numberOf(part, "scale"), axes: arrayOf(part, "axes", Float32Array) };
  check(part, recipe.scale > 0 && recipe.axes.length % (4 * center.length) === 0, "axes");
  const rounding = "rounding" in part.params ? numberOf(part, "rounding") : diagonal(recipe, squared) / 2;
  check(part, rounding >= 0, "rounding");
  return { ...recipe, rounding, codes: arrayOf(part, "codes", Int32Array, { length: codesLength(recipe, count) }) };
}

type Kernels = Record<"pickColumns" | "pullIn", Kernel> & { writeCodes(...sizesAndAddresses: number[]): number };

export const sketchKernels = (memory: Arena["memory"]): Kernels => loadKernels(wasm, memory);

/**
 * Gives a function that centres and scales rows, and pulls them in: to a ball for Euclidean distances, and to a box for
 * Manhattan ones. It takes the addresses of the float32 result and the float64 rows. `center` is in that memory too.
 */
export function puller({ center, scale }: Pick<Recipe, "center" | "scale">, squared: boolean, memory: Arena["memory"]) {
  const { pullIn } = sketchKernels(memory);
  const { length: cols, byteOffset } = center;
  // A box around the ball keeps the norm finite.
  const box = squared ? RADIUS : boxRadius(cols);
  return (to: number, rows: number, count: number): void =>
    pullIn(to, rows, count, cols, byteOffset, scale, box, squared ? RADIUS : 0);
}

export interface SketchWriter {
  readonly codes: Int32Array;
  /** How far rounding has moved each of their points. */
  readonly roundings: Float64Array;
  /** Sketches row-major rows, given by address. Gives the greatest rounding. */
  write(rows: number, count: number): number;
}

/** `most` is the number of rows that it takes at once: whole groups. */
export const writerBytes = (recipe: Recipe, most: number): number =>
  8 * most +
  (12 + (recipe.picked ? 12 : 4) * most) * recipe.center.length +
  4 * most * dimensionsOf(recipe) +
  4 * codesLength(recipe, most);

/** `axes` is the address of the recipe's axes, and `space` is the writer's own, of `writerBytes`. */
export function sketchWriter(
  recipe: Recipe,
  { cols, squared }: Pick<Points, "cols" | "squared">,
  most: number,
  memory: Arena["memory"],
  axes: number,
  space: number,
): SketchWriter {
  const { buffer } = memory;
  const { picked } = recipe;
  const width = recipe.center.length;
  const dimensions = dimensionsOf(recipe);
  const codes = new Int32Array(buffer, space, codesLength(recipe, most));
  const roundingsAt = space + codes.byteLength;
  const center = new Float64Array(buffer, roundingsAt + 8 * most, width);
  const narrowed = center.byteOffset + 8 * width;
  const listed = narrowed + (picked ? 8 * most * width : 0);
  const pulled = listed + 4 * width;
  const projected = new Float32Array(buffer, pulled + 4 * most * width, most * dimensions);
  const product = recipe.axes.length > 0 && productKernels(memory, 4);
  const values = product ? projected.byteOffset : pulled;
  center.set(recipe.center);
  if (picked) new Int32Array(buffer, listed, width).set(picked);
  const pullIn = puller({ center, scale: recipe.scale }, squared, memory);
  const { pickColumns, writeCodes } = sketchKernels(memory);
  const write = (rows: number, count: number): number => {
    if (picked) pickColumns(narrowed, rows, count, cols, listed, width);
    pullIn(pulled, picked ? narrowed : rows, count);
    if (product) {
      projected.fill(0);
      product.addProduct(tile(values, count, dimensions), tile(pulled, count, width), tile(axes, width, dimensions));
    }
    return writeCodes(space, roundingsAt, values, count, dimensions, +squared);
  };
  return { codes, roundings: new Float64Array(buffer, roundingsAt, most), write };
}
