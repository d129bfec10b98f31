import { sampleRows } from "../../compute/linalg/row-tiles.ts";
import { countZeros } from "../../compute/linalg/zeros.ts";
import type { Scalings } from "../../core/predictor.ts";
import type { Stats } from "../../prepare/column-stats.ts";
import { featureRows } from "../../prepare/feature-rows.ts";
import type { Features } from "../../prepare/features.ts";
import type { SolverSpace } from "./linear-objective.ts";
import type { LossData } from "./mean-loss.ts";

const SAMPLED_ROWS = 64;
const GREATEST_SPARSE_DENSITY = 0.3;
/** Packed rows may take this much, and also what a dense copy of encoded features would. */
const CACHE_BYTES = 80 << 20;
const LARGEST_CACHE_BYTES = 2 ** 30 * 1.5;
/** Fewer values stay in the processor's cache, where narrow ones gain nothing. */
const FEWEST_ROUNDED_VALUES = 1e6;
/** In standard deviations. Up to this size, int16 rounds a value by at most 1/4,000 of one. */
const LARGEST_ROUNDED_VALUE = 16;
const MOST_STEPS = 32_760;

export const valueCount = ({ rows, cols, sparse }: Features): number => rows * cols + (sparse?.values.length ?? 0);

/** Judges from a sample whether the data is mostly zeros. If so, the features that have zeros stay uncentred. */
export function lossRows(
  features: Features,
  scalings: Scalings,
): Pick<LossData, "source" | "terms" | "cacheBytes" | "scalings" | "density"> {
  const { rows, cols, sparse: terms, verbatim } = features;
  const source = featureRows(features);
  const cacheBytes = Math.min(LARGEST_CACHE_BYTES, CACHE_BYTES + 24 * rows + (verbatim ? 0 : 8 * valueCount(features)));
  const sample = sampleRows(source, SAMPLED_ROWS);
  const { zeros, density } = countZeros(sample);
  if (!terms && density > GREATEST_SPARSE_DENSITY) return { source, cacheBytes, scalings, density: undefined };
  const center = scalings.center.slice().fill(0, cols);
  for (let j = 0; j < cols; j++) if (zeros[j] > sample.rows / 8) center[j] = 0;
  return { source, terms, cacheBytes, scalings: { center, factor: scalings.factor }, density };
}

/**
 * Large dense data is slow for the memory that it takes, and int16 halves that. Rounding acts as a further L2 penalty of
 * at most step² / 48. This gives the step, unless an outlier makes it coarse or that is 1% of a feature's own penalty.
 */
export function roundingStep(features: Features, { min, max }: Stats, { scalings, l2 }: SolverSpace) {
  if (valueCount(features) < FEWEST_ROUNDED_VALUES) return undefined;
  const { center, factor } = scalings;
  let largest = 1;
  let leastPenalty = Infinity;
  for (let j = 0; j < center.length; j++) {
    largest = Math.max(largest, Math.max(max[j] - center[j], center[j] - min[j]) * factor[j]);
    if (factor[j] > 0) leastPenalty = Math.min(leastPenalty, l2[j]);
  }
  const step = largest / MOST_STEPS;
  return largest <= LARGEST_ROUNDED_VALUE && step ** 2 / 48 < leastPenalty / 100 ? step : undefined;
}
