import { range } from "../../core/arrays.ts";
import type { Matrix } from "../../core/matrix.ts";
import type { Scalings } from "../../core/predictor.ts";
import { withArena } from "../kernels/arena.ts";
import { basisKernels } from "../kernels/basis.ts";
import type { Design } from "./reduce.ts";
import { largestMagnitude } from "./vectors.ts";
import { Workspace } from "./workspace.ts";

/** So many vectors share each pass over the reflections. */
const BATCH = 8;

/** A wide matrix in an orthonormal basis of its rows. */
export interface RowSpace {
  /** Square, with the largest columns first. */
  readonly coordinates: Matrix;
  /** What was taken from each scaled row first, which is 0 without an intercept. */
  readonly mean: Float64Array;
  /** The long vectors that have these rows as their coordinates. */
  expand(short: Matrix): Matrix;
}

/**
 * A·Aᵀ adds small columns to large ones, and so loses them. Reflections that pivot on both rows and columns keep the digits
 * of each (Powell and Reid 1969; Cox and Higham 1998), at several times the cost.
 */
export function withRowSpace<Result>(
  {
    source,
    scalings,
    weights,
    intercept,
  }: Pick<Design, "source" | "weights" | "intercept"> & { readonly scalings: Scalings },
  use: (space: RowSpace) => Result,
): Result {
  const { rows, cols } = source;
  return withArena(8 * rows * cols, (arena) => {
    const { dot, addScaled, normalise } = basisKernels(arena.memory);
    const { address, stride } = new Workspace(arena, 8, 1).scaled(source, scalings, weights);
    const all = Array.from(range(rows), (i) => new Float64Array(arena.memory.buffer, address + 8 * i * stride, cols));
    const along = (a: Float64Array, b: Float64Array): number => dot(a.byteOffset, b.byteOffset, cols);
    const reflect = (vector: Float64Array, mirror: Float64Array): void =>
      addScaled(vector.byteOffset, -2 * along(vector, mirror), mirror.byteOffset, cols);

    const roots = new Float64Array(rows).map((_, i) => Math.sqrt(weights?.[i] ?? 1));
    const noises = roundingOf(all, roots, scalings);
    // The rounding of a far centre is the same in all rows, and would be a direction that only the intercept has.
    const mean = arena.array(Float64Array, cols);
    if (intercept) {
      const total = roots.reduce((sum, root) => sum + root * root, 0);
      for (const [i, row] of all.entries()) addScaled(mean.byteOffset, roots[i] / total, row.byteOffset, cols);
      for (const [i, row] of all.entries()) addScaled(row.byteOffset, -roots[i], mean.byteOffset, cols);
    }
    const data = new Float64Array(rows * rows);
    const squares = all.map((row) => along(row, row));
    const steps: { mirror: Float64Array; pivot: number }[] = [];
    for (let left = [...all.keys()]; left.length > 0; ) {
      const longest = left.reduce((best, i) => (squares[i] > squares[best] ? i : best));
      left = left.filter((i) => i !== longest);
      const mirror = all[longest];
      // What is left of a row that others explain is rounding, which in a large column would pass for a direction.
      for (let j = 0; j < cols; j++) if (Math.abs(mirror[j]) <= roots[longest] * noises[j]) mirror[j] = 0;
      const largest = largestMagnitude(mirror);
      if (largest === 0) continue;
      const k = steps.length;
      const pivot = Math.max(mirror.indexOf(largest), mirror.indexOf(-largest));
      data[longest * rows + k] = -Math.sign(mirror[pivot]) * Math.sqrt(along(mirror, mirror));
      mirror[pivot] -= data[longest * rows + k];
      normalise(mirror.byteOffset, cols);
      steps.push({ mirror, pivot });
      for (const i of left) {
        reflect(all[i], mirror);
        data[i * rows + k] = all[i][pivot];
        all[i][pivot] = 0;
        squares[i] = along(all[i], all[i]);
      }
    }

    const vectors = Array.from({ length: BATCH }, () => arena.array(Float64Array, cols));
    const expand = (short: Matrix): Matrix => {
      const long = new Float64Array(short.rows * cols);
      for (let first = 0; first < short.rows; first += BATCH) {
        const some = vectors.slice(0, short.rows - first).map((vector) => vector.fill(0));
        for (let k = steps.length - 1; k >= 0; k--) {
          for (const [i, vector] of some.entries()) {
            vector[steps[k].pivot] = short.data[(first + i) * rows + k];
            reflect(vector, steps[k].mirror);
          }
        }
        for (const [i, vector] of some.entries()) long.set(vector, (first + i) * cols);
      }
      return { data: long, rows: short.rows, cols };
    };
    return use({ coordinates: { data, rows, cols: rows }, mean, expand });
  });
}

/** For each column, what centring and the reflections may leave of a value that should be 0, in a row of weight 1. */
function roundingOf(all: readonly Float64Array[], roots: Float64Array, { center, factor }: Scalings): Float64Array {
  const sizes = new Float64Array(all[0].length);
  all.forEach((row, i) => {
    for (let j = 0; j < row.length && roots[i] > 0; j++) sizes[j] = Math.max(sizes[j], Math.abs(row[j]) / roots[i]);
  });
  return sizes.map(
    (size, j) => Number.EPSILON * (32 * Math.sqrt(all.length) * size + 2 * Math.abs(center[j] * factor[j])),
  );
}
