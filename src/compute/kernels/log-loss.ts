import { loadKernels, type Precision } from "./load.ts";
import wasm from "./log-loss.as.ts?wasm";

/**
 * `scores` is `outputs` × `rows`, where one output means the log odds of class 1. `rows` is a multiple of 4: pad with
 * rows of weight 0. Arrays are given by address; `offsets` and `sums` are always float64.
 */
export interface LogLossKernels {
  /** Starts each output's scores at its offset. */
  fillScores(precision: Precision, scores: number, offsets: number, rows: number, outputs: number): void;
  /**
   * Replaces each score by the derivative of the weighted sum of log losses. To `sums` it adds each output's total of
   * these, and then the loss, unless `sums` is 0. `labels` are class indices, stored as floats.
   */
  addLoss(
    precision: Precision,
    sums: number,
    scores: number,
    labels: number,
    weights: number,
    rows: number,
    outputs: number,
  ): void;
}

export const logLossKernels = (memory: WebAssembly.Memory): LogLossKernels => loadKernels(wasm, memory);
