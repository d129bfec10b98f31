import { sampleRows } from "../../compute/linalg/row-tiles.ts";
import { countZeros } from "../../compute/linalg/zeros.ts";
import type { Scalings } from "../../core/predictor.ts";
import { featureRows } from "../../prepare/feature-rows.ts";
import type { Features } from "../../prepare/features.ts";
import type { LossData } from "./mean-loss.ts";

const SAMPLED_ROWS = 64;
const GREATEST_SPARSE_DENSITY = 0.3;
/** Packed rows may take this much, and also what a dense copy of encoded features would. */
const CACHE_BYTES = 80 << 20;
const LARGEST_CACHE_BYTES = 2 ** 30 * 1.5;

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
