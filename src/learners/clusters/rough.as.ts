// Ranks a row's centres in float32, which halves the memory to fetch and the arithmetic. The margins that it writes are
// less the most that rounding can have added, so a positive first margin proves the answer. `errors` holds that bound
// for one distance, as a share of it and an amount beside that. Rows are padded with zeros to `rowBytes`.
import { addProduct, sumLanes } from "../../compute/kernels/simd.as";

/** Squares that overflow count as this, which is still a lower bound. */
const LARGEST: f32 = 1e37;

/** Whether distances are summed along the centres' rows. That pads fewer centres, but ends with sums across lanes. */
export function sumsByRow(cols: usize, clusters: usize): bool {
  return cols >= 64 || ((clusters + 3) & ~3) * (cols + 8) < ((clusters + 15) & ~15) * cols;
}

function addSquare(sum: v128, x: v128, point: v128): v128 {
  const difference = f32x4.sub(x, point);
  return addProduct<f32>(sum, difference, difference);
}

/** Floats from 0 up sort as their bits do, with NaN last. */
function capped(squares: v128): v128 {
  return i32x4.min_u(squares, f32x4.splat(LARGEST));
}

/** For two distances, how much farther than `near` they are at least. */
function provenMargins(far: v128, near: v128, errors: usize): v128 {
  const error = addProduct<f64>(v128.load64_splat(errors, 8), f64x2.add(far, near), v128.load64_splat(errors));
  return f64x2.sub(f64x2.sub(far, near), f64x2.add(error, v128.load64_splat(errors, 8)));
}

/** The squared distances to four centres that lie one after another. */
function fourSquares(row: usize, rowBytes: usize, centers: usize): v128 {
  let s0 = f32x4.splat(0);
  let s1 = s0;
  let s2 = s0;
  let s3 = s0;
  const later = centers + 2 * rowBytes;
  for (let j: usize = 0; j < rowBytes; j += 16) {
    const x = v128.load(row + j);
    s0 = inline.always(addSquare(s0, x, v128.load(centers + j)));
    s1 = inline.always(addSquare(s1, x, v128.load(centers + rowBytes + j)));
    s2 = inline.always(addSquare(s2, x, v128.load(later + j)));
    s3 = inline.always(addSquare(s3, x, v128.load(later + rowBytes + j)));
  }
  return inline.always(pairSums(inline.always(pairSums(s0, s1)), inline.always(pairSums(s2, s3))));
}

function pairSums(a: v128, b: v128): v128 {
  return f32x4.add(v128.shuffle<f32>(a, b, 0, 2, 4, 6), v128.shuffle<f32>(a, b, 1, 3, 5, 7));
}

/**
 * There are `width` centres, of which those that pad it are infinite. With `byRow` each has a row of `points`, and they
 * are a multiple of 4. Else each has a column, and they are a multiple of 16.
 */
export function roughlyRankAll(
  byRow: bool,
  row: usize,
  cols: usize,
  points: usize,
  width: usize,
  errors: usize,
  margins: usize,
  runnerUpAt: usize,
): usize {
  // A square carries its centre's number in its lowest bits, so each lane keeps its three least without a branch.
  const mask = i32x4.splat(-1 >>> clz<i32>(i32(width) - 1));
  let numbers = i32x4(0, 1, 2, 3);
  let least = i32x4.splat(-1);
  let second = least;
  let third = least;
  const rowBytes = ((cols + 3) & ~3) * 4;
  for (let first: usize = 0; first < width; first += byRow ? 4 : 16) {
    let s0 = byRow ? inline.always(fourSquares(row, rowBytes, points + first * rowBytes)) : f32x4.splat(0);
    let s1 = s0;
    let s2 = s0;
    let s3 = s0;
    for (let at = row, from = points + first * 4; !byRow && at < row + cols * 4; at += 4, from += width * 4) {
      const x = v128.load32_splat(at);
      s0 = inline.always(addSquare(s0, x, v128.load(from)));
      s1 = inline.always(addSquare(s1, x, v128.load(from, 16)));
      s2 = inline.always(addSquare(s2, x, v128.load(from, 32)));
      s3 = inline.always(addSquare(s3, x, v128.load(from, 48)));
    }
    for (let left = byRow ? 1 : 4; left > 0; left--, s0 = s1, s1 = s2, s2 = s3) {
      const square = v128.or(v128.andnot(inline.always(capped(s0)), mask), numbers);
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
  const far = f64x2.promote_low_f32x4(f32x4.sqrt(v128.shuffle<f32>(second, third, 0, 4, 1, 5)));
  v128.store(margins, inline.always(provenMargins(far, f64x2.promote_low_f32x4(f32x4.sqrt(least)), errors)));
  store<u32>(runnerUpAt, i32x4.extract_lane(v128.and(second, mask), 0));
  return i32x4.extract_lane(v128.and(least, mask), 0);
}

function partner(lanes: v128, merge: i32): v128 {
  return merge ? v128.shuffle<i32>(lanes, lanes, 1, 0, 3, 2) : v128.shuffle<i32>(lanes, lanes, 2, 3, 0, 1);
}

/** The same where only the runner-up can have come nearer. The second margin holds whichever wins. */
export function roughlyRankTwo(
  row: usize,
  rowBytes: usize,
  centers: usize,
  own: usize,
  errors: usize,
  margins: usize,
  runnerUpAt: usize,
): usize {
  const rival: usize = load<u32>(runnerUpAt);
  let ownSums = f32x4.splat(0);
  let rivalSums = ownSums;
  for (let j: usize = 0; j < rowBytes; j += 16) {
    const x = v128.load(row + j);
    ownSums = inline.always(addSquare(ownSums, x, v128.load(centers + own * rowBytes + j)));
    rivalSums = inline.always(addSquare(rivalSums, x, v128.load(centers + rival * rowBytes + j)));
  }
  const toOwn = f32x4.sqrt(inline.always(capped(f32x4.splat(sumLanes<f32>(ownSums)))));
  const toRival = f32x4.sqrt(inline.always(capped(f32x4.splat(sumLanes<f32>(rivalSums)))));
  const far = f64x2.promote_low_f32x4(f32x4.pmax(toOwn, toRival));
  const near = f64x2.promote_low_f32x4(f32x4.pmin(toOwn, toRival));
  v128.store64_lane(margins, inline.always(provenMargins(far, near, errors)), 0);
  if (f32x4.extract_lane(toOwn, 0) < f32x4.extract_lane(toRival, 0)) return own;
  store<u32>(runnerUpAt, own);
  return rival;
}

/** Fills the float32 copy of some rows. */
export function roundRows(x: usize, first: usize, end: usize, cols: usize, rough: usize, rowBytes: usize): void {
  for (let i = first; i < end; i++) {
    const from = x + i * cols * 8;
    const to = rough + i * rowBytes;
    let j: usize = 0;
    for (; j + 2 <= cols; j += 2) v128.store64_lane(to + j * 4, f32x4.demote_f64x2_zero(v128.load(from + j * 8)), 0);
    if (j < cols) store<f32>(to + j * 4, load<f64>(from + j * 8) as f32);
  }
}
