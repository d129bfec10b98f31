import type { Arena } from "../kernels/arena.ts";
import type { DescentOptions } from "./coordinate-descent.ts";
import type { Form } from "./form.ts";

/** Columns in an arena, by address. */
export interface Layout {
  readonly values: number;
  /** Dense columns lie this many values apart, which is a multiple of 4. */
  readonly stride?: number;
  /** Sparse ones have the index of each one's first value, and each value's row. */
  readonly starts?: number;
  readonly rows?: number;
}

/**
 * Half the weighted mean of the squared residuals, as coordinate descent sees it. It starts with all slopes at 0. A step
 * takes its multiple of a column from `residuals`, and of the column's mean from the last of `means`. All are in the arena.
 */
export interface Coordinates {
  readonly arena: Arena;
  readonly layout: Layout;
  readonly residuals: Float64Array;
  /** Each row's weight. Without them, the columns are those of a Gram matrix, and the residuals are the pulls. */
  readonly shares?: Float64Array;
  /** What the columns have yet to be centred by, and then the residuals. */
  readonly means: Float64Array;
  /** The weighted mean of each column times the residuals, before centring. `pulls` has room for a multiple of 4. */
  writePulls(pulls: Float64Array): void;
  /** The weighted sum of squared errors on the held-out rows. `slopes` is where the moves have led. */
  heldOutError(slopes: Float64Array): number;
}

/** Ridge regression with the penalty ½ λ Σ w² is (form + λ·I)·x = rhs. */
export interface RidgeSystem {
  readonly form: Form;
  readonly rhs: Float64Array;
  slopes(x: Float64Array): Float64Array;
  readonly heldOut: HeldOut | undefined;
}

/** With F for the form, the held-out error is |F·x − target|², or if `isSquared`, xᵀ·F·x − 2·xᵀ·target + squares. */
export interface HeldOut {
  readonly form: Form;
  readonly isSquared: boolean;
  readonly target: Float64Array;
  /** The error of x = 0. */
  readonly squares: number;
}

/** Fits along falling penalties, each fit starting from the last. */
export interface PathSolver {
  readonly slopes: Float64Array;
  /** Moves to the minimum for this penalty, and tells whether it got there. */
  solve(lambda: number, tol?: number): boolean;
  heldOutError(): number;
}

/** Weighted training rows, and perhaps others that are held out. Columns count as centred if there is an intercept. */
export interface Sample {
  /** How many times larger some columns are than others, or 1 if they are in like units. */
  readonly span: number;
  /** Each column's weighted mean square, and then the target's. */
  readonly squares: Float64Array;
  /** What centring takes from each column, and then from the target. */
  readonly means: Float64Array;
  coordinates(): Coordinates;
  ridge(): RidgeSystem;
  /** The slopes of `ridge`, where there is a quicker way to them. */
  quickRidge?(lambda: number): Float64Array | undefined;
  /** Takes the place of `ridge` where the data is sparse and that matrix would be large. It overwrites `start`. */
  iterativeRidge?(options: DescentOptions, start?: Float64Array): PathSolver;
}

export interface Folds {
  readonly count: number;
  /** How many rows are no copy of an earlier one. */
  readonly distinct: number;
  /** Each row's fold. */
  readonly of: Uint8Array;
}

/** All that the penalised solvers know of the data. */
export interface Sampler {
  /** All rows, with these weights. */
  weighted(weights: Float64Array | undefined): Sample;
  /** All rows, and for each fold the rest with that fold held out. */
  split(weights: Float64Array | undefined, folds: Folds): { whole: Sample; parts: Sample[] };
}

/** Beyond this span, sums over the columns keep fewer than eight digits of the small ones. */
const MIXABLE_SPAN = 1e4;

export const isGraded = ({ span }: Pick<Sample, "span">): boolean => span > MIXABLE_SPAN;

/** A column that centring leaves less than this share of is constant among the training rows. */
const CONSTANT_SHARE = 1e-12;

export const centredSquare = (square: number, mean: number): number =>
  square - mean * mean > CONSTANT_SHARE * square ? square - mean * mean : 0;
