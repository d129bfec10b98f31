// Ranks a row's centres from their int16 forms (rounding.as.ts), with a quarter of the memory to fetch and a sixth of
// the arithmetic. The margins that it writes are less the most that rounding can have added, so a positive first margin
// proves the answer. `scale` holds the unit, and that most in steps. `squares` holds the centres' squared lengths.
import { addDot, fourDots, fourSums, isInner, roundedBytes, squareOf, squaresFrom } from "./rounding.as";

/** Whether products are summed along the centres' rows. That pads fewer centres, but ends with sums across lanes. */
export function sumsByRow(cols: usize, clusters: usize): bool {
  return cols >= 128 || ((clusters + 3) & ~3) * (((cols + 7) & ~7) + 8) < ((clusters + 15) & ~15) * cols;
}

/** From the first two lanes' squared distances, how much farther than `near` they are at least. */
function provenMargins(far: v128, near: v128, scale: usize): v128 {
  const steps = f64x2.sub(f64x2.sqrt(f64x2.convert_low_i32x4_u(far)), f64x2.sqrt(f64x2.convert_low_i32x4_u(near)));
  return f64x2.mul(f64x2.sub(steps, v128.load64_splat(scale, 8)), v128.load64_splat(scale));
}

/**
 * There are `width` centres. With `byRow` each has a row of `points`, and they are a multiple of 4. Else they are a
 * multiple of 16, and each row of `points` has two columns of every centre.
 */
export function roughlyRankAll(
  byRow: bool,
  row: usize,
  cols: usize,
  points: usize,
  squares: usize,
  width: usize,
  scale: usize,
  margins: usize,
  runnerUpAt: usize,
): usize {
  // A square carries its centre's number in its lowest bits, so each lane keeps its three least without a branch.
  const mask = i32x4.splat(-1 >>> clz<i32>(i32(width) - 1));
  let numbers = i32x4(0, 1, 2, 3);
  let least = i32x4.splat(-1);
  let second = least;
  let third = least;
  const bytes = roundedBytes(cols);
  const rowSquare = inline.always(squareOf(row, bytes));
  for (let first: usize = 0, next = squares; first < width; first += byRow ? 4 : 16) {
    let s0 = byRow ? inline.always(fourDots(row, bytes, points + first * bytes)) : i32x4.splat(0);
    let s1 = s0;
    let s2 = s0;
    let s3 = s0;
    for (let at = row, from = points + first * 4; !byRow && at < row + cols * 2; at += 4, from += width * 4) {
      const x = v128.load32_splat(at);
      s0 = addDot(s0, x, v128.load(from));
      s1 = addDot(s1, x, v128.load(from, 16));
      s2 = addDot(s2, x, v128.load(from, 32));
      s3 = addDot(s3, x, v128.load(from, 48));
    }
    for (let left = byRow ? 1 : 4; left > 0; left--, next += 16, s0 = s1, s1 = s2, s2 = s3) {
      const square = v128.or(v128.andnot(inline.always(squaresFrom(s0, rowSquare, v128.load(next))), mask), numbers);
      numbers = i32x4.add(numbers, i32x4.splat(4));
      third = i32x4.min_u(third, i32x4.max_u(second, square));
      second = i32x4.min_u(second, i32x4.max_u(least, square));
      least = i32x4.min_u(least, square);
    }
  }
  // Two merges bring every lane together with every other.
  for (let merge = 0; merge < 2; merge++) {
    const least2 = inline.always(partner(least, merge));
    const second2 = inline.always(partner(second, merge));
    const crossed = i32x4.min_u(i32x4.max_u(second, least2), i32x4.max_u(least, second2));
    third = i32x4.min_u(i32x4.min_u(third, inline.always(partner(third, merge))), crossed);
    second = i32x4.min_u(i32x4.min_u(second, second2), i32x4.max_u(least, least2));
    least = i32x4.min_u(least, least2);
  }
  const nearest = i32x4.extract_lane(v128.and(least, mask), 0);
  const far = v128.andnot(v128.shuffle<i32>(second, third, 0, 4, 1, 5), mask);
  v128.store(margins, inline.always(provenMargins(far, v128.or(least, mask), scale)));
  if (!areInner(i32x4.extract_lane(rowSquare, 0), squares, nearest)) v128.store(margins, f64x2.splat(0));
  store<u32>(runnerUpAt, i32x4.extract_lane(v128.and(second, mask), 0));
  return nearest;
}

function areInner(rowSquare: u32, squares: usize, center: usize): bool {
  return isInner(max<u32>(rowSquare, load<u32>(squares + center * 4)));
}

function partner(lanes: v128, merge: i32): v128 {
  return merge ? v128.shuffle<i32>(lanes, lanes, 1, 0, 3, 2) : v128.shuffle<i32>(lanes, lanes, 2, 3, 0, 1);
}

/** The same where only the runner-up can have come nearer. The second margin holds whichever wins. */
export function roughlyRankTwo(
  row: usize,
  bytes: usize,
  centers: usize,
  squares: usize,
  own: usize,
  scale: usize,
  margins: usize,
  runnerUpAt: usize,
): usize {
  const rival: usize = load<u32>(runnerUpAt);
  let ownSums = i32x4.splat(0);
  let rivalSums = ownSums;
  let rowSums = ownSums;
  for (let j: usize = 0; j < bytes; j += 16) {
    const x = v128.load(row + j);
    ownSums = addDot(ownSums, x, v128.load(centers + own * bytes + j));
    rivalSums = addDot(rivalSums, x, v128.load(centers + rival * bytes + j));
    rowSums = addDot(rowSums, x, x);
  }
  const sums = inline.always(fourSums(ownSums, rivalSums, rowSums, rowSums));
  const lengths = v128.load32_lane(squares + rival * 4, v128.load32_zero(squares + own * 4), 1);
  const both = inline.always(squaresFrom(sums, v128.shuffle<i32>(sums, sums, 2, 2, 2, 2), lengths));
  const swapped = inline.always(partner(both, 1));
  const proven = inline.always(provenMargins(i32x4.max_u(both, swapped), i32x4.min_u(both, swapped), scale));
  v128.store64_lane(margins, proven, 0);
  const nearest = select<usize>(own, rival, u32(i32x4.extract_lane(both, 0)) < u32(i32x4.extract_lane(both, 1)));
  if (!areInner(i32x4.extract_lane(sums, 2), squares, nearest)) store<f64>(margins, 0);
  store<u32>(runnerUpAt, own ^ rival ^ nearest);
  return nearest;
}
