// Solves the problem at hand by rounds of decomposition, and decides when a smaller problem should take its place.
import { get, put } from "../../compute/kernels/arrays.as";
import { forgetRows, improveSet, moves, resetSteps, steps } from "./improve.as";
import { beta, isFree, residuals, setOffsets, upOffsets, variableCount } from "./problem.as";
import { flush, notePassingChange, worthOfCached } from "./row-cache.as";
import { keepStratum, keepViolators, shrink, solvedBeta, solvedVariable, unshrink } from "./shrinking.as";
import { bottom, chooseSet, isWhole, top } from "./working-set.as";

/** Learns how far a problem that is not solved whole is from its optimum. */
declare function onGap(gap: f64): void;

/** A set is solved until its gap is this share of the whole problem's: more would be undone by the next set. */
const SET_GAP = 0.1;
/** The same for a shrunk problem, which is dearer to leave. */
const SHRUNK_GAP = 0.01;
/** Float32 slopes can close a gap this far. */
const WHOLE_GAP = 1e-5;
const FEWEST_SWEPT_VARIABLES = 12_000;
/** A stratum has this many times the root of the variables, and is solved until this share of its gap is left. */
const STRATUM_SIZE = 14;
const STRATUM_GAP = 0.04;

/** For a problem whose runs and bounds are set, with β = 0 and its targets as the residuals. */
export function begin(): void {
  resetSteps();
  forgetRows();
}

function setAllOffsets(): void {
  for (let i = 0, variables = variableCount(); i < variables; i++) setOffsets(i);
}

function countFree(): i32 {
  let free = 0;
  for (let i = 0, variables = variableCount(); i < variables; i++) free += i32(isFree(i));
  return free;
}

/**
 * Goes on from β, within the bounds as they are now, until the gap is below `tol` and says so, or `steps` reach the
 * limit. A gap that has fallen to `share` of the first one will do too.
 */
export function solve(tol: f64, limit: f64, share: f64): bool {
  setAllOffsets();
  let firstGap: f64 = 0;
  // Shrinking loses the cached rows, so it waits until staying has cost as much as they did.
  let rent: f64 = 0;
  for (let moved = true; moved; ) {
    flush();
    chooseSet();
    const gap = top - bottom;
    if (firstGap === 0) firstGap = gap;
    if (gap < max(tol, share * firstGap)) return true;
    if (!isWhole) onGap(gap);
    const couldShrink = keepViolators(top, bottom);
    if (couldShrink && rent > worthOfCached(countFree())) {
      solveShrunk(tol, limit, SHRUNK_GAP);
      rent = 0;
    } else {
      const before = moves;
      moved = improveSet(isWhole ? max(tol, WHOLE_GAP * gap) : max(tol / 2, SET_GAP * gap), limit - steps);
      if (couldShrink) rent += moves - before;
    }
  }
  return false;
}

/** Solves for the variables that are kept, and then brings all residuals up to date. */
function solveShrunk(tol: f64, limit: f64, share: f64): void {
  const variables = variableCount();
  shrink();
  forgetRows();
  solve(tol, limit, share);
  const active = unshrink(variables);
  forgetRows();
  for (let i = 0; i < active; i++) {
    const variable = solvedVariable(i);
    const change = solvedBeta(i) - get<f64>(beta, variable);
    if (change !== 0) notePassingChange(variable, change);
    put<f64>(beta, variable, solvedBeta(i));
  }
  flush();
  setAllOffsets();
}

/**
 * A start for a large regression. Its most extreme residuals lie together, so working sets make the function swing, and
 * each coefficient changes several times on its way to a bound. In an even sample of the rows, most get there at once.
 * The sweep ends where few rows are at a bound, or many are free.
 */
export function sweep(tol: f64, limit: f64): void {
  const variables = variableCount();
  if (variables < FEWEST_SWEPT_VARIABLES) return;
  setAllOffsets();
  const strata = i32(sqrt(f64(variables)) / STRATUM_SIZE) | 1;
  for (let first = 0; first < strata && keepStratum(first, strata); first++) {
    solveShrunk(tol, limit, STRATUM_GAP);
    let bound = 0;
    for (let i = first; i < variables; i += strata) bound += i32(get<f64>(beta, i) !== 0 && !isFree(i));
    if (10 * bound * strata < variables || 2 * countFree() > bound) return;
  }
}

/** After `solve`: the mean slope of the free variables, or without any, the middle of the range that is optimal. */
export function intercept(): f64 {
  let sum: f64 = 0;
  for (let i = 0; i < variableCount(); i++) if (isFree(i)) sum += get<f64>(residuals, i) + get<f64>(upOffsets, i);
  const free = countFree();
  return free > 0 ? sum / free : (top + bottom) / 2;
}
