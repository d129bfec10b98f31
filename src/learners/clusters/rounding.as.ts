// Rows and centres as int16, in steps of one `unit`, padded with zeros to whole vectors. A point beyond the radius is
// pulled in to it. That never lengthens a distance, so each stays a lower bound, and one between inner points is right.
import { addProduct, sumLanes } from "../../compute/kernels/simd.as";

/** In steps. Any squared distance is then below `PADDING`, which with a row's own square still fits in 32 bits. */
const RADIUS: f64 = 26000;

/** The square of a centre that only pads the others. */
export const PADDING: u32 = 3_500_000_000;

/** Rounding moves a point by up to half the root of its columns, which must not take a pulled one for an inner one. */
export const MOST_COLUMNS = 250_000;

export function isInner(square: u32): bool {
  return square < 25_700 * 25_700;
}

/** Few rows lie beyond three times the root mean square of all rows' lengths. */
export function unitFor(meanSquare: f64): f64 {
  return (3 * sqrt(meanSquare)) / RADIUS;
}

export function roundedBytes(cols: usize): usize {
  return ((cols + 7) & ~7) * 2;
}

/** Two values in steps. The box keeps their squares finite. */
function inSteps(from: usize, left: usize, perUnit: v128): v128 {
  const steps = f64x2.mul(left > 1 ? v128.load(from) : v128.load64_zero(from), perUnit);
  return f64x2.pmax(f64x2.pmin(steps, f64x2.splat(RADIUS)), f64x2.splat(-RADIUS));
}

export function roundPoint(to: usize, from: usize, cols: usize, unit: f64): void {
  const perUnit = f64x2.splat(1 / unit);
  // Adding this leaves the nearest whole number in the lowest bits.
  const rounder = f64x2.splat(6755399441055744.0);
  for (let pull: f64 = 1; ; ) {
    const pulls = f64x2.splat(pull);
    let squares = f64x2.splat(0);
    for (let j: usize = 0; j < cols; j += 2) {
      const steps = inline.always(inSteps(from + j * 8, cols - j, perUnit));
      squares = addProduct<f64>(squares, steps, steps);
      const whole = addProduct<f64>(rounder, steps, pulls);
      v128.store32_lane(to + j * 2, v128.shuffle<i16>(whole, whole, 0, 4, 0, 0, 0, 0, 0, 0), 0);
    }
    const square = sumLanes<f64>(squares);
    if (pull !== 1 || !(square > (RADIUS + 1) * (RADIUS + 1))) return;
    pull = RADIUS / sqrt(square);
  }
}

export function addDot(sums: v128, a: v128, b: v128): v128 {
  return i32x4.add(sums, i32x4.dot_i16x8_s(a, b));
}

function pairSums(a: v128, b: v128): v128 {
  return i32x4.add(v128.shuffle<i32>(a, b, 0, 2, 4, 6), v128.shuffle<i32>(a, b, 1, 3, 5, 7));
}

/** The sum of each one's lanes. */
export function fourSums(a: v128, b: v128, c: v128, d: v128): v128 {
  return inline.always(pairSums(inline.always(pairSums(a, b)), inline.always(pairSums(c, d))));
}

/** A point's squared length, in every lane. */
export function squareOf(point: usize, bytes: usize): v128 {
  let sums = i32x4.splat(0);
  for (let j: usize = 0; j < bytes; j += 16) sums = addDot(sums, v128.load(point + j), v128.load(point + j));
  sums = i32x4.add(sums, v128.shuffle<i32>(sums, sums, 2, 3, 0, 1));
  return i32x4.add(sums, v128.shuffle<i32>(sums, sums, 1, 0, 3, 2));
}

/** A row's products with four points that lie one after another. */
export function fourDots(row: usize, bytes: usize, points: usize): v128 {
  let s0 = i32x4.splat(0);
  let s1 = s0;
  let s2 = s0;
  let s3 = s0;
  const later = points + 2 * bytes;
  for (let j: usize = 0; j < bytes; j += 16) {
    const x = v128.load(row + j);
    s0 = addDot(s0, x, v128.load(points + j));
    s1 = addDot(s1, x, v128.load(points + bytes + j));
    s2 = addDot(s2, x, v128.load(later + j));
    s3 = addDot(s3, x, v128.load(later + bytes + j));
  }
  return inline.always(fourSums(s0, s1, s2, s3));
}

/** Squared distances, unsigned. Whole numbers lose nothing in this form. */
export function squaresFrom(dots: v128, rowSquare: v128, pointSquares: v128): v128 {
  return i32x4.sub(i32x4.add(rowSquare, pointSquares), i32x4.add(dots, dots));
}
