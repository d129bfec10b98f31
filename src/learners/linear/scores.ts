import { withScratch } from "../../compute/kernels/arena.ts";
import { type Kernel, loadKernels, roundUp } from "../../compute/kernels/load.ts";
import type { Batch, Question, Setting } from "../../core/predictor.ts";
import type { Shares } from "../../core/shares.ts";
import { rowDot } from "../../core/sparse.ts";
import wasm from "./scores.as.ts?wasm";

/** Score k is `offsets[k] + Σ (x − center) × weights[k]`. Centring first keeps features with a large offset accurate. */
export type LinearScores = {
  /** A sparse feature has the centre 0, or the weight 0. */
  readonly center: Float64Array;
  /** A row per score. */
  readonly weights: Float64Array;
  readonly offsets: Float64Array;
};

const TILE_VALUES = 4096;
const FEWEST_FOR_KERNEL = 256;

/** As `writeScores`, without a kernel: for sparse rows, and for too few values to repay copying them. */
export function writeScoresByRow(
  { center, weights, offsets }: LinearScores,
  x: Batch,
  out: Float64Array,
  outputs: number,
): void {
  const { data, rows, cols, sparse } = x;
  const count = offsets.length;
  for (let i = 0, at = 0; i < rows; i++, at += cols) {
    for (let k = 0, first = 0; k < count; k++, first += center.length) {
      // Two sums run side by side, since one would wait for each addition.
      let even = sparse ? rowDot(sparse, i, weights, first + cols) : 0;
      let odd = 0;
      let j = 0;
      for (; j + 1 < cols; j += 2) {
        even += (data[at + j] - center[j]) * weights[first + j];
        odd += (data[at + j + 1] - center[j + 1]) * weights[first + j + 1];
      }
      if (j < cols) even += (data[at + j] - center[j]) * weights[first + j];
      out[(i + 1) * outputs - count + k] = offsets[k] + (even + odd);
    }
  }
}

/** Fills the last of each row's `outputs` places with its scores. Any place before them may be set to 0. */
export function writeScores(scores: LinearScores, x: Batch, out: Float64Array, outputs: number): void {
  const { center, weights, offsets } = scores;
  const { data, rows, cols } = x;
  if (x.sparse || rows * weights.length < FEWEST_FOR_KERNEL) {
    writeScoresByRow(scores, x, out, outputs);
    return;
  }
  const tileRows = roundUp(Math.min(rows, TILE_VALUES / Math.max(cols, outputs)), 4);
  withScratch((arena) => {
    const { score } = loadKernels<{ score: Kernel }>(wasm, arena.memory);
    const tile = arena.array(Float64Array, tileRows * cols, tileRows * cols);
    const answers = arena.array(Float64Array, tileRows * outputs);
    const centerAt = arena.copy(center).byteOffset;
    const weightsAt = arena.copy(weights).byteOffset;
    const first = answers.byteOffset + 8 * (outputs - offsets.length);
    for (let start = 0; start < rows; start += tileRows) {
      const height = Math.min(tileRows, rows - start);
      tile.set(data.subarray(start * cols, (start + height) * cols));
      for (let k = 0; k < offsets.length; k++)
        score(
          first + 8 * k,
          8 * outputs,
          tile.byteOffset,
          height,
          cols,
          centerAt,
          weightsAt + 8 * k * cols,
          offsets[k],
        );
      out.set(answers.subarray(0, height * outputs), start * outputs);
    }
  });
}

/** The scores of one row taken apart, in the last of the setting's outputs. */
export function scoreShares(
  { center, weights, offsets }: LinearScores,
  { features, outputs }: Setting,
  question: Question,
): Shares {
  const { row, reference, inputs, termInputs = [] } = question;
  const { data, cols, sparse } = row;
  const [base, parts] = [new Float64Array(outputs), new Float64Array(inputs * outputs)];
  offsets.forEach((offset, k) => {
    const [output, first] = [outputs - offsets.length + k, k * center.length];
    base[output] = offset;
    for (let j = 0; j < cols; j++) {
      base[output] += weights[first + j] * (reference[j] - center[j]);
      parts[features.all()[j].input * outputs + output] += weights[first + j] * (data[j] - reference[j]);
    }
    sparse?.columns.forEach((term, entry) => {
      parts[termInputs[term] * outputs + output] += weights[first + cols + term] * sparse.values[entry];
    });
  });
  return { base, parts, exact: true };
}
