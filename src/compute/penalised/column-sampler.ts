import { joined } from "../../core/arrays.ts";
import { once } from "../../core/lazy.ts";
import type { Matrix } from "../../core/matrix.ts";
import { roundUp } from "../kernels/load.ts";
import { dot } from "../linalg/vectors.ts";
import { type Columns, columnDots } from "./columns.ts";
import { refinedSlopes, sufficeForAll } from "./dual-iteration.ts";
import { dualSystem, type Rows } from "./dual-ridge.ts";
import { penalisedKernels } from "./kernels.ts";
import { type Coordinates, centredSquare, type Sample, type Sampler } from "./sample.ts";
import { sparseRidge } from "./sparse-ridge.ts";

/** Up to here, a matrix of all pairs of sparse rows costs less than iterating does. */
export const MOST_DIRECT_ROWS = 400;
/** With fewer multiplications, or rows, a direct solution takes no longer than a rough one and its correction. */
const LEAST_ROUGH_WORK = 2e7;
const FEWEST_ROUGH_ROWS = 64;

/** For more columns than rows, or sparse ones. Folds share the columns and differ in their weights. `y` is already scaled. */
export function columnSampler(columns: Columns, y: Float64Array, intercept: boolean, span: number): Sampler {
  const { rows, cols, sparse: x } = columns;
  const products = once(() => columns.rowProducts());
  const mayBeRough = rows >= FEWEST_ROUGH_ROWS && rows * rows * cols >= LEAST_ROUGH_WORK;
  let rough: Matrix | undefined;
  const viewOf = (weights: Float64Array | undefined, isHeldOut = (_row: number): boolean => false): Rows => {
    const shares = new Float64Array(rows);
    const heldOut = new Float64Array(rows);
    for (let i = 0; i < rows; i++) (isHeldOut(i) ? heldOut : shares)[i] = weights?.[i] ?? 1;
    const total = shares.reduce((sum, weight) => sum + weight);
    for (let i = 0; i < rows; i++) shares[i] /= total;
    return { y, shares, heldOut, targetMean: intercept ? dot(y, shares) : 0, intercept };
  };
  const quickRidge = (view: Rows, lambda: number): Float64Array | undefined => {
    if (!mayBeRough || view.shares.includes(0)) return undefined;
    const iterated = rough ? undefined : refinedSlopes(columns, undefined, view, lambda);
    if (iterated) return iterated;
    rough ??= columns.roughProducts?.();
    return rough && refinedSlopes(columns, rough, view, lambda);
  };
  /** Folds only rank the penalties, for which rough products mostly do. */
  const rankingProducts = (whole: Rows): Matrix => {
    rough = mayBeRough && !whole.shares.includes(0) ? columns.roughProducts?.() : undefined;
    return rough && sufficeForAll(columns, rough, whole) ? rough : products();
  };
  const sample = (view: Rows, ownProducts: () => Matrix): Sample => {
    const { shares, heldOut, targetMean } = view;
    // Each is a pass over all columns, which a fold's ridge system does not need.
    let means: Float64Array | undefined;
    let squares: Float64Array | undefined;
    const self: Sample = {
      span,
      get means() {
        means ??= joined([
          intercept ? columnDots(columns, shares) : new Float64Array(cols),
          Float64Array.of(targetMean),
        ]);
        return means;
      },
      get squares() {
        if (squares) return squares;
        squares = joined([columnDots(columns, shares, true), Float64Array.of(squaredError(y, targetMean, shares))]);
        const centres = self.means;
        for (let j = 0; j < cols; j++) squares[j] = centredSquare(squares[j], centres[j]);
        return squares;
      },
      coordinates: () => byResiduals(columns, view, self.means),
      ridge: () => dualSystem(columns, ownProducts(), view),
      quickRidge: (lambda) => quickRidge(view, lambda),
      ...(x &&
        rows > MOST_DIRECT_ROWS && {
          iterativeRidge(options, start) {
            const { slopes, residuals, offset, solve } = sparseRidge(
              { x, y, shares, squares: self.squares, intercept },
              start,
            );
            return {
              slopes,
              solve: (lambda, tol = options.tol) => solve(lambda, { ...options, tol }),
              heldOutError: () => squaredError(residuals, offset(), heldOut),
            };
          },
        }),
    };
    return self;
  };
  return {
    weighted: (weights) => sample(viewOf(weights), products),
    split(weights, folds) {
      const whole = viewOf(weights);
      const ranking = once(() => rankingProducts(whole));
      const without = (k: number): Rows => viewOf(weights, (row) => folds.of[row] === k);
      return {
        whole: sample(whole, products),
        parts: Array.from({ length: folds.count }, (_, k) => sample(without(k), ranking)),
      };
    },
  };
}

function squaredError(residuals: Float64Array, offset: number, weights: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < weights.length; i++) if (weights[i] > 0) sum += weights[i] * (residuals[i] - offset) ** 2;
  return sum;
}

/** Residuals are kept for the held-out rows too, and without the intercept, which would touch every row on each move. */
function byResiduals(columns: Columns, rows: Rows, centres: Float64Array): Coordinates {
  const { arena } = columns;
  const [residuals, shares, weighted] = [0, 1, 2].map(() => arena.array(Float64Array, roundUp(columns.rows, 4)));
  residuals.set(rows.y);
  shares.set(rows.shares);
  const means = arena.copy(centres);
  const { multiplyEach } = penalisedKernels(arena.memory);
  return {
    arena,
    layout: columns.layout,
    residuals,
    shares,
    means,
    writePulls(pulls) {
      multiplyEach(weighted.byteOffset, shares.byteOffset, residuals.byteOffset, columns.rows);
      columns.writeDots(pulls.byteOffset, weighted.byteOffset, false);
    },
    heldOutError: () => squaredError(residuals, means[columns.cols], rows.heldOut),
  };
}
