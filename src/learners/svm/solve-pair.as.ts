// One of a fit's problems, and its folds. `Job` in solve.task.ts describes the arrays.
import { copy, get, put } from "../../compute/kernels/arrays.as";
import { LARGEST_WHOLE } from "./forms.as";
import { move, steps } from "./improve.as";
import { beta, firstRunLength, lower, pointOf, residuals, setRuns, upper, variableCount } from "./problem.as";
import { begin, intercept, solve, sweep } from "./solver.as";

export { update } from "./row-cache.as";

declare const groups: i32;
declare const starts: usize;
declare const counts: usize;
declare const costs: usize;
declare const targets: usize;
declare const foldOf: usize;
declare const folds: i32;
declare const tol: f64;
declare const maxIter: f64;
declare const coefficients: usize;
declare const heldOut: usize;
declare const intercepts: usize;
declare const iterations: usize;
declare const converged: usize;
/** The solution on all rows, from which each fold starts. */
declare const fullBeta: usize;
declare const fullResiduals: usize;

/** Held-out decisions only feed a calibration, for which this is exact enough. */
const FOLD_TOL = 0.05;

let first = 0;
let second = 0;

/** Pairs are numbered as in pairs.ts. Decisions are positive for the first class. */
export function solvePair(pair: i32): void {
  choosePair(pair);
  const variables = variableCount();
  for (let i = 0; i < variables; i++) {
    setBounds(i);
    put<f64>(beta, i, 0);
    put<f64>(residuals, i, targetOf(i));
  }
  begin();
  const mostSteps = maxIter > 0 ? maxIter : max<f64>(1e7, 100.0 * variables);
  if (groups === 1) sweep(tol, mostSteps);
  put<u8>(converged, pair, solve(tol, mostSteps, 0));
  put<f64>(intercepts, pair, intercept());
  put<f64>(iterations, pair, steps);
  for (let i = 0; i < variables; i++) put<f32>(coefficients, resultOf(i), f32(get<f64>(beta, i)));

  if (folds === 0) return;
  copy<f64>(fullBeta, beta, variables);
  copy<f64>(fullResiduals, residuals, variables);
  for (let fold = 0; fold < folds; fold++) {
    leaveOut(fold);
    solve(max(tol, FOLD_TOL), steps + mostSteps, 0);
    const offset = get<f64>(intercepts, pair) + meanChange();
    for (let i = 0; i < variables; i++) {
      if (!isHeld(i, fold)) continue;
      put<f32>(heldOut, resultOf(i), f32(targetOf(i) - get<f64>(residuals, i) + offset));
      setBounds(i);
    }
    copy<f64>(beta, fullBeta, variables);
    copy<f64>(residuals, fullResiduals, variables);
  }
}

function paddedCount(group: i32): i32 {
  return get<i32>(starts, group + 1) - get<i32>(starts, group);
}

/** A regression has one group, and its second is empty. */
function choosePair(pair: i32): void {
  for (first = 0; groups > 1 && pair >= groups - 1 - first; first++) pair -= groups - 1 - first;
  second = first + 1 + pair;
  const secondPadded = groups > 1 ? paddedCount(second) : 0;
  const isPadded = paddedCount(first) + secondPadded > LARGEST_WHOLE;
  const firstLength = isPadded ? paddedCount(first) : get<i32>(counts, first);
  const secondLength = isPadded || groups === 1 ? secondPadded : get<i32>(counts, second);
  setRuns(get<i32>(starts, first), firstLength, get<i32>(starts, second), secondLength);
}

/** A variable's place among the results: its point's column, in the row of the pair's other class. */
function resultOf(i: i32): i32 {
  return (i < firstRunLength() ? second - 1 : first) * get<i32>(starts, groups) + pointOf(i);
}

function targetOf(i: i32): f64 {
  return groups === 1 ? get<f64>(targets, pointOf(i)) : i < firstRunLength() ? 1 : -1;
}

function setBounds(i: i32): void {
  const cost = get<f64>(costs, pointOf(i));
  const isFirst = i < firstRunLength();
  put<f64>(upper, i, isFirst ? cost : 0);
  put<f64>(lower, i, isFirst && groups > 1 ? 0 : -cost);
}

function isHeld(i: i32, fold: i32): bool {
  return get<i32>(foldOf, pointOf(i)) === fold;
}

/**
 * Pins the held rows to 0 and restores Σβ = 0. The rest of the solution, and the cached rows, give the fold a start
 * from which it needs a fraction of a fit (DeCoste and Wagstaff 2000).
 */
function leaveOut(fold: i32): void {
  const variables = variableCount();
  let excess: f64 = 0;
  for (let i = 0; i < variables; i++) {
    if (!isHeld(i, fold)) continue;
    put<f64>(lower, i, 0);
    put<f64>(upper, i, 0);
    excess -= get<f64>(beta, i);
    if (get<f64>(beta, i) !== 0) move(i, 0);
  }
  for (let i = 0; i < variables && excess !== 0; i++) {
    const value = get<f64>(beta, i);
    if (value * excess <= 0) continue;
    const taken = abs(value) < abs(excess) ? value : excess;
    excess -= taken;
    move(i, value - taken);
  }
}

/**
 * How far the intercept must move for a fold's rows to keep their mean decision. The fold's own intercept will not do:
 * where a small C leaves no row on the margin, one row more or less throws it from −1 to 1.
 */
function meanChange(): f64 {
  let sum: f64 = 0;
  let total: f64 = 0;
  for (let i = 0; i < variableCount(); i++) {
    const range = get<f64>(upper, i) - get<f64>(lower, i);
    sum += range * (get<f64>(residuals, i) - get<f64>(fullResiduals, i));
    total += range;
  }
  return total > 0 ? sum / total : 0;
}
