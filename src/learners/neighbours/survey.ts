import type { Arena } from "../../compute/kernels/arena.ts";
import { type Kernel, loadKernels } from "../../compute/kernels/load.ts";
import { RUN, sampleRows } from "../../compute/linalg/row-tiles.ts";
import type { Matrix } from "../../core/matrix.ts";
import { featureRows } from "../../prepare/feature-rows.ts";
import type { Features } from "../../prepare/features.ts";
import wasm from "./survey.as.ts?wasm";

type Kernels = Record<"summarise" | "measureExtents", Kernel> &
  Record<"countDirections" | "listVarying" | "listUnusual" | "encode", (...sizesAndAddresses: number[]) => number>;

export const surveyKernels = ({ memory }: Arena): Kernels => loadKernels(wasm, memory);

/** Some rows, and each column's mean and commonest value among them, all in an arena. Only speed depends on it. */
export interface Survey {
  readonly sample: Matrix;
  readonly center: Float64Array;
  readonly usual: Float64Array;
}

/** About `wanted` rows, in their order. */
export function readSample(features: Features, wanted: number, arena: Arena): Matrix {
  const { rows, cols, read } = sampleRows(featureRows(features), RUN * Math.round(wanted / RUN));
  const data = arena.array(Float64Array, rows * cols, rows * cols);
  read(0, rows, data);
  return { data, rows, cols };
}

const FEWEST_ROWS = 16;
const MOST_ROWS = 200;
const GREATEST_SHARE = 1 / 12;

export function surveyRows(features: Features, arena: Arena): Survey {
  const { cols } = features;
  const sample = readSample(
    features,
    Math.max(FEWEST_ROWS, Math.min(MOST_ROWS, GREATEST_SHARE * features.rows)),
    arena,
  );
  const [center, usual] = [arena.array(Float64Array, cols), arena.array(Float64Array, cols)];
  surveyKernels(arena).summarise(center.byteOffset, usual.byteOffset, sample.data.byteOffset, sample.rows, cols);
  return { sample, center, usual };
}
