import type { Arena } from "../../compute/kernels/arena.ts";
import { type Kernel, loadKernels } from "../../compute/kernels/load.ts";
import type { Matrix } from "../../core/matrix.ts";
import { type Features, readRows } from "../../prepare/features.ts";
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

/** Rows are read in runs, since a call costs more than a short row does. */
const RUN = 4;
const GOLDEN_RATIO = 0.6180339887498949;

/** About `wanted` rows from places that spread evenly in any prefix, and follow no period of the data. */
export function sampleRows(features: Features, wanted: number, arena: Arena): Matrix {
  const { cols } = features;
  const run = Math.min(RUN, features.rows);
  const rows = run * Math.floor(Math.min(wanted, features.rows) / run);
  const data = arena.array(Float64Array, rows * cols, rows * cols);
  for (let i = 0; i < rows; i += run) {
    const row = run * Math.floor((((i / run) * GOLDEN_RATIO) % 1) * Math.floor(features.rows / run));
    readRows(features, row, row + run, data.subarray(i * cols));
  }
  return { data, rows, cols };
}

const FEWEST_ROWS = 24;
const MOST_ROWS = 200;
const GREATEST_SHARE = 1 / 12;

export function surveyRows(features: Features, arena: Arena): Survey {
  const { cols } = features;
  const sample = sampleRows(
    features,
    Math.max(FEWEST_ROWS, Math.min(MOST_ROWS, GREATEST_SHARE * features.rows)),
    arena,
  );
  const [center, usual] = [arena.array(Float64Array, cols), arena.array(Float64Array, cols)];
  surveyKernels(arena).summarise(center.byteOffset, usual.byteOffset, sample.data.byteOffset, sample.rows, cols);
  return { sample, center, usual };
}
