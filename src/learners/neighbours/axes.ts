import type { Arena } from "../../compute/kernels/arena.ts";
import { layoutKernels } from "../../compute/kernels/layout.ts";
import { type Kernel, loadKernels } from "../../compute/kernels/load.ts";
import { productKernels } from "../../compute/kernels/product.ts";
import { type Tile, tile } from "../../compute/kernels/tile.ts";
import { orthonormalise } from "../../compute/linalg/orthonormalise.ts";
import type { Matrix } from "../../core/matrix.ts";
import { Random } from "../../core/random.ts";
import wasm from "./axes.as.ts?wasm";
import { puller, type Recipe } from "./sketch.ts";
import { AXES_STEP, TRIAL_NEIGHBOURS } from "./trial.as.ts";

const MOST_AXES = 128;
const FEWEST_PROJECTED_ROWS = 4000;
/** The fewest and the most rows of a sample, the values that set their number in between, and its greatest share. */
const SAMPLE = { fewest: 200, most: 1500, values: 2e6, share: 1 / 12 };
const BLOCK_ROWS = 64;
const ITERATIONS = 2;
const TRIAL_QUERIES = 16;
/** What measuring a point costs, in units of one dimension of one sketch: to reach it, and for each of its values. */
const REACH_COST = 3000;
const ENTRY_COST = 50;

const mostAxes = (cols: number): number => Math.min(MOST_AXES, AXES_STEP * Math.floor(cols / 2 / AXES_STEP));

/** How many rows it takes to choose axes, or 0 where the rows are too few, or spread in too many `directions`. */
export function axesSampleRows(rows: number, cols: number, directions: () => number): number {
  if (rows < FEWEST_PROJECTED_ROWS || mostAxes(cols) === 0 || directions() > mostAxes(cols)) return 0;
  return Math.max(SAMPLE.fewest, Math.min(SAMPLE.most, SAMPLE.values / cols, SAMPLE.share * rows));
}

/**
 * The leading principal axes of a sample, as many as make a search cheapest. There are none where projecting rules out
 * too few points. The answers of a search never depend on them. The sample and the centre are in the arena.
 */
export function chooseAxes(
  sample: Matrix,
  recipe: Recipe,
  size: { rows: number; entries: number },
  arena: Arena,
): Float32Array {
  const { rows, cols } = sample;
  // Few rows are cheap to scan, and never repay many axes.
  const most = Math.min(mostAxes(cols), AXES_STEP * Math.ceil(Math.sqrt(size.rows) / 20));
  const { transpose } = layoutKernels(arena.memory);
  const { fillNoise, addSurvivors } = loadKernels<Record<"fillNoise" | "addSurvivors", Kernel>>(wasm, arena.memory);
  const { addProduct, addTransposedProduct } = productKernels(arena.memory, 4);
  const [x, axes, turned, projected] = [rows * cols, cols * most, cols * most, rows * most].map((length) =>
    arena.array(Float32Array, length),
  );
  const axesTile = tile(axes.byteOffset, cols, most);
  /** A kernel is optimised only between calls. */
  const inBlocks = (multiply: (some: Tile, theirs: Tile) => void): void => {
    for (let first = 0; first < rows; first += BLOCK_ROWS) {
      const count = Math.min(BLOCK_ROWS, rows - first);
      multiply(
        tile(x.byteOffset + 4 * first * cols, count, cols),
        tile(projected.byteOffset + 4 * first * most, count, most),
      );
    }
  };
  puller(recipe, true, arena.memory)(x.byteOffset, sample.data.byteOffset, rows);

  // Subspace iteration from a random start: Halko, Martinsson and Tropp (2011). Trial queries take no part in it.
  const queries = Array.from({ length: TRIAL_QUERIES }, (_, i) => Math.floor((i * rows) / TRIAL_QUERIES));
  const random = new Random(0);
  fillNoise(projected.byteOffset, projected.length);
  for (let iteration = 0; iteration < ITERATIONS; iteration++) {
    axes.fill(0);
    for (const query of queries) projected.fill(0, query * most, (query + 1) * most);
    inBlocks((some, theirs) => addTransposedProduct(axesTile, some, theirs));
    transpose(4, turned.byteOffset, 4 * cols, axes.byteOffset, 4 * most, cols, most);
    const basis = new Float64Array(turned);
    orthonormalise({ data: basis, rows: most, cols }, random, 0);
    turned.set(basis);
    transpose(4, axes.byteOffset, 4 * most, turned.byteOffset, 4 * cols, most, cols);
    projected.fill(0);
    inBlocks((some, theirs) => addProduct(theirs, some, axesTile));
  }

  const survivors = arena.array(Int32Array, most / AXES_STEP);
  const nearest = arena.array(Float32Array, TRIAL_NEIGHBOURS + 1).byteOffset;
  for (const query of queries)
    addSurvivors(survivors.byteOffset, query, x.byteOffset, projected.byteOffset, rows, cols, most, nearest);
  // More rows have nearer neighbours, so the survivors grow more slowly than the rows do.
  const measuring = (Math.sqrt(size.rows / rows) * (REACH_COST + ENTRY_COST * size.entries)) / TRIAL_QUERIES;
  const costs = Array.from(survivors, (count, i) => size.rows * AXES_STEP * (i + 1) + count * measuring);
  const least = Math.min(...costs);
  const kept = least < size.rows * cols ? AXES_STEP * (costs.indexOf(least) + 1) : 0;
  const chosen = new Float32Array(cols * kept);
  for (let j = 0; j < cols; j++) chosen.set(axes.subarray(j * most, j * most + kept), j * kept);
  return chosen;
}
