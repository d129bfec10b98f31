import { residualProducts } from "../../compute/linalg/refined.ts";
import { dot } from "../../compute/linalg/vectors.ts";
import { ridgeSlopes } from "../../compute/penalised/ridge.ts";
import type { Sample } from "../../compute/penalised/sample.ts";
import { offsetOf, type ScaledProblem } from "./linear-data.ts";

/** Any progress towards the reweighted fit lowers the objective, so on sparse data a step need not get there. */
const SPARSE_STEP = { l1Ratio: 0, positive: false, tol: 1e-12, maxIter: 30 };

/** The way from `fit`, which is the offset and then the slopes, to the ridge fit of a reweighted sample. */
export function reweightedStep(sample: Sample, lambda: number, fit: Float64Array): Float64Array {
  const iterative = sample.iterativeRidge?.(SPARSE_STEP, fit.slice(1));
  iterative?.solve(lambda);
  const slopes = iterative?.slopes ?? ridgeSlopes(sample, lambda);
  const offset = offsetOf(sample, slopes);
  return fit.map((value, j) => (j > 0 ? slopes[j - 1] : offset) - value);
}

/**
 * The ridge fit of the clipped residuals under the rows' first weights, which sum to `total` (Huber's method of modified
 * residuals). It needs no new Gram matrix, only a pass that is linear in the columns.
 */
export function clippedStep(
  reweighted: ScaledProblem,
  first: Sample,
  total: number,
  lambda: number,
  fit: Float64Array,
): Float64Array {
  const { means, squares } = first;
  const pulls = residualProducts({ ...reweighted, intercept: true }, fit).map((sum) => sum / total);
  const rhs = pulls.slice(1).map((pull, j) => squares[j] && pull - means[j] * pulls[0] - lambda * fit[j + 1]);
  const slopes = ridgeSlopes({ ridge: () => ({ ...first.ridge(), rhs }) }, lambda);
  const offset = reweighted.intercept ? pulls[0] - dot(slopes, means) : 0;
  return fit.map((_, j) => (j > 0 ? slopes[j - 1] : offset));
}
