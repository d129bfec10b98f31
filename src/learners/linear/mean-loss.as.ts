// The work per unknown around a pass over the rows. Coefficients and their gradient are float64, with a row per output:
// `cols` slopes, then the offset. The pass has its slopes in its own precision and order.
import { add, copy, get, put } from "../../compute/kernels/arrays.as";
import { addProduct, sumLanes } from "../../compute/kernels/simd.as";
import { scaledValue } from "../../compute/kernels/sparse-rows.as";
import { dot } from "../../compute/optimise/steps.as";
import { scaledPair } from "./scaled-rows.as";

export { addRoundedDots, addRoundedRows, packRounded } from "./rounded-rows.as";
export { scaleRows, unscalePlanes } from "./scaled-rows.as";

function putAs(precision: i32, array: usize, index: i32, value: f64): void {
  if (precision === 4) put<f32>(array, index, f32(value));
  else put<f64>(array, index, value);
}

/** A block's labels and then its weights, which are 0 beyond its rows. Without `weights`, each is 1. */
export function writeHead(
  precision: i32,
  head: usize,
  height: i32,
  labels: usize,
  weights: usize,
  factor: f64,
  rows: i32,
): void {
  for (let i = 0; i < height; i++) {
    putAs(precision, head, i, i < rows ? get<f64>(labels, i) : 0);
    putAs(precision, head, height + i, i >= rows ? 0 : weights ? get<f64>(weights, i) * factor : 1);
  }
}

/** Writes `(source − center) × factor` as `height` rows of `stride` values. Rows past the last repeat it. */
export function packRows(
  precision: i32,
  to: usize,
  stride: i32,
  height: i32,
  source: usize,
  rows: i32,
  cols: i32,
  center: usize,
  factor: usize,
): void {
  for (let i = 0; i < height; i++, to += stride * precision) {
    let j = 0;
    for (; j + 4 <= cols; j += 4) {
      const left = inline.always(scaledPair(source, center, factor, 8 * j));
      const right = inline.always(scaledPair(source, center, factor, 8 * j + 16));
      if (precision === 4) {
        v128.store(to + 4 * j, v128.shuffle<f64>(f32x4.demote_f64x2_zero(left), f32x4.demote_f64x2_zero(right), 0, 2));
      } else {
        v128.store(to + 8 * j, left);
        v128.store(to + 8 * j, right, 16);
      }
    }
    for (; j < stride; j++) putAs(precision, to, j, j < cols ? scaledValue(source, j, center, factor) : 0);
    if (i + 1 < rows) source += 8 * cols;
  }
}

/** As `addLoss` does for the log loss, in float64. After the loss, `sums` gets its derivative by the scale. */
export function addHuberLoss(
  sums: usize,
  scores: usize,
  targets: usize,
  weights: usize,
  rows: usize,
  scale: f64,
  epsilon: f64,
): void {
  const bound = f64x2.splat(epsilon);
  const perUnit = f64x2.splat(1 / scale);
  let byOffset = f64x2.splat(0);
  let byScale = byOffset;
  let loss = byOffset;
  for (let at: usize = 0; at < rows * 8; at += 16) {
    const weight = v128.load(weights + at);
    const error = f64x2.sub(v128.load(scores + at), v128.load(targets + at));
    const pull = f64x2.pmin(f64x2.pmax(f64x2.mul(error, perUnit), f64x2.neg(bound)), bound);
    const slope = f64x2.mul(weight, f64x2.add(pull, pull));
    v128.store(scores + at, slope);
    byOffset = f64x2.add(byOffset, slope);
    byScale = addProduct<f64>(byScale, weight, f64x2.sub(f64x2.splat(1), f64x2.mul(pull, pull)));
    loss = addProduct<f64>(loss, slope, error);
  }
  add<f64>(sums, 0, sumLanes<f64>(byOffset));
  // The loss is homogeneous in errors and scale, so it is the sum of each times its derivative.
  add<f64>(sums, 1, sumLanes<f64>(loss) + scale * sumLanes<f64>(byScale));
  add<f64>(sums, 2, sumLanes<f64>(byScale));
}

export function clear(address: usize, bytes: usize): void {
  for (const end = address + bytes; address < end; address += 16) v128.store(address, i32x4.splat(0));
}

/** `unit` is what a stored feature of 1 stands for. */
export function spread(
  precision: i32,
  slopes: usize,
  offsets: usize,
  coefficients: usize,
  outputs: i32,
  cols: i32,
  outputStride: i32,
  featureStride: i32,
  unit: f64,
): void {
  for (let k = 0; k < outputs; k++, coefficients += 8 * (cols + 1)) {
    for (let j = 0, to = k * outputStride; j < cols; j++, to += featureStride)
      putAs(precision, slopes, to, unit * get<f64>(coefficients, j));
    put<f64>(offsets, k, get<f64>(coefficients, cols));
  }
}

/** The way back: writes `scale` times a lane's derivatives to the gradient, or adds it. */
export function gather(
  precision: i32,
  slopes: usize,
  offsets: usize,
  gradient: usize,
  outputs: i32,
  cols: i32,
  outputStride: i32,
  featureStride: i32,
  unit: f64,
  scale: f64,
  adds: bool,
): void {
  for (let k = 0; k < outputs; k++, gradient += 8 * (cols + 1)) {
    for (let j = 0, from = k * outputStride; j < cols; j++, from += featureStride) {
      const value = scale * unit * (precision === 4 ? f64(get<f32>(slopes, from)) : get<f64>(slopes, from));
      put<f64>(gradient, j, adds ? get<f64>(gradient, j) + value : value);
    }
    put<f64>(gradient, cols, (adds ? get<f64>(gradient, cols) : 0) + scale * get<f64>(offsets, k));
  }
}

/** The coefficients that give the same scores for features that are less by `shifts`. */
export function shift(to: usize, x: usize, shifts: usize, outputs: i32, cols: i32): void {
  for (let k = 0; k < outputs; k++, to += 8 * (cols + 1), x += 8 * (cols + 1)) {
    copy<f64>(to, x, cols + 1);
    add<f64>(to, cols, dot(shifts, x, cols));
  }
}

/** Makes the gradient by the shifted coefficients that by `x`, with the L2 penalty, whose value it gives. */
export function penalise(
  gradient: usize,
  x: usize,
  shifts: usize,
  l2: usize,
  outputs: i32,
  cols: i32,
  intercept: bool,
): f64 {
  let value: f64 = 0;
  for (let k = 0; k < outputs; k++, gradient += 8 * (cols + 1), x += 8 * (cols + 1)) {
    const byOffset = get<f64>(gradient, cols);
    if (!intercept) put<f64>(gradient, cols, 0);
    for (let j = 0; j < cols; j++) {
      const pull = get<f64>(l2, j) * get<f64>(x, j);
      value += pull * get<f64>(x, j);
      add<f64>(gradient, j, pull + byOffset * get<f64>(shifts, j));
    }
  }
  return value / 2;
}
