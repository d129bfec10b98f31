// A symmetric float64 matrix is kept as the 2 × 2 blocks of its lower triangle: for each pair of rows, its blocks up to
// the diagonal one, each row by row. Vectors are padded with zeros to an even length.
import { at } from "./arrays.as";
import { addProduct, sumLanes } from "./simd.as";

function cellOf(a: usize, i: usize, j: usize): usize {
  return a + (i >> 1) * ((i >> 1) + 1) * 16 + (j >> 1) * 32 + (i & 1) * 16 + (j & 1) * 8;
}

/**
 * Row i becomes the values of full row `order[i]` at the places that `order` lists, if that is one of the `count` from
 * `first` on, which `band` holds. Gives their largest magnitude.
 */
export function placeRows(a: usize, size: usize, order: usize, band: usize, first: usize, count: usize): f64 {
  let largest = 0.0;
  for (let i: usize = 0; i < size; i++) {
    const place = load<usize>(order + i * 4) - first;
    for (let j: usize = 0; j <= i && place < count; j++) {
      const value = load<f64>(band + (place * size + load<usize>(order + j * 4)) * 8);
      store<f64>(inline.always(cellOf(a, i, j)), value);
      if (j + 1 === i && i & 1) store<f64>(inline.always(cellOf(a, j, i)), value);
      if (abs(value) > largest) largest = abs(value);
    }
  }
  return largest;
}

export function divide(values: usize, count: usize, divisor: f64): void {
  for (const end = values + count * 8; values < end; values += 16)
    v128.store(values, f64x2.div(v128.load(values), f64x2.splat(divisor)));
}

function lessRankTwo(entries: v128, ownV: v128, q: v128, ownQ: v128, v: v128): v128 {
  return f64x2.sub(entries, addProduct<f64>(f64x2.mul(ownV, q), ownQ, v));
}

/** p = A·x over the first `size` rows and columns. With `updates`, A −= v·qᵀ + q·vᵀ comes first, in the same pass. */
function sweep(updates: bool, p: usize, a: usize, x: usize, size: usize, v: usize, q: usize): void {
  for (let i: usize = 0; i < size * 8; i += 16) {
    const upperX = v128.load64_splat(x + i);
    const lowerX = v128.load64_splat(x + i, 8);
    const upperV = v128.load64_splat(v + i);
    const lowerV = v128.load64_splat(v + i, 8);
    const upperQ = v128.load64_splat(q + i);
    const lowerQ = v128.load64_splat(q + i, 8);
    let upperSum = f64x2.splat(0);
    let lowerSum = upperSum;
    for (let j: usize = 0; j <= i; j += 16, a += 32) {
      let upper = v128.load(a);
      let lower = v128.load(a, 16);
      if (updates) {
        upper = inline.always(lessRankTwo(upper, upperV, v128.load(q + j), upperQ, v128.load(v + j)));
        lower = inline.always(lessRankTwo(lower, lowerV, v128.load(q + j), lowerQ, v128.load(v + j)));
        v128.store(a, upper);
        v128.store(a, lower, 16);
      }
      upperSum = addProduct<f64>(upperSum, upper, v128.load(x + j));
      lowerSum = addProduct<f64>(lowerSum, lower, v128.load(x + j));
      v128.store(p + j, addProduct<f64>(addProduct<f64>(v128.load(p + j), upper, upperX), lower, lowerX));
    }
    // No earlier row has added to these entries, so overwriting them counts the diagonal block once.
    store<f64>(p + i, sumLanes<f64>(upperSum));
    store<f64>(p + i, sumLanes<f64>(lowerSum), 8);
  }
}

export function multiply(p: usize, a: usize, x: usize, size: usize): void {
  inline.always(sweep(false, p, a, x, size, 0, 0));
}

/**
 * Householder's step for row i, from the last row down. It writes the diagonal entry, the one `beside` it, and the x of
 * the reflection I − x·xᵀ. The step before has left its own in `v`, and its update of A undone; `q` hands that on.
 */
function reduceRow(a: usize, i: usize, x: usize, v: usize, q: usize, p: usize, diagonal: usize, beside: usize): void {
  let squares = 0.0;
  for (let j: usize = 0; j <= i; j++) {
    const cell = inline.always(cellOf(a, i, j));
    const value = load<f64>(cell) - (at(v, i) * at(q, j) + at(q, i) * at(v, j));
    store<f64>(j < i ? x + j * 8 : diagonal + i * 8, value);
    if (j < i) squares += value * value;
  }
  if (i === 0) return;
  const last = at(x, i - 1);
  const norm = sqrt(squares);
  // Beside a largest entry of 1, a smaller row counts as 0, since its squares may have underflowed.
  const reflects = i > 1 && norm >= 1e-140;
  const joint = reflects ? (last > 0 ? -norm : norm) : last;
  store<f64>(beside + i * 8 - 8, joint);
  store<f64>(x + i * 8 - 8, last - joint);
  divide(x, i, reflects ? sqrt(norm * (norm + abs(last))) : f64.POSITIVE_INFINITY);
  inline.always(sweep(true, p, a, x, i, v, q));
  let overlap = 0.0;
  for (let j: usize = 0; j < i; j++) overlap += at(p, j) * at(x, j);
  for (let j: usize = 0; j < i; j++) store<f64>(q + j * 8, at(p, j) - (overlap / 2) * at(x, j));
}

/** All of Householder's steps. `reflections` has a row of i + 1 values for each i up to `size`, the last of zeros. */
export function reduceRows(
  a: usize,
  size: usize,
  reflections: usize,
  q: usize,
  p: usize,
  diagonal: usize,
  beside: usize,
): void {
  for (let i = size; i-- > 0; ) {
    const x = reflections + 4 * i * (i + 1);
    reduceRow(a, i, x, x + 8 * (i + 1), q, p, diagonal, beside);
  }
}
