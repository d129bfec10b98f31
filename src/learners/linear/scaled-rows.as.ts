// Dense float64 rows in a solver's units, and sums over them.
import { get, put } from "../../compute/kernels/arrays.as";
import { product } from "../../compute/kernels/product.as";
import { scaledValue } from "../../compute/kernels/sparse-rows.as";

/** Writes `(source − center) × factor`, in rows that are `stride` values apart. */
export function scaleRows(
  to: usize,
  stride: i32,
  source: usize,
  rows: i32,
  cols: i32,
  center: usize,
  factor: usize,
): void {
  for (let row = 0; row < rows; row++, to += 8 * stride, source += 8 * cols) {
    for (let at = 0; at + 16 <= 8 * cols; at += 16)
      v128.store(to + at, f64x2.mul(f64x2.sub(v128.load(source + at), v128.load(center + at)), v128.load(factor + at)));
    if (cols & 1) put<f64>(to, cols - 1, scaledValue(source, cols - 1, center, factor));
  }
}

/** From a solver's units back to the data's: each plane's first `cols` values times `factor`. */
export function unscalePlanes(to: usize, planes: usize, stride: i32, count: i32, cols: i32, factor: usize): void {
  for (let k = 0; k < count; k++, to += 8 * cols, planes += 8 * stride)
    for (let j = 0; j < cols; j++) put<f64>(to, j, get<f64>(planes, j) * get<f64>(factor, j) + 0);
}

/** Adds Aᵀ·B to a square matrix, on and below its diagonal. All have `stride` columns, a multiple of 4. */
export function addLowerProduct(sums: usize, a: usize, b: usize, rows: i32, stride: i32): void {
  const rowBytes = 8 * stride;
  for (let i = 0; i < stride; i += 4)
    product(8, sums + i * rowBytes, rowBytes, a + 8 * i, 8, rowBytes, b, rowBytes, 4, i + 4, rows);
}

export function scaledPair(source: usize, center: usize, factor: usize, at: usize): v128 {
  return f64x2.mul(f64x2.sub(v128.load(source + at), v128.load(center + at)), v128.load(factor + at));
}
