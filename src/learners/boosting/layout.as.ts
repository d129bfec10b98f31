// Sizes that workspace.ts repeats for the other side of the boundary.

/** Rows whose gradients are computed and summed together. */
export const BLOCK: usize = 256;
/** A bin is four 32-bit sums: gradient, hessian, rows and weight. The surplus keeps features out of each other's cache sets. */
export const FEATURE_BYTES: usize = 4096 + 320;
export const GAP_BIN: usize = 255;
/** Features whose codes are side by side in `codesByRow`. Their bins fit in the second-level cache. */
export const BAND: usize = 32;
/** In additions to a bin. Less work than this is done before another thread has fetched the data. */
export const SMALLEST_SHARED_STEP: f64 = 50_000;
