import { indicesWhere, range } from "../../core/arrays.ts";
import type { Matrix } from "../../core/matrix.ts";
import { type Arena, withArena } from "../kernels/arena.ts";
import { basisKernels } from "../kernels/basis.ts";
import type { Problem } from "../linalg/least-squares.ts";
import { gramMatrix } from "../linalg/reduce.ts";
import { dot } from "../linalg/vectors.ts";
import { type Side, writeForm } from "./form.ts";
import { centredSquare, type HeldOut, type Sample, type Sampler } from "./sample.ts";

/**
 * Weights can gather on rows that agree in a column, as a robust fit's do. Once its variance is less than this share of its
 * squared mean, centring the products loses it, so the rows are read again around the weighted means.
 */
const LEAST_CENTRED_SHARE = 1e-8;

/** For more rows than columns: one pass gives each fold's Gram matrix of [1, X, y], and the rest needs no rows. */
export function gramSampler(problem: Problem, span: number, arena: Arena, threads: number): Sampler {
  const { source, y, intercept = false } = problem;
  const { rows, cols } = source;
  const gramOf = (picked: Int32Array, weights: Float64Array | undefined): Matrix => {
    const pick = (values: Float64Array): Float64Array => {
      const some = new Float64Array(picked.length);
      for (let i = 0; i < some.length; i++) some[i] = values[picked[i]];
      return some;
    };
    const read = (start: number, end: number, out: Float64Array): void => {
      for (let i = start, length = 1; i < end; i += length) {
        for (length = 1; i + length < end && picked[i + length] === picked[i] + length; ) length++;
        source.read(picked[i], picked[i] + length, out.subarray((i - start) * cols));
      }
    };
    const fold = { source: { rows: picked.length, cols, read }, y: pick(y), weights: weights && pick(weights) };
    return gramMatrix({ ...problem, ...fold, intercept: true }, threads);
  };
  const setting = { intercept, span, arena };
  return {
    weighted(weights) {
      const within = (scalings: Problem["scalings"]): Sample =>
        sample(gramMatrix({ ...problem, scalings, weights, intercept: true }, threads), setting);
      const first = within(problem.scalings);
      const { means, squares } = first;
      if (!problem.scalings || !means.some((mean, j) => squares[j] < LEAST_CENTRED_SHARE * mean * mean)) return first;
      const { center, factor } = problem.scalings;
      const moved = center.map((value, j) => value + (factor[j] && means[j] / factor[j]));
      const second = within({ center: moved, factor });
      return { ...second, means: second.means.map((mean, j) => mean + (moved[j] - center[j]) * factor[j]) };
    },
    split(weights, folds) {
      const grams = Array.from({ length: folds.count }, (_, k) =>
        gramOf(
          indicesWhere(rows, (row) => folds.of[row] === k),
          weights,
        ),
      );
      // Subtracting a fold from the total would leave noise where the other folds have only zeros.
      const without = (heldOut?: Matrix): Sample =>
        sample(sumOf(grams.filter((gram) => gram !== heldOut)), setting, heldOut);
      return { whole: without(), parts: grams.map((gram) => without(gram)) };
    },
  };
}

function sumOf(grams: readonly Matrix[]): Matrix {
  const { length } = grams[0].data;
  return withArena(16 * length, (arena) => {
    const [sum, next] = [0, 1].map(() => arena.array(Float64Array, length));
    for (const { data } of grams) {
      next.set(data);
      basisKernels(arena.memory).addScaled(sum.byteOffset, 1, next.byteOffset, length);
    }
    return { ...grams[0], data: sum.slice() };
  });
}

function sample(
  products: Matrix,
  { intercept, span, arena }: { intercept: boolean; span: number; arena: Arena },
  heldOut?: Matrix,
): Sample {
  const { data, cols: width } = products;
  const cols = width - 2;
  const total = data[0];
  const all = new Float64Array(5 * width);
  const part = (k: number, length: number): Float64Array => all.subarray(k * width, k * width + length);
  const means = part(0, cols + 1);
  const squares = part(1, cols + 1);
  const withTarget = part(2, cols);
  const side = { places: range(cols + 1).subarray(1), u: part(0, cols), v: part(3, cols), scale: part(4, cols) };
  // The target comes first, since the columns' covariances need its mean.
  for (let j = cols; j >= 0; j--) {
    const mean = intercept ? data[j + 1] / total : 0;
    means[j] = mean;
    squares[j] = centredSquare(data[(j + 1) * (width + 1)] / total, mean);
    if (j === cols) continue;
    side.v[j] = mean / 2;
    // A constant column has no covariances.
    if (squares[j] === 0) continue;
    side.scale[j] = 1;
    if (squares[cols] > 0) withTarget[j] = data[(cols + 1) * width + j + 1] / total - mean * means[cols];
  }
  const form = { products, total, rows: side, cols: side };

  const heldOutError = (slopes: Float64Array): number => {
    if (!heldOut) return 0;
    // [1, X, y]·v is the errors.
    const v = new Float64Array(width).fill(-1);
    v[0] = means[cols] - dot(slopes, means);
    v.set(slopes, 1);
    let sum = 0;
    for (let i = 0; i < width; i++) {
      if (v[i] !== 0) sum += v[i] * (2 * dot(v, heldOut.data, i, 0, i * width) + v[i] * heldOut.data[i * width + i]);
    }
    return sum;
  };

  return {
    span,
    squares,
    means,
    coordinates() {
      const { address: values, stride } = writeForm(form, arena);
      const residuals = arena.array(Float64Array, stride).subarray(0, cols);
      residuals.set(withTarget);
      const centred = arena.array(Float64Array, cols + 1);
      const writePulls = (pulls: Float64Array): void => pulls.set(residuals);
      return { arena, layout: { values, stride }, residuals, means: centred, writePulls, heldOutError };
    },
    ridge: () => ({ form, rhs: withTarget, slopes: (x) => x, heldOut: heldOut && around(heldOut, means, side) }),
  };
}

/** The held-out rows' products, centred on the training rows' means. */
function around(products: Matrix, means: Float64Array, { places, u }: Side): HeldOut {
  const { data, cols: width } = products;
  const cols = u.length;
  const v = means.map((mean, j) => data[j + 1] - (data[0] * mean) / 2);
  const withTarget = means.map((mean, j) => data[(cols + 1) * width + j + 1] - (mean * v[cols] + v[j] * means[cols]));
  const side = { places, u, v: v.subarray(0, cols), scale: new Float64Array(cols).fill(1) };
  const form = { products, total: 1, rows: side, cols: side };
  return { form, isSquared: true, target: withTarget.subarray(0, cols), squares: withTarget[cols] };
}
