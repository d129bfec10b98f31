// What training asks of row-major float64 rows. Arrays with a value per column are padded to an even length.
import { addProduct, sumLanes } from "../../compute/kernels/simd.as";

/** Each column's mean, and its usual value by Boyer and Moore's majority vote. */
export function summarise(means: usize, usual: usize, data: usize, rows: usize, cols: usize): void {
  const share = f64x2.splat(1 / (rows as f64));
  for (let j: usize = 0; j < cols * 8; j += 16) {
    let mean = f64x2.splat(0);
    let leader = mean;
    let lead = i64x2.splat(0);
    for (let i: usize = 0, at = data + j; i < rows; i++, at += cols * 8) {
      const value = v128.load(at);
      mean = addProduct<f64>(mean, value, share);
      leader = v128.bitselect(value, leader, i64x2.eq(lead, i64x2.splat(0)));
      lead = i64x2.sub(lead, v128.or(f64x2.eq(value, leader), i64x2.splat(1)));
    }
    v128.store(means + j, mean);
    v128.store(usual + j, leader);
  }
}

/** How far each row is from the centre: in a straight line, or else in its farthest column. */
export function measureExtents(to: usize, data: usize, rows: usize, cols: usize, center: usize, squared: bool): void {
  for (let i: usize = 0; i < rows; i++, data += cols * 8) {
    let extent = f64x2.splat(0);
    for (let j: usize = 0; j < cols; j += 2) {
      let offset = f64x2.abs(f64x2.sub(v128.load(data + j * 8), v128.load(center + j * 8)));
      if (j + 1 === cols) offset = f64x2.replace_lane(offset, 1, 0);
      extent = squared ? addProduct<f64>(extent, offset, offset) : f64x2.pmax(extent, offset);
    }
    const farthest = max(f64x2.extract_lane(extent, 0), f64x2.extract_lane(extent, 1));
    store<f64>(to + i * 8, squared ? sqrt(sumLanes<f64>(extent)) : farthest);
  }
}

/**
 * Over how many directions the rows spread, by the participation ratio (Σλ)² / Σλ² of their covariance's eigenvalues.
 * Σλ² is the mean squared product of two independent rows, for which each row meets one from the other half.
 */
export function countDirections(data: usize, rows: usize, cols: usize, center: usize): f64 {
  let squares = 0.0;
  let products = 0.0;
  const half = (rows / 2) * cols * 8;
  for (const end = data + half; data < end; data += cols * 8) {
    let product = 0.0;
    for (let j: usize = 0; j < cols * 8; j += 8) {
      const offset = load<f64>(data + j) - load<f64>(center + j);
      squares += offset * offset;
      product += offset * (load<f64>(data + half + j) - load<f64>(center + j));
    }
    products += product * product;
  }
  return (squares * squares) / (products * ((rows / 2) as f64));
}

/** Columns that are left out hold at most this share of the variance. */
const FAINT = 0.03;

/**
 * Lists as i32 the columns that are not faint, and counts them. `sorted` are their deviations in order. The greatest
 * tenth counts as no greater than the others, since near rows agree in a few dominant columns.
 */
export function listVarying(to: usize, deviations: usize, sorted: usize, cols: usize): usize {
  const cap = load<f64>(sorted + ((cols * 9) / 10) * 8);
  let total = 0.0;
  for (let j: usize = 0; j < cols; j++) total += square(min(cap, load<f64>(sorted + j * 8)));
  let bar = 0.0;
  for (let j: usize = 0, sum = 0.0; j < cols && sum <= FAINT * total; j++) {
    bar = load<f64>(sorted + j * 8);
    sum += square(bar);
  }
  let count: usize = 0;
  for (let j: usize = 0; j < cols; j++) if (load<f64>(deviations + j * 8) >= bar) store<usize>(to + count++ * 4, j);
  return count;
}

function square(value: f64): f64 {
  return value * value;
}

/** A bit for each of four values that has the same bits in both rows. */
function sameFour(a: usize, b: usize): u32 {
  const early = i64x2.eq(v128.load(a), v128.load(b));
  return i32x4.bitmask(i16x8.narrow_i32x4_s(early, i64x2.eq(v128.load(a, 16), v128.load(b, 16))));
}

/** Lists the cells that are not their column's usual value, and counts them. A row's end counts on from `first`. */
export function listUnusual(
  values: usize,
  columns: usize,
  ends: usize,
  first: usize,
  data: usize,
  rows: usize,
  cols: usize,
  usual: usize,
): usize {
  let count: usize = 0;
  for (let i: usize = 0; i < rows; i++, data += cols * 8) {
    for (let start: usize = 0; start < cols; start += 64) {
      const length = min<usize>(64, cols - start);
      let same: u64 = 0;
      for (let j: usize = 0; j < length; j += 4)
        same |= (inline.always(sameFour(data + (start + j) * 8, usual + (start + j) * 8)) as u64) << j;
      for (let others = ~same & (u64.MAX_VALUE >> (64 - length)); others !== 0; others &= others - 1, count++) {
        const j = start + (ctz(others) as usize);
        store<u64>(values + count * 8, load<u64>(data + j * 8));
        store<u16>(columns + count * 2, j as u16);
      }
    }
    store<usize>(ends + i * 4, first + count);
  }
  return count;
}

/**
 * Writes each value's place in a palette of `size` values, to which it adds new ones. Gives the palette's new size, or
 * 257 if 256 do not suffice. `slots` is a hash table of 4,096 u16, each 0 or a place + 1.
 */
export function encode(codes: usize, values: usize, count: usize, palette: usize, size: usize, slots: usize): usize {
  for (let i: usize = 0; i < count; i++) {
    const bits = load<u64>(values + i * 8);
    let slot = ((((bits >> 32) ^ bits) as u32) * 0x9e3779b1) >>> 20;
    let place: usize = load<u16>(slots + slot * 2);
    while (place !== 0 && load<u64>(palette + place * 8 - 8) !== bits) {
      slot = (slot + 1) & 4095;
      place = load<u16>(slots + slot * 2);
    }
    if (place === 0) {
      if (size === 256) return 257;
      store<u64>(palette + size * 8, bits);
      place = ++size;
      store<u16>(slots + slot * 2, place as u16);
    }
    store<u8>(codes + i, (place - 1) as u8);
  }
  return size;
}
