import type { Split } from "../../core/splits.ts";
import { binLike, thresholdsOf } from "../../prepare/bins.ts";
import type { Bins } from "../../prepare/bins-layout.ts";
import { valueReader } from "../../prepare/feature-value.ts";
import type { TrainingData } from "../base/definition.ts";
import { boostingKernels } from "./kernels.ts";
import { sharpen } from "./sharpen.ts";
import { BAND, type Workspace } from "./workspace.ts";

/** Fills the workspace with the rows to learn from and those to watch. Returns the threshold behind each bin. */
export function loadRows(space: Workspace, data: TrainingData, bins: Bins, { train, test }: Split): Float64Array {
  const { validation } = data;
  const thresholds = thresholdsOf(bins);
  space.sizes.set(bins.sizes);
  space.isCategory.set(bins.levels.map((levels) => Math.min(levels, 1)));
  place(space, 0, data, bins.codes, test.length > 0 ? train : undefined);
  if (test.length > 0) place(space, space.firstWatched, data, bins.codes, test);
  const readValue = valueReader(data.features);
  for (let col = 0; col < space.cols; col++) {
    if (!bins.coarse[col]) continue;
    sharpen(space, col, thresholds, space.firstWatched + test.length, (row) =>
      readValue(row < space.rows ? train[row] : test[row - space.firstWatched], col),
    );
  }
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
  space: Workspace,
  first: number,
  { y, weights }: Pick<TrainingData, "y" | "weights">,
  codes: Uint8Array,
  picked?: Int32Array,
): void {
  const { targetUnit, weightUnit } = space.rules;
  const count = (picked ?? y).length;
  for (let i = 0; i < count; i++) {
    const row = picked ? picked[i] : i;
    space.targets[first + i] = y[row] / targetUnit;
    space.weights[first + i] = weights ? weights[row] / weightUnit : 1;
  }
  for (let col = 0; col < space.cols; col++) {
    const column = codes.subarray(col * y.length, (col + 1) * y.length);
    const to = space.codes.subarray(col * space.stride + first);
    if (picked) for (let i = 0; i < count; i++) to[i] = column[picked[i]];
    else to.set(column);
  }
}
