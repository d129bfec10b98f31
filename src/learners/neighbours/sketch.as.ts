// From rows to their sketches; sketch.ts describes the steps.
import { addProduct, sumLanes } from "../../compute/kernels/simd.as";

/** Copies the listed columns (i32) of float64 rows. The copy may start where the rows do. */
export function pickColumns(to: usize, from: usize, rows: usize, cols: usize, listed: usize, count: usize): void {
  for (let i: usize = 0; i < rows; i++, from += cols * 8) {
    for (let at = listed, end = listed + count * 4; at !== end; at += 4, to += 8)
      store<u64>(to, load<u64>(from + load<usize>(at) * 8));
  }
}

/** Four values, centred, scaled and cut to a box. */
function pullFour(row: usize, center: usize, scales: v128, least: v128, most: v128): v128 {
  const left = f32x4.demote_f64x2_zero(f64x2.mul(f64x2.sub(v128.load(row), v128.load(center)), scales));
  const right = f32x4.demote_f64x2_zero(f64x2.mul(f64x2.sub(v128.load(row, 16), v128.load(center, 16)), scales));
  return f32x4.pmin(f32x4.pmax(v128.shuffle<i64>(left, right, 0, 2), least), most);
}

/** Makes float64 rows float32 ones within the box, and with a `radius`, that ball. It may write 3 values too many. */
export function pullIn(
  to: usize,
  row: usize,
  rows: usize,
  cols: usize,
  center: usize,
  scale: f64,
  box: f32,
  radius: f64,
): void {
  const scales = f64x2.splat(scale);
  const most = f32x4.splat(box);
  const least = f32x4.neg(most);
  const last = ((cols - 1) & ~3) * 4;
  const isUsed = i32x4.lt_s(i32x4(0, 4, 8, 12), i32x4.splat(cols * 4 - last));
  for (let i: usize = 0; i < rows; i++, to += cols * 4, row += cols * 8) {
    let four = v128.and(inline.always(pullFour(row + 2 * last, center + 2 * last, scales, least, most)), isUsed);
    v128.store(to + last, four);
    let norms = f32x4.mul(four, four);
    for (let at: usize = 0; at !== last; at += 16) {
      four = inline.always(pullFour(row + 2 * at, center + 2 * at, scales, least, most));
      v128.store(to + at, four);
      norms = addProduct<f32>(norms, four, four);
    }
    if (radius > 0 && (sumLanes<f32>(norms) as f64) > radius * radius * (1 - 1e-7 * ((cols as f64) + 8)))
      shrink(to, to + cols * 4, radius);
  }
}

/** To the ball, by the length in float64. */
function shrink(row: usize, end: usize, radius: f64): void {
  let norm = 0.0;
  for (let at = row; at < end; at += 4) norm += (load<f32>(at) as f64) * load<f32>(at);
  const factor = min(1, radius / sqrt(norm));
  for (let at = row; at < end; at += 4) store<f32>(at, (load<f32>(at) * factor) as f32);
}

function writePoints(
  squared: bool,
  groups: usize,
  roundings: usize,
  values: usize,
  rows: usize,
  dimensions: usize,
): f64 {
  const pairs = (dimensions + 1) / 2;
  const last = ((dimensions - 1) & ~3) * 4;
  const isUsed = i32x4.lt_s(i32x4(0, 4, 8, 12), i32x4.splat(dimensions * 4 - last));
  // Adding this rounds to a whole number, which is then the difference of the bits.
  const rounder = f32x4.splat(12582912);
  const ones = i16x8.splat(1);
  let greatest = 0.0;
  for (let i: usize = 0; i < rows; i++, values += dimensions * 4) {
    const to = groups + (i / 8) * (pairs + 1) * 32 + (i % 8) * 4;
    let norms = i32x4.splat(0);
    let errors = norms;
    for (let at: usize = 0; at <= last; at += 16) {
      let exact = v128.load(values + at);
      if (at === last) exact = v128.and(exact, isUsed);
      const biased = f32x4.add(exact, rounder);
      const error = f32x4.sub(exact, f32x4.sub(biased, rounder));
      const whole = i32x4.sub(biased, rounder);
      const codes = i16x8.narrow_i32x4_s(whole, whole);
      // A pair too many lands on the norm, which is written later.
      store<i32>(to + at * 4, i32x4.extract_lane(codes, 0));
      store<i32>(to + at * 4, i32x4.extract_lane(codes, 1), 32);
      norms = i32x4.add(norms, i32x4.dot_i16x8_s(codes, squared ? codes : ones));
      errors = f32x4.add(errors, squared ? f32x4.mul(error, error) : f32x4.abs(error));
    }
    store<i32>(to + pairs * 32, i32x4.extract_lane(norms, 0) + i32x4.extract_lane(norms, 1));
    // The sum is itself rounded.
    const sum = (sumLanes<f32>(errors) as f64) * (1 + 1e-7 * (dimensions as f64));
    store<f64>(roundings + i * 8, squared ? sqrt(sum) : sum);
    greatest = max(greatest, load<f64>(roundings + i * 8));
  }
  return greatest;
}

/** Rounds float32 rows into groups, and writes how far that has moved each to `roundings`. Gives the greatest of those. */
export function writeCodes(
  groups: usize,
  roundings: usize,
  values: usize,
  rows: usize,
  dimensions: usize,
  squared: bool,
): f64 {
  if (squared) return inline.always(writePoints(true, groups, roundings, values, rows, dimensions));
  return inline.always(writePoints(false, groups, roundings, values, rows, dimensions));
}
