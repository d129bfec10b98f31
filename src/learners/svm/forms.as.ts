// Shared by the kernels and their callers.

/** Points lie in panels of this many, feature by feature, so that one feature of a panel fills eight vectors. */
export const PANEL = 32;

// How a kernel value is computed. The numbers are stored in model files.
/** (γ·a·b + coef0)^degree. */
export const POLYNOMIAL = 0;
/** exp(−γ·|a − b|²) from differences, which loses no digits. */
export const RBF_BY_DIFFERENCES = 1;
/** The same from |a|² + |b|² − 2·a·b, which skips zeros. */
export const RBF_BY_PRODUCTS = 2;
export const FORMS = 3;

/** Polynomial values stop here, so that sums of them stay finite in float32. */
export const LARGEST_VALUE = 1e25;
/** Squares of coordinates, and their sums, stay finite in float32. */
export const LARGEST_COORDINATE = 1e15;

/** An update's unit of work, in variables: their residuals, and their stretch of each new row, stay in cache. */
export const BLOCK = 512;

/** A problem with at most this many variables is solved whole, on its own kernel matrix and without padding. */
export const LARGEST_WHOLE = 256;

/** In a larger problem, the set's own matrix should cost little beside its rows. */
export function workingSetSize(variables: number): number {
  return variables <= LARGEST_WHOLE ? variables : variables <= 4096 ? 128 : variables <= 32_768 ? 256 : 512;
}

/** A problem shrinks once no more than this many of its variables are active. Their points take at most 16 MB. */
export function mostActive(variables: number, cols: number): number {
  return variables <= 2048 ? 0 : Math.floor(Math.min(variables / 2, 4_000_000 / cols));
}

/** With few terms to a value, computing a row again costs less than the fresh pages to keep it in. */
export const CACHED_ROWS_PER_TERM = 64;
