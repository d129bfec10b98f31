// Rows of int16 features, and their products with float32 vectors. A row is padded to a multiple of eight. Of each eight
// features, the first four are the low halves of a vector's lanes, and the others the high halves. Both are read as the
// top of an int32, so they count 65,536 times. Heights are even.
import { addProduct, sumLanes } from "../../compute/kernels/simd.as";
import { scaledValue } from "../../compute/kernels/sparse-rows.as";
import { scaledPair } from "./scaled-rows.as";

/** Added to a small number, this leaves the nearest whole one in its low bits. */
const ROUNDER: f64 = 6755399441055744;

function roundedFour(source: usize, center: usize, factor: usize, at: usize): v128 {
  const left = f64x2.add(inline.always(scaledPair(source, center, factor, at)), f64x2.splat(ROUNDER));
  const right = f64x2.add(inline.always(scaledPair(source, center, factor, at + 16)), f64x2.splat(ROUNDER));
  return v128.shuffle<i32>(left, right, 0, 2, 4, 6);
}

/** As `packRows`, for scaled values that fit an int16. */
export function packRounded(
  to: usize,
  stride: i32,
  height: i32,
  source: usize,
  rows: i32,
  cols: i32,
  center: usize,
  factor: usize,
): void {
  const lowHalves = i32x4.splat(0xffff);
  for (let i = 0; i < height; i++, to += 2 * stride) {
    let j = 0;
    for (; j + 8 <= cols; j += 8) {
      const first = inline.always(roundedFour(source, center, factor, 8 * j));
      const second = inline.always(roundedFour(source, center, factor, 8 * j + 32));
      v128.store(to + 2 * j, v128.or(v128.and(first, lowHalves), i32x4.shl(second, 16)));
    }
    for (let k = 0; k < 8 && j < cols; k++) {
      const value = j + k < cols ? scaledValue(source, j + k, center, factor) : 0;
      store<i16>(to + 2 * j + 4 * (k & 3) + 2 * (k >> 2), i16(reinterpret<i64>(value + ROUNDER)));
    }
    if (i + 1 < rows) source += 8 * cols;
  }
}

function firstFour(eight: v128): v128 {
  return f32x4.convert_i32x4_s(i32x4.shl(eight, 16));
}

function lastFour(eight: v128, highHalves: v128): v128 {
  return f32x4.convert_i32x4_s(v128.and(eight, highHalves));
}

/**
 * scores += X·slopes, a row at a time, since memory is fastest in one stream. `mask` is 0xffff0000: as a constant, the
 * engine would build it anew at each use.
 */
export function addRoundedDots(scores: usize, slopes: usize, x: usize, height: usize, stride: usize, mask: i32): void {
  const highHalves = i32x4.splat(mask);
  for (const last = scores + 4 * height; scores < last; scores += 4) {
    let sum = f32x4.splat(0);
    for (let from = slopes, end = x + 2 * stride; x < end; x += 16, from += 32) {
      const eight = v128.load(x);
      const first = f32x4.mul(firstFour(eight), v128.load(from));
      sum = f32x4.add(sum, addProduct<f32>(first, lastFour(eight, highHalves), v128.load(from, 16)));
    }
    store<f32>(scores, load<f32>(scores) + sumLanes<f32>(sum));
  }
}

/** gradient += Xᵀ·pulls. */
export function addRoundedRows(gradient: usize, pulls: usize, x: usize, height: usize, stride: usize, mask: i32): void {
  const highHalves = i32x4.splat(mask);
  const next = 2 * stride;
  for (const last = pulls + 4 * height; pulls < last; pulls += 8, x += next) {
    const upperPull = v128.load32_splat(pulls);
    const lowerPull = v128.load32_splat(pulls, 4);
    for (let to = gradient, end = x + next; x < end; x += 16, to += 32) {
      const upper = v128.load(x);
      const lower = v128.load(x + next);
      const first = addProduct<f32>(v128.load(to), firstFour(upper), upperPull);
      const second = addProduct<f32>(v128.load(to, 16), lastFour(upper, highHalves), upperPull);
      v128.store(to, addProduct<f32>(first, firstFour(lower), lowerPull));
      v128.store(to, addProduct<f32>(second, lastFour(lower, highHalves), lowerPull), 16);
    }
  }
}
