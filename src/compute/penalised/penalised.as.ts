// Float64 kernels of the penalised solvers; kernels.ts describes them.
import { at } from "../kernels/arrays.as";
import { addProduct, sumLanes } from "../kernels/simd.as";

export function formRows(
  to: usize,
  stride: usize,
  band: usize,
  first: usize,
  end: usize,
  width: usize,
  total: f64,
  rows: usize,
  height: usize,
  cols: usize,
  count: usize,
): void {
  const places = cols + count * 24;
  for (let i: usize = 0; i < height; i++, to += stride * 8) {
    const place = load<usize>(rows + height * 24 + i * 4);
    if (place < first || place >= end) continue;
    const row = band + (place - first) * width * 8;
    const u = at(rows, i);
    const v = at(rows, height + i);
    const scale = at(rows, 2 * height + i);
    for (let j: usize = 0; j < count; j++) {
      const centred = at(row, load<usize>(places + j * 4)) / total - (u * at(cols, count + j) + v * at(cols, j));
      store<f64>(to + j * 8, centred * (scale * at(cols, 2 * count + j)));
    }
  }
}

export function packShifted(to: usize, matrix: usize, size: usize, stride: usize, shift: f64, least: f64): void {
  for (let i: usize = 0; i < size; i++, matrix += stride * 8, to += i * 8) {
    for (let j: usize = 0; j < i * 8; j += 16) v128.store(to + j, v128.load(matrix + j));
    const diagonal = max(0, at(matrix, i));
    const shifted = diagonal + max(shift, least * diagonal);
    store<f64>(to + i * 8, shifted === 0 ? 1 : shifted);
  }
}

export function solveShifted(to: usize, diagonal: usize, beside: usize, size: usize, shift: f64): void {
  // `to` holds the pivots at first.
  let pivot = at(diagonal, size - 1) + shift;
  for (let k = size - 1; k > 0; k--) {
    store<f64>(to + k * 8, pivot);
    pivot = at(diagonal, k - 1) + shift - (at(beside, k) * at(beside, k)) / pivot;
  }
  store<f64>(to, pivot);
  let before = -1.0;
  for (let k: usize = 0; k < size; k++) {
    before = (-before * at(beside, k)) / at(to, k);
    store<f64>(to + k * 8, before);
  }
}

export function multiplyEach(to: usize, a: usize, b: usize, length: usize): void {
  for (let i: usize = 0; i < length * 8; i += 16) v128.store(to + i, f64x2.mul(v128.load(a + i), v128.load(b + i)));
}

function addTerm(squared: bool, sum: v128, column: usize, weights: v128): v128 {
  const values = v128.load(column);
  return addProduct<f64>(sum, squared ? f64x2.mul(values, values) : values, weights);
}

function fourDots(squared: bool, to: usize, c0: usize, bytes: usize, vector: usize): void {
  let s0 = f64x2.splat(0);
  let s1 = s0;
  let s2 = s0;
  let s3 = s0;
  for (const end = c0 + bytes; c0 !== end; c0 += 16, vector += 16) {
    const weights = v128.load(vector);
    s0 = inline.always(addTerm(squared, s0, c0, weights));
    s1 = inline.always(addTerm(squared, s1, c0 + bytes, weights));
    s2 = inline.always(addTerm(squared, s2, c0 + 2 * bytes, weights));
    s3 = inline.always(addTerm(squared, s3, c0 + 3 * bytes, weights));
  }
  v128.store(to, f64x2(sumLanes<f64>(s0), sumLanes<f64>(s1)));
  v128.store(to, f64x2(sumLanes<f64>(s2), sumLanes<f64>(s3)), 16);
}

export function denseDots(to: usize, columns: usize, count: usize, stride: usize, vector: usize, squared: bool): void {
  for (const end = to + count * 8; to < end; to += 32, columns += 32 * stride) {
    if (squared) inline.always(fourDots(true, to, columns, stride * 8, vector));
    else inline.always(fourDots(false, to, columns, stride * 8, vector));
  }
}

export function sparseDots(
  to: usize,
  values: usize,
  count: usize,
  starts: usize,
  rows: usize,
  vector: usize,
  squared: bool,
): void {
  for (let j: usize = 0, k: usize = 0; j < count; j++) {
    let sum = 0.0;
    for (const end = load<usize>(starts + j * 4, 4); k < end; k++) {
      const value = load<f64>(values + k * 8);
      sum += (squared ? value * value : value) * load<f64>(vector + load<usize>(rows + k * 4) * 8);
    }
    store<f64>(to + j * 8, sum);
  }
}
