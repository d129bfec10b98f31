import { CoordinateDescent, type DescentOptions } from "./coordinate-descent.ts";
import { ridgeErrors, ridgeSlopes } from "./ridge.ts";
import type { PathSolver, Sample } from "./sample.ts";

export interface PenalisedFit {
  readonly slopes: Float64Array;
  readonly lambda: number;
  readonly converged: boolean;
}

const PATH_LENGTH = 100;
const RIDGE_PATH_LENGTH = 60;
/** The last L1 penalty, as a share of the one that keeps every slope at 0, for columns in like units. */
const PATH_DEPTH = 1e-3;
/** It goes on for up to so many steps while the error still falls, as where words matter beside a strong number. */
const SPARE_STEPS = 66;
/** The costly end of a path is skipped once the error has stayed this far above its least for this many steps. */
const CLEARLY_WORSE = 1.01;
const PATIENCE = 10;
const RIDGE_PATIENCE = 2;
/**
 * Folds only rank the penalties, so while much of the target is unexplained, their tolerance is up to this much wider.
 * Not so on wide data, where stopping early would flatter weak penalties.
 */
const FOLD_SLACK = 10;
/** On the way to a given penalty, each is this share of the last, and is solved roughly. */
const APPROACH = 0.7;
const APPROACH_TOL = 3e-3;

export const isPlainRidge = ({ l1Ratio, positive }: DescentOptions): boolean => l1Ratio === 0 && !positive;

const isDirect = (sample: Sample, options: DescentOptions): boolean => isPlainRidge(options) && !sample.iterativeRidge;

const iterativeRidge = (sample: Sample, options: DescentOptions): PathSolver | undefined =>
  isPlainRidge(options) ? sample.iterativeRidge?.(options) : undefined;

export function fitElasticNet(sample: Sample, lambda: number, options: DescentOptions): PenalisedFit {
  if (isDirect(sample, options))
    return { slopes: sample.quickRidge?.(lambda) ?? ridgeSlopes(sample, lambda), lambda, converged: true };
  const ridge = iterativeRidge(sample, options);
  if (ridge) return { slopes: ridge.slopes, lambda, converged: ridge.solve(lambda) };
  const descent = new CoordinateDescent(sample, options);
  const { l1Ratio } = options;
  const last = Math.max(lambda * l1Ratio, (PATH_DEPTH * descent.steepest) / sample.span);
  for (let l1 = APPROACH * descent.steepest; l1Ratio > 0 && l1 > last; l1 *= APPROACH)
    descent.solve(l1 / l1Ratio, APPROACH_TOL);
  return { slopes: descent.slopes, lambda, converged: descent.solve(lambda) };
}

/**
 * The strongest penalty whose error on the parts' held-out rows is within one row's share of the least. Where the error
 * is flat towards 0, the least is chance, and a fit to all rows may be far worse there than the parts' were.
 */
export function choosePenalty(
  whole: Sample,
  parts: readonly Sample[],
  distinctRows: number,
  options: DescentOptions,
  progress: (fraction: number) => void,
): number {
  const lambdas = options.l1Ratio === 0 ? ridgePath(whole) : lassoPath(whole, options);
  const usualSteps = lambdas.length - (options.l1Ratio === 0 ? 0 : SPARE_STEPS);
  let errorsAt: (step: number, tol: number) => number[];
  if (isDirect(whole, options)) {
    const paths = parts.map((part) => ridgeErrors(part, lambdas));
    errorsAt = (step) => paths.map((path) => path[step]);
  } else {
    const descents = parts.map((part) => iterativeRidge(part, options) ?? new CoordinateDescent(part, options));
    errorsAt = (step, tol) =>
      descents.map((descent) => {
        descent.solve(lambdas[step], tol);
        return descent.heldOutError();
      });
  }
  const patience =
    options.l1Ratio > 0 ? PATIENCE : whole.iterativeRidge && whole.span === 1 ? RIDGE_PATIENCE : Infinity;
  const mostSlack = distinctRows > whole.squares.length ? FOLD_SLACK : 1;
  const isNear = (error: number, least: number): boolean => !(error > least + Math.abs(least) / distinctRows);
  const errors: number[] = [];
  let least = Infinity;
  for (let step = 0, worse = 0; step < lambdas.length && worse < patience; step++) {
    if (step >= usualSteps && isNear(errors[step - PATIENCE], least)) break;
    const slack = step > 0 && least > 0 ? Math.max(1, mostSlack * Math.sqrt(least / errors[0])) : 1;
    errors.push(errorsAt(step, slack * options.tol).reduce((sum, value) => sum + value, 0));
    least = Math.min(least, errors[step]);
    // Small columns come in long after the large ones have had their best.
    const isLate = lambdas[step] * whole.span < lambdas[0];
    worse = isLate && errors[step] > CLEARLY_WORSE * least && least < errors[0] ? worse + 1 : 0;
    progress(Math.min(step + 1, usualSteps) / (usualSteps + 1));
  }
  return lambdas[errors.findIndex((error) => isNear(error, least))];
}

const geometric = (first: number, last: number, length: number, beyond = 0): Float64Array =>
  Float64Array.from({ length: length + beyond }, (_, k) => first * (last / first) ** (k / (length - 1)));

/** A small `l1Ratio` starts higher but ends no higher, or its squared term would shrink even the last fit. */
function lassoPath(whole: Sample, options: DescentOptions): Float64Array {
  const steepest = new CoordinateDescent(whole, options).steepest || 1;
  const { l1Ratio } = options;
  const depth = PATH_DEPTH / whole.span;
  const length = Math.round((PATH_LENGTH * Math.log(depth)) / Math.log(PATH_DEPTH));
  return geometric(
    steepest / Math.max(l1Ratio, 1e-6),
    (depth * steepest) / Math.max(l1Ratio, 0.5),
    length,
    SPARE_STEPS,
  );
}

/** From far above the largest eigenvalue to far below the least variance. */
function ridgePath({ squares, span }: Sample): Float64Array {
  let [trace, least] = [0, Infinity];
  for (let j = 0; j < squares.length - 1; j++) {
    trace += squares[j];
    if (squares[j] > 0 && squares[j] < least) least = squares[j];
  }
  if (trace === 0) [trace, least] = [1, 1];
  const last = Math.max(1e-6 * least, (1e-13 * trace) / span ** 2);
  return geometric(100 * trace, last, RIDGE_PATH_LENGTH + Math.round(3 * Math.log10(span)));
}
