import { type Arena, withScratch } from "../../compute/kernels/arena.ts";
import { type Kernel, loadKernels, roundUp } from "../../compute/kernels/load.ts";
import wasm from "./tally.as.ts?wasm";

// What a pass sums of each value x. Only the last allows gaps, and columns of several kinds.
/** x itself. */
export const COUNTS = 0;
/** Whether x is above its origin. */
export const PRESENCES = 1;
/** x − origin, and its square. */
export const MOMENTS = 2;
/** As `PRESENCES` for a binary column, and else as `MOMENTS`, each times the column's scale. */
export const MIXED = 3;

export interface Tallies {
  readonly origin: Float64Array;
  readonly scale: Float64Array;
  /** For each class `depth` arrays, padded to an even length: the weighted sums, those of the squares, and the gaps' weight. */
  readonly sums: Float64Array;
  /** How many of those the pass has. */
  readonly depth: number;
  /** Each class's weight. */
  readonly totals: Float64Array;
}

/** Rows with their classes. */
export interface Labelled {
  readonly cols: number;
  readonly classes: number;
  readonly y: Float64Array;
  readonly weights: Float64Array | undefined;
}

/** Adds the rows from `start` up to `end`, which are in a tile in the scratch memory. */
export type AddRows = (start: number, end: number, tile: Float64Array) => void;

const LABEL_ROWS = 2048;

const kernelsOf = ({ memory }: Arena) => loadKernels<Record<"addByClass" | "writeMeans", Kernel>>(wasm, memory);

/** Tallies what `pass` adds, which is all rows in order. */
export function tally(
  { cols, classes, y, weights }: Labelled,
  mode: number,
  { origin, scale, binary }: { origin: Float64Array; scale?: Float64Array; binary?: Uint8Array },
  pass: (add: AddRows, arena: Arena) => void,
): Tallies {
  return withScratch((arena) => {
    const { addByClass } = kernelsOf(arena);
    const stride = roundUp(cols, 2);
    const labelRows = Math.min(y.length, LABEL_ROWS);
    const depth = Math.max(1, mode);
    const arrays = [depth * classes * stride, classes, 3 * stride, labelRows, labelRows].map((length) =>
      arena.array(Float64Array, length),
    );
    const [sums, totals, scalings, labels, someWeights] = arrays;
    const [sumsAt, totalsAt, scalingsAt, labelsAt, weightsAt] = arrays.map((array) => array.byteOffset);
    scalings.fill(1, stride, 2 * stride).set(origin);
    if (scale) scalings.set(scale, stride);
    if (binary) scalings.set(binary, 2 * stride);
    someWeights.fill(1);
    pass((start, end, tile) => {
      for (let first = start; first < end; first += labelRows) {
        const last = Math.min(end, first + labelRows);
        labels.set(y.subarray(first, last));
        if (weights) someWeights.set(weights.subarray(first, last));
        const rowsAt = tile.byteOffset + 8 * (first - start) * cols;
        addByClass(mode, sumsAt, totalsAt, scalingsAt, rowsAt, labelsAt, weightsAt, last - first, cols);
      }
    }, arena);
    return { origin, scale: scalings.slice(stride, stride + cols), sums: sums.slice(), depth, totals: totals.slice() };
  });
}

/** Of some row-major rows. */
export function columnMeans(values: Float64Array, cols: number): Float64Array {
  return withScratch((arena) => {
    const means = arena.array(Float64Array, cols);
    kernelsOf(arena).writeMeans(means.byteOffset, arena.copy(values).byteOffset, values.length / cols, cols);
    return means.slice();
  });
}
