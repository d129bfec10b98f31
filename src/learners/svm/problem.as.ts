// The problem at hand: minimise ½·βᵀKβ − targetsᵀβ + ε·Σ|βᵢ| with Σβᵢ = 0 and lower ≤ β ≤ upper. That is the dual of
// regression, and with ε = 0, targets of ±1 and one bound at 0, of classification. The model is Σβᵢ·K(xᵢ, x) + intercept.
import { get, put } from "../../compute/kernels/arrays.as";
import { fillRows } from "./kernel-rows.as";

// The kernel function and the points, as points.ts describes them.
declare const form: i32;
declare const gamma: f32;
declare const coef0: f32;
declare const degree: u32;
export declare const cols: i32;
export declare const queryStarts: usize;
export declare const entries: usize;
export declare const norms: usize;
export declare const epsilon: f64;

// Float64, per variable.
export declare const beta: usize;
export declare const lower: usize;
export declare const upper: usize;
/** targets − Kβ. */
export declare const residuals: usize;
/** A variable's slopes are its residual plus these. They are infinite at a bound, and equal for a free variable. */
export declare const upOffsets: usize;
export declare const downOffsets: usize;

/** A problem has one or two runs of points; its variables number them in order. This is in memory, for helpers to see. */
declare const runs: usize;

/** While it is shrunk, each variable's point, and the panels and norms of the active ones. */
export declare const activePoints: usize;
export declare const activePanels: usize;
export declare const activeNorms: usize;

/** 0 unless the problem is shrunk. */
export function activeCount(): i32 {
  return get<i32>(runs, 4);
}

export function setActiveCount(count: i32): void {
  put<i32>(runs, 4, count);
}

export function setRuns(firstStart: i32, firstLength: i32, secondStart: i32, secondLength: i32): void {
  put<i32>(runs, 0, firstStart);
  put<i32>(runs, 1, firstLength);
  put<i32>(runs, 2, secondStart - firstLength);
  put<i32>(runs, 3, firstLength + secondLength);
}

export function firstRunLength(): i32 {
  return get<i32>(runs, 1);
}

export function variableCount(): i32 {
  return activeCount() || get<i32>(runs, 3);
}

export function pointOf(variable: i32): i32 {
  if (activeCount()) return get<i32>(activePoints, variable);
  return variable + get<i32>(runs, variable < firstRunLength() ? 0 : 2);
}

export function isFree(i: i32): bool {
  return get<f64>(upOffsets, i) === get<f64>(downOffsets, i);
}

export function setOffsets(i: i32): void {
  const value = get<f64>(beta, i);
  put<f64>(upOffsets, i, value >= get<f64>(upper, i) ? -Infinity : value < 0 ? epsilon : -epsilon);
  put<f64>(downOffsets, i, value <= get<f64>(lower, i) ? Infinity : value > 0 ? -epsilon : epsilon);
}

/** For each listed point, writes its kernel values with `length` points of some panels to its row, from `column` on. */
export function computeRows(
  points: usize,
  rows: usize,
  count: i32,
  column: i32,
  panels: usize,
  panelNorms: usize,
  length: i32,
): void {
  fillRows(
    form,
    gamma,
    coef0,
    degree,
    points,
    rows,
    count,
    4 * column,
    queryStarts,
    entries,
    norms,
    panels,
    panelNorms,
    length,
    cols,
  );
}
