import type { DescentOptions } from "../../compute/penalised/coordinate-descent.ts";
import { choosePenalty, fitElasticNet, isPlainRidge } from "../../compute/penalised/elastic-net.ts";
import type { Folds, Sample } from "../../compute/penalised/sample.ts";
import { withSampler } from "../../compute/penalised/with-sampler.ts";
import type { Options } from "../../core/options.ts";
import type { Part } from "../../core/part.ts";
import type { TrainingData, TrainingRun } from "../base/definition.ts";
import { inAnyUnits } from "./any-units.ts";
import {
  linearData,
  offsetOf,
  penalisedProblem,
  type ScaledProblem,
  standardised,
  unscaledScores,
} from "./linear-data.ts";
import { leastSquaresScores } from "./linear-regression.train.ts";
import { penalisedPart } from "./penalised-kind.ts";
import type { penalisedOptions } from "./penalised-options.ts";
import { rowFolds } from "./row-folds.ts";

/** Without an `l1Ratio` this is the lasso. */
type PenalisedOptions = Options<typeof penalisedOptions> & { readonly alpha: number | null; readonly l1Ratio?: number };

export function train(data: TrainingData, options: PenalisedOptions, run: TrainingRun): Part {
  return trainPenalised(data, options, 1, run);
}

/** `alphaPerLambda` is the total weight where `alpha` stands against the sum of squared errors, and 1 for their mean. */
export function trainPenalised(
  data: TrainingData,
  options: PenalisedOptions,
  alphaPerLambda: number,
  run: TrainingRun,
): Part {
  const { alpha, l1Ratio = 1 } = options;
  const linear = linearData(data);
  if (alpha === 0) return penalisedPart(leastSquaresScores(linear, options, run), { alpha, converged: true });
  const problem = penalisedProblem(linear, options.fitIntercept, standardised(data.features, options.standardize));
  const penalty = alpha === null ? rowFolds(data, options.cv, options.seed) : alpha / alphaPerLambda;
  const descent = { ...options, l1Ratio };
  const fit = (given: ScaledProblem) => penalisedScores(given, penalty, descent, run);
  const { scores, lambda, converged } = options.standardize
    ? fit(problem)
    : inAnyUnits(problem, linear.stats, isPlainRidge(descent), fit);
  return penalisedPart(scores, { alpha: alpha ?? lambda * alphaPerLambda, converged });
}

/** Fits with a penalty on the mean squared error, or with the one that does best on the folds. */
export function penalisedScores(
  problem: ScaledProblem,
  penalty: number | Folds,
  options: DescentOptions,
  run: TrainingRun,
) {
  const { weights, scalings } = problem;
  return withSampler(problem, typeof penalty === "number" ? 1 : penalty.count + 2, run.threads, (sampler) => {
    const fit = (sample: Sample, strength: number) => {
      const { slopes, lambda, converged } = fitElasticNet(sample, strength, options);
      return { scores: unscaledScores(scalings, slopes, offsetOf(sample, slopes)), lambda, converged };
    };
    if (typeof penalty === "number") return fit(sampler.weighted(weights), penalty);
    // One distinct row leaves nothing to hold out, and nothing to overfit.
    if (penalty.count < 2) return fit(sampler.weighted(weights), 0);
    const { whole, parts } = sampler.split(weights, penalty);
    return fit(whole, choosePenalty(whole, parts, penalty.distinct, options, run.progress));
  });
}
