import type { Stopping } from "../../compute/optimise/descent.ts";
import { lbfgs } from "../../compute/optimise/lbfgs.ts";
import { newton } from "../../compute/optimise/newton.ts";
import type { Part } from "../../core/part.ts";
import { featureStats } from "../../prepare/feature-rows.ts";
import type { TrainingData, TrainingRun } from "../base/definition.ts";
import { logisticPart } from "./linear-kind.ts";
import { linearObjective, solverSpace } from "./linear-objective.ts";
import { passesWorthTrying, sampledHessian } from "./logistic-hessian.ts";
import type { LogisticRegressionOptions } from "./logistic-regression.ts";
import { lossRows, roundingStep, valueCount } from "./loss-rows.ts";
import { type LossData, withMeanLoss } from "./mean-loss.ts";
import { planeScores } from "./plane-scores.ts";

/** Beyond this many unknowns, a Hessian costs more than the iterations that it saves. */
const MOST_NEWTON_UNKNOWNS = 128;
/** Float32 serves down to this tolerance, and only data with enough values to repay it. */
const TIGHTEST_SINGLE_TOL = 1e-4;
const FEWEST_SINGLE_PRODUCTS = 250_000;

export function train(
  { features, y, outputs: classes, weights }: TrainingData,
  options: LogisticRegressionOptions,
  run: TrainingRun,
): Part {
  const { encoding, sparse } = features;
  const cols = features.cols + (sparse?.cols ?? 0);
  const { tol, maxIter } = options;
  const outputs = classes === 2 ? 1 : classes;
  const classTotals = weighClasses(y, classes, weights);
  const totalWeight = classTotals.reduce((sum, total) => sum + total);
  const stats = featureStats(features, weights);
  const space = solverSpace(stats, encoding, { outputs, totalWeight }, options);

  const precision = tol >= TIGHTEST_SINGLE_TOL && valueCount(features) * outputs >= FEWEST_SINGLE_PRODUCTS ? 4 : 8;
  const step = roundingStep(features, stats, space);
  const stored = lossRows(features, space.scalings);
  const data: LossData = { ...stored, labels: y, weights, totalWeight, outputs, precision, step };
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
    const objective = linearObjective(arena, space, data.scalings.center, loss, data.precision === 4 ? 1e-6 : 1e-13);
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
