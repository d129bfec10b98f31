import type { RowSource } from "../../compute/linalg/row-stream.ts";
import { sampleRows } from "../../compute/linalg/row-tiles.ts";
import { countZeros } from "../../compute/linalg/zeros.ts";
import type { Stopping } from "../../compute/optimise/descent.ts";
import { lbfgs } from "../../compute/optimise/lbfgs.ts";
import { newton } from "../../compute/optimise/newton.ts";
import type { Part } from "../../core/part.ts";
import type { Scalings } from "../../core/predictor.ts";
import { featureRows, featureStats } from "../../prepare/feature-rows.ts";
import type { TrainingData, TrainingRun } from "../base/definition.ts";
import { logisticPart } from "./linear-kind.ts";
import { type LossData, withMeanLoss } from "./log-loss.ts";
import { passesWorthTrying, sampledHessian } from "./logistic-hessian.ts";
import { logisticObjective, solverSpace } from "./logistic-objective.ts";
import type { LogisticRegressionOptions } from "./logistic-regression.ts";
import { planeScores } from "./plane-scores.ts";

/** Beyond this many unknowns, a Hessian costs more than the iterations that it saves. */
const MOST_NEWTON_UNKNOWNS = 128;
/** Float32 serves down to this tolerance, and only data with enough values to repay it. */
const TIGHTEST_SINGLE_TOL = 1e-4;
const FEWEST_SINGLE_PRODUCTS = 250_000;
const SAMPLED_ROWS = 64;
const GREATEST_SPARSE_DENSITY = 0.3;
/** Packed rows may take this much, and also what a dense copy of encoded features would. */
const CACHE_BYTES = 80 << 20;
const LARGEST_CACHE_BYTES = 2 ** 30 * 1.5;

export function train(
  { features, y, outputs: classes, weights }: TrainingData,
  options: LogisticRegressionOptions,
  run: TrainingRun,
): Part {
  const { rows, encoding, sparse } = features;
  const cols = features.cols + (sparse?.cols ?? 0);
  const { tol, maxIter } = options;
  const outputs = classes === 2 ? 1 : classes;
  const source = featureRows(features);
  const classTotals = weighClasses(y, classes, weights);
  const totalWeight = classTotals.reduce((sum, total) => sum + total);
  const stats = featureStats(features, weights);
  const space = solverSpace(stats, encoding, { outputs, totalWeight }, options);

  const values = rows * features.cols + (sparse?.values.length ?? 0);
  const data: LossData = {
    source,
    terms: sparse,
    labels: y,
    weights,
    totalWeight,
    outputs,
    ...storage(source, space.scalings, sparse !== undefined),
    precision: tol >= TIGHTEST_SINGLE_TOL && values * outputs >= FEWEST_SINGLE_PRODUCTS ? 4 : 8,
    cacheBytes: Math.min(LARGEST_CACHE_BYTES, CACHE_BYTES + 24 * rows + (features.verbatim ? 0 : 8 * values)),
  };
  const start = new Float64Array(outputs * (cols + 1));
  if (options.fitIntercept) {
    const logs = classTotals.map(Math.log);
    const base = outputs === 1 ? logs[0] : logs.reduce((sum, log) => sum + log) / classes;
    for (let k = 0; k < outputs; k++) start[k * (cols + 1) + cols] = logs[classes - outputs + k] - base;
  }
  const stopping = (end: number, spent = 0): Stopping => ({
    tol,
    maxIter: end - spent,
    onIteration: (done) => run.progress((spent + done) / maxIter),
  });

  const { x, converged, iterations } = withMeanLoss(data, run.threads, (loss, arena) => {
    const objective = logisticObjective(arena, space, data.scalings.center, loss, data.precision === 4 ? 1e-6 : 1e-13);
    if (sparse || start.length > MOST_NEWTON_UNKNOWNS) return lbfgs(objective, start, stopping(maxIter));
    const tries = Math.min(passesWorthTrying(data), Math.floor(maxIter / 3));
    const tried = tries > 0 ? lbfgs(objective, start, stopping(tries)) : { x: start, converged: false, iterations: 0 };
    if (tried.converged) return tried;
    const rest = newton(objective, sampledHessian(arena, data, space), tried.x, stopping(maxIter, tried.iterations));
    return { ...rest, iterations: tried.iterations + rest.iterations };
  });
  return logisticPart(planeScores(x, outputs, space.scalings, features.cols, 1), { converged, iterations });
}

function weighClasses(y: Float64Array, classes: number, weights: Float64Array | undefined): Float64Array {
  const totals = new Float64Array(classes);
  for (let row = 0; row < y.length; row++) totals[y[row]] += weights ? weights[row] : 1;
  return totals;
}

/** Judges from a sample whether the data is mostly zeros. If so, the features that have zeros stay uncentred. */
function storage(source: RowSource, scalings: Scalings, hasTerms: boolean): Pick<LossData, "scalings" | "density"> {
  const sample = sampleRows(source, SAMPLED_ROWS);
  const { zeros, density } = countZeros(sample);
  if (!hasTerms && density > GREATEST_SPARSE_DENSITY) return { scalings, density: undefined };
  const center = scalings.center.slice().fill(0, source.cols);
  for (let j = 0; j < source.cols; j++) if (zeros[j] > sample.rows / 8) center[j] = 0;
  return { scalings: { center, factor: scalings.factor }, density };
}
