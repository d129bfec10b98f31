// The QL steps of linalg/eigen.ts, and the way back to the vectors. A strip is eight vectors side by side, as columns.
import { addProduct } from "./simd.as";

/** Beside a largest entry of 1, smaller numbers count as 0, so that their squares cannot underflow. */
const NEGLIGIBLE = 1e-140;
const STRIP_ROW: usize = 64;
/** An eigenvalue takes two or three. The limit only ends the loop on a matrix that is not finite. */
const MOST_SWEEPS = 60;

function joins(d: usize, e: usize): bool {
  return abs(load<f64>(e)) > NEGLIGIBLE + f64.EPSILON * sqrt(abs(load<f64>(d) * load<f64>(d, 8)));
}

/**
 * One QL step with Wilkinson's shift, on the rows from `low` on that are joined. It logs each rotation's cosine and sine,
 * then the first row and the number of rotations, and gives the log's new end: the old one if row `low` is done.
 */
function chaseBulge(d: usize, e: usize, low: usize, size: usize, log: usize): usize {
  const first = low * 8;
  let last = first;
  while (last < size * 8 - 8 && inline.always(joins(d + last, e + last))) last += 8;
  if (last === first) return log;
  const half = (load<f64>(d + first, 8) - load<f64>(d + first)) / (2 * load<f64>(e + first));
  const shift = load<f64>(d + first) - load<f64>(e + first) / (half + copysign(sqrt(half * half + 1), half));
  let below = load<f64>(d + last);
  let along = below - shift;
  let joint = load<f64>(e + last - 8);
  let bulge = joint;
  for (let i = last; i > first; i -= 8, log += 16) {
    const length = sqrt(along * along + bulge * bulge);
    const c = length > 0 ? along / length : 1;
    const s = length > 0 ? bulge / length : 0;
    const own = load<f64>(d + i - 8);
    const cross = (own - below) * s + 2 * c * joint;
    store<f64>(e + i, length);
    store<f64>(d + i, below + s * cross);
    below = own - s * cross;
    along = c * cross - joint;
    bulge = s * load<f64>(e + i - 16);
    joint = c * load<f64>(e + i - 16);
    store<f64>(log, c);
    store<f64>(log, s, 8);
  }
  store<f64>(d + first, below);
  store<f64>(e + first, along);
  store<f64>(e + last, 0);
  store<usize>(log, low);
  store<usize>(log, (last - first) / 8, 4);
  return log + 16;
}

/**
 * Steps on until all rows are done, or the log might pass `limit`, and gives whether they are. `state` holds the log's end,
 * the current row, and its steps so far.
 */
export function chaseAll(d: usize, e: usize, size: usize, state: usize, limit: usize): bool {
  for (let low = load<usize>(state, 4); low < size; store<usize>(state, ++low, 4), store<i32>(state, 0, 8)) {
    for (; load<i32>(state, 8) < MOST_SWEEPS; store<i32>(state, load<i32>(state, 8) + 1, 8)) {
      const log = load<usize>(state);
      if (log + 16 * size > limit) return false;
      store<usize>(state, chaseBulge(d, e, low, size, log));
      if (load<usize>(state) === log) break;
    }
  }
  return true;
}

/** Writes the indices of the values in order, rising for a `sign` of 1 and falling for −1. Equal ones keep their order. */
export function rank(order: usize, values: usize, size: usize, sign: f64): void {
  for (let i: usize = 0; i < size; i++) {
    const own = sign * load<f64>(values + i * 8);
    let to = order + i * 4;
    for (; to > order && sign * load<f64>(values + load<usize>(to - 4) * 8) > own; to -= 4)
      store<usize>(to, load<usize>(to - 4));
    store<usize>(to, i);
  }
}

/** Stores the upper row's new part, and gives the lower row's. */
function turn(z: usize, upper: v128, c: v128, s: v128): v128 {
  const lower = v128.load(z, STRIP_ROW);
  v128.store(z, addProduct<f64>(f64x2.mul(c, upper), s, lower));
  return f64x2.sub(f64x2.mul(c, lower), f64x2.mul(s, upper));
}

function storeRow(z: usize, r0: v128, r1: v128, r2: v128, r3: v128): void {
  v128.store(z, r0);
  v128.store(z, r1, 16);
  v128.store(z, r2, 32);
  v128.store(z, r3, 48);
}

/** Applies the logged rotations to a strip, backwards from `log` to `start`. */
export function rotate(strip: usize, start: usize, log: usize): void {
  while (log > start) {
    log -= 16;
    let z = strip + load<usize>(log) * STRIP_ROW;
    let r0 = v128.load(z);
    let r1 = v128.load(z, 16);
    let r2 = v128.load(z, 32);
    let r3 = v128.load(z, 48);
    for (const end = z + load<usize>(log, 4) * STRIP_ROW; z !== end; z += STRIP_ROW) {
      log -= 16;
      const c = v128.load64_splat(log);
      const s = v128.load64_splat(log, 8);
      r0 = inline.always(turn(z, r0, c, s));
      r1 = inline.always(turn(z + 16, r1, c, s));
      r2 = inline.always(turn(z + 32, r2, c, s));
      r3 = inline.always(turn(z + 48, r3, c, s));
    }
    inline.always(storeRow(z, r0, r1, r2, r3));
  }
}

/** Applies I − x·xᵀ for the x of rows 2, 3, … in turn. They follow each other, and row i's has room for i + 1 values. */
export function reflect(strip: usize, x: usize, size: usize): void {
  for (let i: usize = 2; i < size; x += i * 8 + 8, i++) {
    let s0 = f64x2.splat(0);
    let s1 = s0;
    let s2 = s0;
    let s3 = s0;
    const end = strip + i * STRIP_ROW;
    for (let z = strip, from = x; z !== end; z += STRIP_ROW, from += 8) {
      const own = v128.load64_splat(from);
      s0 = f64x2.sub(s0, f64x2.mul(own, v128.load(z)));
      s1 = f64x2.sub(s1, f64x2.mul(own, v128.load(z, 16)));
      s2 = f64x2.sub(s2, f64x2.mul(own, v128.load(z, 32)));
      s3 = f64x2.sub(s3, f64x2.mul(own, v128.load(z, 48)));
    }
    for (let z = strip, from = x; z !== end; z += STRIP_ROW, from += 8) {
      const own = v128.load64_splat(from);
      v128.store(z, addProduct<f64>(v128.load(z), own, s0));
      v128.store(z, addProduct<f64>(v128.load(z, 16), own, s1), 16);
      v128.store(z, addProduct<f64>(v128.load(z, 32), own, s2), 32);
      v128.store(z, addProduct<f64>(v128.load(z, 48), own, s3), 48);
    }
  }
}

/** Writes a strip's first `count` vectors as rows, with entry i at the place that `order` gives. */
export function writeVectors(to: usize, strip: usize, count: usize, size: usize, order: usize): void {
  for (let k: usize = 0; k < count; k++, to += size * 8, strip += 8) {
    for (let i: usize = 0; i < size; i++)
      store<f64>(to + load<usize>(order + i * 4) * 8, load<f64>(strip + i * STRIP_ROW));
  }
}
