import { withArena } from "../../compute/kernels/arena.ts";
import { bindKernels } from "../../compute/kernels/bind.ts";
import { targetScaling } from "../../compute/linalg/reduce.ts";
import { ridgeSlopes, settlesSlopes } from "../../compute/penalised/ridge.ts";
import { withSampler } from "../../compute/penalised/with-sampler.ts";
import type { Part } from "../../core/part.ts";
import type { TrainingData, TrainingRun } from "../base/definition.ts";
import { inAnyUnits, withUnknownPerColumn } from "./any-units.ts";
import { writeFitted } from "./fitted.ts";
import wasm from "./huber.as.ts?wasm";
import { descendHuber } from "./huber-descent.ts";
import { interiorHuber } from "./huber-interior.ts";
import type { HuberOptions } from "./huber-regressor.ts";
import {
  linearData,
  offsetOf,
  penalisedProblem,
  type ScaledProblem,
  standardised,
  totalWeight,
  unscaledScores,
} from "./linear-data.ts";
import { huberPart } from "./penalised-kind.ts";
import type { LinearScores } from "./scores.ts";

/** See huber.as.ts. */
interface Kernels {
  updateResiduals(offset: number, spread: number): number;
  reweigh(bound: number): number;
  outliers(bound: number): number;
  bestScale(least: number): number;
}

interface Fit {
  readonly scores: LinearScores;
  readonly scale: number;
  readonly converged: boolean;
}

/** Residuals below this share of the target's spread are rounding. */
const ROUNDING = 1e-13;
/** A scale that fell to 0 at once would pin the fit to the rows that it happens to pass through. */
const FASTEST_SHRINKING = 0.1;
/** A step towards the reweighted fit lowers the objective as long as it is less than twice the distance. */
const LONGEST_STRIDE = 1.5;
/** Any progress towards the reweighted fit lowers the objective, so on sparse data a step need not get there. */
const SPARSE_STEP = { l1Ratio: 0, positive: false, tol: 1e-12, maxIter: 30 };
/** Reweighting that has not settled by now is creeping towards σ = 0, and would stall short of the optimum. */
const MOST_REWEIGHTINGS = 30;
/** Below this share of the target's spread, σ counts as 0. */
const VANISHED = 1e-8;
/** Objectives that differ by less than this share are equal. */
const TIE = 1e-9;

/**
 * Minimises Σ weight × (σ + σ·H(residual / σ)) + alpha × Σ w² over the coefficients and σ (Owen 2007). Where
 * L-BFGS does not get there, it alternates between a reweighted ridge fit and the best σ; neither step can raise the
 * objective.
 */
export function train(data: TrainingData, options: HuberOptions, run: TrainingRun): Part {
  const linear = linearData(data);
  const problem = penalisedProblem(linear, options.fitIntercept, standardised(data.features, options.standardize));
  const fit = (given: ScaledProblem) => huberFit(data, given, options, run);
  const { scores, ...state } =
    descendHuber(data, targetScaling(problem.scalings).factor, options, run) ??
    (options.standardize ? fit(problem) : inAnyUnits(problem, linear.stats, true, fit));
  return huberPart(scores, state);
}

function huberFit(data: TrainingData, problem: ScaledProblem, options: HuberOptions, run: TrainingRun): Fit {
  const { epsilon, tol, maxIter } = options;
  const { scalings } = problem;
  const cols = scalings.center.length - 1;
  const total = totalWeight(data);
  const unit = scalings.factor[cols];

  let mayBeStuck = false;
  const reweightedFit = withRows(data, epsilon, (kernels, { fitted, reweighted }) =>
    withSampler(problem, 0, run.threads, (sampler) => {
      let sample = sampler.weighted(reweighted);
      const spread = unit && Math.sqrt(sample.squares[cols]) / unit;
      const noise = ROUNDING * spread;
      let scale = spread;
      let fit = new Float64Array(cols + 1);
      for (let iteration = 1, held = total, stride = 1; ; iteration++) {
        const lambda = (options.alpha * scale * unit) / held;
        const iterative = sample.iterativeRidge?.(SPARSE_STEP, fit.slice(0, cols));
        iterative?.solve(lambda);
        const slopes = iterative?.slopes ?? ridgeSlopes(sample, lambda);
        const offset = offsetOf(sample, slopes);
        fit = fit.map((value, j) => value + stride * ((j < cols ? slopes[j] : offset) - value));
        const scores = unscaledScores(scalings, fit.subarray(0, cols), fit[cols]);
        if (spread === 0) return { scores, scale, converged: true };
        writeFitted(fitted, problem, scores);
        const moved = spread * Math.sqrt(kernels.updateResiduals(scores.offsets[0], spread) / total);
        const last = scale;
        scale = kernels.bestScale(Math.max(noise, FASTEST_SHRINKING * last));
        const converged = Math.max(moved, Math.abs(scale - last)) <= tol * scale + noise;
        // At σ = 0, outliers and the penalty vanish in the Gram matrix's rounding. Slopes that need them are then chance.
        if (converged && scale < VANISHED * spread && !problem.sparse && cols <= fitted.length)
          mayBeStuck = !settlesSlopes(sample);
        if (converged || iteration === maxIter) return { scores, scale, converged };
        // The interior-point method needs exact solves, which sparse data does not get.
        if (iteration === MOST_REWEIGHTINGS && !iterative) return undefined;
        held = kernels.reweigh(epsilon * scale);
        // Only inliers give the objective curvature, so the reweighted fit stops short by about this factor.
        stride = Math.min(LONGEST_STRIDE, held / Math.max(0, total - kernels.outliers(epsilon * scale)));
        sample = sampler.weighted(reweighted);
        run.progress(iteration / maxIter);
      }
    }),
  );
  const interiorFit = (done: number): Fit =>
    withUnknownPerColumn(problem, (tall) => interiorHuber(tall, options, run, done));
  if (!reweightedFit) return interiorFit(MOST_REWEIGHTINGS);
  if (!mayBeStuck) return reweightedFit;
  // Where both are at the optimum, reweighting has more digits.
  const fits = [reweightedFit, interiorFit(0)];
  const [stuck, other] = fits.map((fit) => objectiveOf(fit, problem, options));
  return fits[other < stuck * (1 - TIE) ? 1 : 0];
}

function objectiveOf({ scores, scale }: Fit, problem: ScaledProblem, { epsilon, alpha }: HuberOptions): number {
  const { y, weights, scalings } = problem;
  const unit = targetScaling(scalings).factor;
  const fitted = new Float64Array(y.length);
  writeFitted(fitted, problem, scores);
  const loss = fitted.reduce((sum, value, i) => {
    const error = Math.abs(y[i] - scores.offsets[0] - value);
    const pull = Math.min(epsilon, error / scale);
    return sum + (weights?.[i] ?? 1) * (scale * (1 - pull * pull) + 2 * pull * error);
  }, 0);
  const squares = scores.weights.reduce(
    (sum, slope, j) => sum + (slope && (slope * unit) / scalings.factor[j]) ** 2,
    0,
  );
  return unit * loss + alpha * squares;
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
