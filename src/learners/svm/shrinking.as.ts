// Shrinking (Joachims 1999): variables that rest at a bound or at 0 are set aside, and the others become a problem of
// their own, whose kernel rows are shorter. That problem may shrink again. Nothing here depends on the cache's size.
import { fill, get, put } from "../../compute/kernels/arrays.as";
import { mostActive, PANEL } from "./forms.as";
import { scatter } from "./points.as";
import {
  activeNorms,
  activePanels,
  activePoints,
  beta,
  cols,
  downOffsets,
  entries,
  isFree,
  lower,
  norms,
  pointOf,
  queryStarts,
  residuals,
  setActiveCount,
  upOffsets,
  upper,
  variableCount,
} from "./problem.as";

/** A stack with an entry for each active variable at each depth: its number outside, and its β and residual there. */
declare const outerPlaces: usize;
declare const outerBeta: usize;
declare const outerResiduals: usize;

let stacked = 0;

// Which variables stay active: without a stride, those whose slopes are in a range.
let top: f64 = 0;
let bottom: f64 = 0;
let stride = 0;
let first = 0;

function isActive(i: i32): i32 {
  if (stride > 0) return i32(i % stride === first || isFree(i));
  const residual = get<f64>(residuals, i);
  return i32(residual + get<f64>(upOffsets, i) >= bottom) | i32(residual + get<f64>(downOffsets, i) <= top);
}

/** Keeps the variables that could be in a pair which breaks the conditions of the optimum. Says whether they are few. */
export function keepViolators(greatestSlope: f64, leastSlope: f64): bool {
  top = greatestSlope;
  bottom = leastSlope;
  stride = 0;
  return areFew();
}

/** Keeps each `step`th variable from `start` on, and the free ones. Says whether they are few. */
export function keepStratum(start: i32, step: i32): bool {
  first = start;
  stride = step;
  return areFew();
}

function countActive(): i32 {
  let active = 0;
  for (let i = 0, variables = variableCount(); i < variables; i++) active += inline.always(isActive(i));
  return active;
}

function areFew(): bool {
  const most = mostActive(variableCount(), cols);
  return most > 0 && countActive() + PANEL <= most;
}

function swap<T>(array: usize, i: i32, j: i32): void {
  const value = get<T>(array, i);
  put<T>(array, i, get<T>(array, j));
  put<T>(array, j, value);
}

function swapVariables(i: i32, j: i32): void {
  swap<f64>(beta, i, j);
  swap<f64>(lower, i, j);
  swap<f64>(upper, i, j);
  swap<f64>(residuals, i, j);
  swap<i32>(activePoints, i, j);
}

/** Makes the first `count` variables the problem. */
function activate(count: i32): void {
  setActiveCount(count);
  fill<f32>(activePanels, 0, count * cols, 0);
  for (let i = 0; i < count; i++) {
    scatter(activePanels, i, cols, queryStarts, entries, pointOf(i), false);
    put<f32>(activeNorms, i, get<f32>(norms, pointOf(i)));
  }
}

/** Makes the few variables that are kept the problem. Their offsets must be set again. */
export function shrink(): void {
  const variables = variableCount();
  // Resting variables fill the last panel.
  let padding = -countActive() & (PANEL - 1);
  if (stacked === 0) for (let i = 0; i < variables; i++) put<i32>(activePoints, i, pointOf(i));
  let count = 0;
  for (let i = 0; i < variables; i++) {
    if (!isActive(i) && padding-- <= 0) continue;
    put<i32>(outerPlaces, stacked, i);
    put<f64>(outerBeta, stacked, get<f64>(beta, i));
    put<f64>(outerResiduals, stacked++, get<f64>(residuals, i));
    swapVariables(count++, i);
  }
  activate(count);
}

/** Goes back to the problem of `variables` as it was, and gives how many were active. `solvedBeta` has their results. */
export function unshrink(variables: i32): i32 {
  const count = variableCount();
  for (let i = count - 1; i >= 0; i--) {
    const solved = get<f64>(beta, i);
    put<f64>(beta, i, get<f64>(outerBeta, --stacked));
    put<f64>(outerBeta, stacked, solved);
    put<f64>(residuals, i, get<f64>(outerResiduals, stacked));
    swapVariables(i, get<i32>(outerPlaces, stacked));
  }
  activate(stacked > 0 ? variables : 0);
  return count;
}

export function solvedVariable(i: i32): i32 {
  return get<i32>(outerPlaces, stacked + i);
}

export function solvedBeta(i: i32): f64 {
  return get<f64>(outerBeta, stacked + i);
}
