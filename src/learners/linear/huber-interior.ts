import { targetScaling } from "../../compute/linalg/reduce.ts";
import { addScaled } from "../../compute/linalg/vectors.ts";
import { ridgeSlopes } from "../../compute/penalised/ridge.ts";
import { withSampler } from "../../compute/penalised/with-sampler.ts";
import type { TrainingRun } from "../base/definition.ts";
import { writeFitted } from "./fitted.ts";
import type { HuberOptions } from "./huber-regressor.ts";
import { offsetOf, type ScaledProblem, totalWeight, unscaledScores } from "./linear-data.ts";

/** Each step aims at this share of the duality gap, and goes this share of the way to the nearest bound at most. */
const GAP_SHARE = 0.15;
const TO_BOUND = 0.98;

/**
 * Huber's fit by a primal-dual interior-point method, which σ = 0 does not slow. Each row has a pull u in (−ε, ε), with
 * residual = σ·u + above − below. The products above·(ε − u), below·(ε + u) and σ·slack, where slack is half of
 * 1 − mean u², are led to 0 together. The problem must have an unknown per column, and `done` iterations are already spent.
 */
export function interiorHuber(problem: ScaledProblem, options: HuberOptions, run: TrainingRun, done: number) {
  const { epsilon, tol, maxIter } = options;
  const { scalings } = problem;
  const cols = scalings.center.length - 1;
  const { center, factor } = targetScaling(scalings);
  const y = problem.y.map((value) => (value - center) * factor);
  const weights = problem.weights ?? y.map(() => 1);
  const total = totalWeight(problem);
  const mean = (value: (i: number) => number): number => weights.reduce((sum, w, i) => sum + w * value(i), 0) / total;
  const size = mean((i) => Math.abs(y[i]));
  const sorted = y.toSorted();
  const spread = sorted[(3 * y.length) >> 2] - sorted[y.length >> 2] || size;

  const pull = y.map(() => 0);
  const above = y.map((value) => Math.max(value, 0) + size);
  const below = y.map((value) => Math.max(-value, 0) + size);
  const fit = new Float64Array(cols + 1);
  for (let iteration = done, scale = size, slack = 0.5; ; iteration++) {
    const gap = (mean((i) => above[i] * (epsilon - pull[i]) + below[i] * (epsilon + pull[i])) + scale * slack) / 3;
    const converged = gap <= Math.max(tol * tol * spread, 1e-12 * size);
    // Rounding may put a pull on its bound first, from where no step is finite.
    if (converged || iteration === maxIter || pull.some((u) => Math.abs(u) >= epsilon)) {
      return {
        scores: unscaledScores(scalings, fit.subarray(0, -1), fit[cols]),
        scale: scale / factor,
        converged,
      };
    }
    const aim = GAP_SHARE * gap;
    const give = pull.map((u, i) => scale + above[i] / (epsilon - u) + below[i] / (epsilon + u));
    const target = pull.map((u, i) => y[i] + (give[i] - scale) * u - aim / (epsilon - u) + aim / (epsilon + u));
    const stiffness = give.map((value, i) => weights[i] / value);
    // Newton's step is linear in σ's change: one fit is for no change, and one for a unit of it.
    const still = ridgeFit(problem, target, stiffness, options.alpha, run, fit);
    const perUnit = ridgeFit(problem, pull, stiffness, options.alpha, run);
    const [held, freed] = [still, perUnit].map(({ residuals }) => mean((i) => (pull[i] * residuals[i]) / give[i]));
    const scaleStep = (aim / scale - (1 + mean((i) => pull[i] ** 2)) / 2 + held) / (freed + slack / scale);
    const slackStep = (aim - slack * scaleStep) / scale - slack;
    const pullStep = pull.map((u, i) => (still.residuals[i] - scaleStep * perUnit.residuals[i]) / give[i] - u);
    const aboveStep = above.map((value, i) => (aim + value * pullStep[i]) / (epsilon - pull[i]) - value);
    const belowStep = below.map((value, i) => (aim - value * pullStep[i]) / (epsilon + pull[i]) - value);

    const fastestFall = pull.reduce(
      (most, u, i) =>
        Math.max(
          most,
          pullStep[i] / (epsilon - u),
          -pullStep[i] / (epsilon + u),
          -aboveStep[i] / above[i],
          -belowStep[i] / below[i],
        ),
      Math.max(TO_BOUND, -scaleStep / scale, -slackStep / slack),
    );
    const length = TO_BOUND / fastestFall;
    addScaled(pull, length, pullStep);
    addScaled(above, length, aboveStep);
    addScaled(below, length, belowStep);
    fit.set(fit.map((value, j) => value + length * (still.fit[j] - scaleStep * perUnit.fit[j] - value)));
    scale += length * scaleStep;
    slack += length * slackStep;
    run.progress(iteration / maxIter);
  }
}

/**
 * Minimises Σ weight × residual² + alpha × Σ w² for a target that is already scaled. `fit` ends with the offset. It
 * solves for the change from `start`, so that the Gram matrix's rounding shrinks with the steps.
 */
function ridgeFit(
  given: ScaledProblem,
  y: Float64Array,
  weights: Float64Array,
  alpha: number,
  run: TrainingRun,
  start?: Float64Array,
) {
  const { rows } = given.source;
  const cols = given.scalings.center.length - 1;
  const scalings = { center: given.scalings.center.with(-1, 0), factor: given.scalings.factor.with(-1, 1) };
  const problem = { ...given, y, weights, scalings };
  const residualsOf = (fit: Float64Array): Float64Array => {
    const fitted = new Float64Array(rows);
    writeFitted(fitted, problem, unscaledScores(scalings, fit.subarray(0, cols), 0));
    return fitted.map((value, i) => y[i] - fit[cols] - value);
  };
  const lambda = alpha / totalWeight(problem);
  return withSampler({ ...problem, y: start ? residualsOf(start) : y }, 1, run.threads, (sampler) => {
    const sample = sampler.weighted(weights);
    const system = sample.ridge();
    if (start) addScaled(system.rhs, -lambda, start);
    const slopes = ridgeSlopes({ ridge: () => system }, lambda);
    const fit = Float64Array.from([...slopes, offsetOf(sample, slopes)]);
    if (start) addScaled(fit, 1, start);
    return { fit, residuals: residualsOf(fit) };
  });
}
