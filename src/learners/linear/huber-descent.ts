import { matrixRows } from "../../compute/linalg/row-stream.ts";
import { sampleRows } from "../../compute/linalg/row-tiles.ts";
import { lbfgs } from "../../compute/optimise/lbfgs.ts";
import { featureStats } from "../../prepare/feature-rows.ts";
import type { TrainingData, TrainingRun } from "../base/definition.ts";
import type { HuberOptions } from "./huber-regressor.ts";
import { totalWeight } from "./linear-data.ts";
import { linearObjective, solverSpace } from "./linear-objective.ts";
import { lossRows, valueCount } from "./loss-rows.ts";
import { type LossData, withMeanLoss } from "./mean-loss.ts";
import { planeScores } from "./plane-scores.ts";

/** Less data is reweighted as quickly. */
const FEWEST_VALUES = 4000;
/** Rows that do not fit the cache are read again in every pass, which only a wide Gram matrix outweighs. */
const FEWEST_UNCACHED_COLUMNS = 200;
const SAMPLED_ROWS = 256;
/** A reweighted fit takes about as long as this many passes, and one more for every two columns. */
const FEWEST_PASSES = 30;

/**
 * Huber's fit by L-BFGS, whose passes are linear in the columns. It gives up, and gives nothing, once it has cost what
 * reweighting would. The penalty is on the coefficients for the target times `unit`.
 */
export function descendHuber(data: TrainingData, unit: number, options: HuberOptions, run: TrainingRun) {
  const { features, y, weights } = data;
  const { epsilon, tol, fitIntercept, standardize } = options;
  const cols = features.cols + (features.sparse?.cols ?? 0);
  // With this many coefficients σ tends to 0, where the objective has kinks.
  if (valueCount(features) < FEWEST_VALUES || cols >= y.length * (1 - 1 / epsilon ** 2)) return undefined;
  const { center, spread } = robustScaling(y, fitIntercept);
  if (!(unit * spread > 0)) return undefined;

  const sizes = { outputs: 1, totalWeight: totalWeight(data) };
  const C = 1 / (2 * options.alpha * unit * spread);
  const penalty = { C, penalty: "l2", l1Ratio: null, fitIntercept, standardize } as const;
  const space = solverSpace(featureStats(features, weights), features.encoding, sizes, penalty);
  const stored = lossRows(features, space.scalings);
  if (8 * valueCount(features) > stored.cacheBytes && cols < FEWEST_UNCACHED_COLUMNS) return undefined;
  const labels = rescaled(y, center, spread);
  const rows: LossData = { ...stored, ...sizes, labels, weights, epsilon, precision: 8 };
  const maxIter = Math.min(options.maxIter, FEWEST_PASSES + Math.floor(cols / 2));
  const { x, converged } = withMeanLoss(rows, run.threads, (loss, arena) =>
    lbfgs(linearObjective(arena, space, rows.scalings.center, loss, 1e-13), new Float64Array(cols + 2).fill(1, -1), {
      tol,
      maxIter,
      // Reweighting may yet start over, so no progress is certain.
      onIteration: () => run.progress(0),
    }),
  );
  if (!converged) return undefined;
  const fit = x.map((value) => value * spread);
  fit[cols] += center;
  return { scores: planeScores(fit, 1, space.scalings, features.cols, 1), scale: fit[cols + 1], converged };
}

/** The median and the median distance from it, in a sample. Outliers, however far, then cost no iterations. */
function robustScaling(y: Float64Array, isCentred: boolean): { center: number; spread: number } {
  const { rows, read } = sampleRows(matrixRows({ data: y, rows: y.length, cols: 1 }), SAMPLED_ROWS);
  const sample = new Float64Array(rows);
  read(0, rows, sample);
  const center = isCentred ? sample.sort()[rows >> 1] : 0;
  return { center, spread: sample.map((value) => Math.abs(value - center)).sort()[rows >> 1] };
}

function rescaled(y: Float64Array, center: number, spread: number): Float64Array {
  const values = new Float64Array(y.length);
  for (let row = 0; row < y.length; row++) values[row] = (y[row] - center) / spread;
  return values;
}
