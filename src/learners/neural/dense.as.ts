// The first layer on data with few zeros; kernels.ts describes it. A dense row is a 1, for the bias, and then the inputs.
import { product } from "../../compute/kernels/product.as";

export function writeDense(values: usize, cols: i32, row: usize): usize {
  store<f32>(row, 1);
  for (let j = 0; j < cols; j += 2)
    v128.store64_lane(row + 4 * j, f32x4.demote_f64x2_zero(v128.load(values + 8 * j)), 0, 4);
  return 4 * (cols + 1);
}

export function gatherDense(to: usize, toRow: usize, spans: usize, rows: usize): void {
  for (const last = spans + rows * 8; spans < last; spans += 8, to += toRow) {
    const from = load<usize>(spans);
    const bytes = load<usize>(spans, 4) - from;
    for (let at: usize = 0; at < bytes; at += 16) v128.store(to + at, v128.load(from + at));
  }
}

export function denseForward(
  panel: usize,
  width: usize,
  x: usize,
  rows: usize,
  sums: usize,
  sumsRow: usize,
  xRow: usize,
  inputs: usize,
): void {
  product(4, sums, sumsRow, x, xRow, 4, panel, 4 * width, rows, width, inputs + 1);
}

export function addDenseGradient(
  panel: usize,
  width: usize,
  x: usize,
  rows: usize,
  deltas: usize,
  deltasRow: usize,
  xRow: usize,
  inputs: usize,
): void {
  product(4, panel, 4 * width, x, 4, xRow, deltas, deltasRow, inputs + 1, width, rows);
}
