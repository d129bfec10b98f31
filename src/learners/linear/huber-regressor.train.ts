import { withArena } from "../../compute/kernels/arena.ts";
import { bindKernels } from "../../compute/kernels/bind.ts";
import { hasUnknownPerColumn, withSampler } from "../../compute/penalised/with-sampler.ts";
import type { Part } from "../../core/part.ts";
import type { TrainingData, TrainingRun } from "../base/definition.ts";
import { inAnyUnits } from "./any-units.ts";
import { writeFitted } from "./fitted.ts";
import wasm from "./huber.as.ts?wasm";
import { interiorHuber } from "./huber-interior.ts";
import type { HuberOptions } from "./huber-regressor.ts";
import { clippedStep, reweightedStep } from "./huber-steps.ts";
import {
  linearData,
  penalisedProblem,
  type ScaledProblem,
  standardised,
  totalWeight,
  unscaledScores,
} from "./linear-data.ts";
import { huberPart } from "./penalised-kind.ts";

/** See huber.as.ts. */
interface Kernels {
  updateResiduals(offset: number, spread: number): number;
  reweigh(bound: number): number;
  outliers(bound: number): number;
  bestScale(least: number): number;
}

/** Residuals below this share of the target's spread are rounding. */
const ROUNDING = 1e-13;
/** A scale that fell to 0 at once would pin the fit to the rows that it happens to pass through. */
const FASTEST_SHRINKING = 0.1;
/** A step lowers the objective as long as it is stretched to less than twice its length. */
const LONGEST_STRIDE = 1.5;
/** Reweighting that has not settled by now is creeping towards σ = 0, and would stall short of the optimum. */
const MOST_REWEIGHTINGS = 30;
/** With fewer columns, a new Gram matrix costs little more than the pass that a clipped step needs. */
const FEWEST_COLUMNS_TO_CLIP = 64;
/** Clipped steps go on while each moves the fit by less than this share of what the one before did. */
const SLOWEST_CLIPPING = 0.7;

/**
 * Minimises Σ weight × (σ + σ·H(residual / σ)) + alpha × Σ w² over the coefficients and σ (Owen 2007). It alternates
 * between a ridge fit, of reweighted rows or of clipped residuals, and the best σ; neither can raise the objective.
 */
export function train(data: TrainingData, options: HuberOptions, run: TrainingRun): Part {
  const linear = linearData(data);
  const problem = penalisedProblem(linear, options.fitIntercept, standardised(data.features, options.standardize));
  const fit = (given: ScaledProblem) => huberFit(data, given, options, run);
  const { scores, ...state } = options.standardize ? fit(problem) : inAnyUnits(problem, linear.stats, true, fit);
  return huberPart(scores, state);
}

function huberFit(data: TrainingData, problem: ScaledProblem, options: HuberOptions, run: TrainingRun) {
  const { epsilon, tol, maxIter } = options;
  const { scalings } = problem;
  const cols = scalings.center.length - 1;
  const total = totalWeight(data);
  const unit = scalings.factor[cols];

  const fitOrSpent = withRows(data, epsilon, (kernels, { fitted, reweighted }) =>
    withSampler(problem, 0, run.threads, (sampler) => {
      let sample = sampler.weighted(reweighted);
      const spread = unit && Math.sqrt(sample.squares[cols]) / unit;
      const noise = ROUNDING * spread;
      let scale = spread;
      let fit = new Float64Array(cols + 1);
      let clips = cols >= FEWEST_COLUMNS_TO_CLIP && hasUnknownPerColumn(problem);
      let [held, stride, lastMoved, reweightings] = [total, 1, Infinity, 1];
      for (let iteration = 1; ; iteration++) {
        const lambda = (options.alpha * scale * unit) / held;
        const step =
          clips && iteration > 1
            ? clippedStep({ ...problem, weights: reweighted }, sample, total, lambda, fit)
            : reweightedStep(sample, lambda, fit);
        fit = fit.map((value, j) => value + stride * step[j]);
        const scores = unscaledScores(scalings, fit.subarray(1), fit[0]);
        if (spread === 0) return { scores, scale, converged: true };
        writeFitted(fitted, problem, scores);
        const moved = spread * Math.sqrt(kernels.updateResiduals(scores.offsets[0], spread) / total);
        const last = scale;
        scale = kernels.bestScale(Math.max(noise, FASTEST_SHRINKING * last));
        const converged = Math.max(moved, Math.abs(scale - last)) <= tol * scale + noise;
        if (converged || iteration === maxIter) return { scores, scale, converged };
        // The interior-point method needs exact solves, which sparse data does not get.
        if (reweightings === MOST_REWEIGHTINGS && !sample.iterativeRidge) return iteration;
        const weight = kernels.reweigh(epsilon * scale);
        clips &&= moved < SLOWEST_CLIPPING * lastMoved && iteration < MOST_REWEIGHTINGS;
        lastMoved = moved;
        if (!clips) {
          sample = sampler.weighted(reweighted);
          held = weight;
          reweightings++;
        }
        // Only inliers give the objective curvature, so a step stops short by about this factor.
        stride = Math.min(LONGEST_STRIDE, held / Math.max(0, total - kernels.outliers(epsilon * scale)));
        run.progress(iteration / maxIter);
      }
    }),
  );
  return typeof fitOrSpent === "number" ? interiorHuber(problem, options, run, fitOrSpent) : fitOrSpent;
}

function withRows<Result>(
  data: TrainingData,
  epsilon: number,
  use: (kernels: Kernels, arrays: Record<"fitted" | "reweighted", Float64Array>) => Result,
): Result {
  const rows = data.y.length;
  return withArena(40 * rows, (arena) => {
    const weights = data.weights ? arena.copy(data.weights) : arena.array(Float64Array, rows).fill(1);
    const [fitted, residuals] = [0, 1].map(() => arena.array(Float64Array, rows));
    const arrays = { y: arena.copy(data.y), weights, fitted, residuals, reweighted: arena.copy(weights) };
    return use(bindKernels(wasm, arena.memory, { ...arrays, rows, total: totalWeight(data), epsilon }), arrays);
  });
}
