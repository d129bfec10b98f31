import type { Matrix } from "../../core/matrix.ts";
import { type Derivation, derive } from "./derived.ts";

const BLOCK_VALUES = 1 << 14;

/** `derive` without a second matrix: the result takes the place of `values`, with which `room` begins. */
export function deriveInPlace(derivation: Derivation, values: Matrix, room: Float64Array): Matrix {
  const { rows, cols } = values;
  const width = derivation.input.length;
  const blockRows = Math.ceil(BLOCK_VALUES / cols);
  const starts = Array.from({ length: Math.ceil(rows / blockRows) }, (_, block) => block * blockRows);
  // Rows that grow would overwrite those behind them, so they move from the end.
  if (width > cols) starts.reverse();
  const copy = new Float64Array(blockRows * cols);
  let derived = values;
  for (const start of starts) {
    const end = Math.min(rows, start + blockRows);
    copy.set(values.data.subarray(start * cols, end * cols));
    derived = derive(derivation, { ...values, data: copy, rows: end - start }, room.subarray(start * width));
  }
  return { ...derived, data: room.subarray(0, rows * width), rows };
}
