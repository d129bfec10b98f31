import type { Arena } from "../../compute/kernels/arena.ts";
import type { Split } from "../../core/splits.ts";
import { binLike, thresholdsOf } from "../../prepare/bins.ts";
import type { Bins } from "../../prepare/bins-layout.ts";
import { valueReader } from "../../prepare/feature-value.ts";
import type { TrainingData } from "../base/definition.ts";
import { boostingKernels } from "./kernels.ts";
import { sharpen } from "./sharpen.ts";
import { BAND, type Common } from "./workspace.ts";

/** Fills the workspace with the rows to learn from and those to watch. Returns the threshold behind each bin. */
export function loadRows(
  arena: Arena,
  space: Common,
  data: TrainingData,
  bins: Bins,
  { train, test }: Split,
): Float64Array {
  const { validation } = data;
  const thresholds = thresholdsOf(bins);
  space.sizes.set(bins.sizes);
  space.isCategory.set(bins.levels.map((levels) => Math.min(levels, 1)));
  place(space, 0, data, bins.codes, test.length > 0 ? train : undefined);
  if (test.length > 0) place(space, space.firstWatched, data, bins.codes, test);
  const readValue = valueReader(data.features);
  sharpen(arena, space, bins.coarse, thresholds, space.firstWatched + test.length, (row, col) =>
    readValue(row < space.rows ? train[row] : test[row - space.firstWatched], col),
  );
  if (validation && space.watched > 0)
    place(space, space.firstWatched, validation, binLike(validation.features, bins, thresholds));
  const kernels = boostingKernels(space.memory);
  for (let first = 0; first < space.cols; first += BAND) {
    const [from, to] = [space.codes, space.codesByRow].map((codes) => codes.byteOffset + first * space.stride);
    kernels.transposeCodes(from, to, space.stride, Math.min(BAND, space.cols - first));
  }
  return thresholds;
}

/** Copies the `picked` rows, or all, to the workspace's rows from `first` on. */
function place(
  space: Common,
  first: number,
  { y, weights }: Pick<TrainingData, "y" | "weights">,
  codes: Uint8Array,
  picked?: Int32Array,
): void {
  const { targetUnit, weightUnit } = space.rules;
  const count = (picked ?? y).length;
  const { targets, weights: shares } = space;
  if (!picked && targetUnit === 1) targets.set(y, first);
  else for (let i = 0; i < count; i++) targets[first + i] = y[picked ? picked[i] : i] / targetUnit;
  if (!weights) shares.fill(1, first, first + count);
  else for (let i = 0; i < count; i++) shares[first + i] = weights[picked ? picked[i] : i] / weightUnit;
  for (let col = 0; col < space.cols; col++) {
    const column = codes.subarray(col * y.length, (col + 1) * y.length);
    const to = space.codes.subarray(col * space.stride + first);
    if (picked) for (let i = 0; i < count; i++) to[i] = column[picked[i]];
    else to.set(column);
  }
}
