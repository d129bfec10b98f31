// Scores rows by the table of layout.ts, to the bits of plain-scores.ts.
// `setModel` comes first, and each thread has its own globals.
import { addProduct, sumLanes } from "../../compute/kernels/simd.as";
import { BERNOULLI, CATEGORICAL, GAUSSIAN, MULTINOMIAL } from "./distributions.as";

export { softmax } from "./softmax.as";

let cols: usize = 0;
let classes: usize = 0;
/** The bytes of an array with a value per column, which is padded to a multiple of 4. */
let next: usize = 0;
/** Four such arrays: the centre, the factor, the distribution, and where the column's rows begin in the table. */
let columns: usize = 0;
let offsets: usize = 0;
let table: usize = 0;
/** Two arrays: the least and greatest finite value that adds no row of the table. */
let quiet: usize = 0;
/** Two arrays' worth: a row's scaled values, and later a number and an address in the table for each row that it adds. */
let terms: usize = 0;
/** For each class two arrays: the means, and 1 / (2 × variance), which is 0 for other distributions. Or 0 if none has any. */
let gaussians: usize = 0;
let largest = 0.0;
let onlyCounts = false;
/** Then only gaps add rows of the table. */
let onlyGaussians = false;
let metInfinity = false;

/** `model` is the four arrays, the offsets and the table. `space` has zeros for 4 + 2 × classes arrays. */
export function setModel(model: usize, width: usize, outputs: usize, space: usize, largestValue: f64): void {
  cols = width;
  classes = outputs;
  next = ((width + 3) & ~3) * 8;
  columns = model;
  offsets = model + 4 * next;
  table = offsets + classes * 8;
  quiet = space;
  terms = space + 2 * next;
  gaussians = 0;
  largest = largestValue;
  onlyCounts = true;
  onlyGaussians = true;
  metInfinity = false;
  for (let j: usize = 0; j < next; j += 8) {
    const distribution = load<f64>(columns + 2 * next + j);
    const least = distribution === MULTINOMIAL ? 0 : distribution === CATEGORICAL ? Infinity : -f64.MAX_VALUE;
    if (j < width * 8 && distribution !== MULTINOMIAL) onlyCounts = false;
    if (distribution > GAUSSIAN) onlyGaussians = false;
    store<f64>(quiet + j, least);
    store<f64>(quiet + next + j, distribution === BERNOULLI ? load<f64>(columns + j) : -least);
    if (distribution !== GAUSSIAN) continue;
    gaussians = space + 4 * next;
    const means = rowsOf(j) + classes * 8;
    for (let k: usize = 0; k < classes; k++) {
      store<f64>(gaussians + 2 * k * next + j, load<f64>(means + k * 8));
      store<f64>(gaussians + (2 * k + 1) * next + j, load<f64>(means + (classes + k) * 8));
    }
  }
}

function rowsOf(column: usize): usize {
  return table + (load<f64>(columns + 3 * next + column) as i32) * 8;
}

/** A NaN stays one. */
function bounded(values: v128): v128 {
  return f64x2.pmin(f64x2.pmax(values, f64x2.splat(-largest)), f64x2.splat(largest));
}

/** A NaN adds nothing. */
function addSquare(sum: v128, scaled: usize, mean: usize, step: usize): v128 {
  const distance = f64x2.sub(v128.load(scaled), v128.load(mean));
  return f64x2.add(sum, f64x2.pmax(f64x2.splat(0), f64x2.mul(f64x2.mul(distance, distance), v128.load(mean + step))));
}

export function subtractSquares(scores: usize, row: usize, rows: usize): void {
  const step = next;
  const scaled = terms;
  const end = gaussians + 2 * classes * step;
  for (const last = row + rows * cols * 8; row < last; row += cols * 8) {
    for (let j: usize = 0, center = columns; j < step; j += 16, center += 16) {
      const centred = f64x2.sub(v128.load(row + j), v128.load(center));
      v128.store(scaled + j, inline.always(bounded(f64x2.mul(centred, v128.load(center + step)))));
    }
    for (let means = gaussians; means !== end; means += 2 * step, scores += 8) {
      let left = f64x2.splat(0);
      let right = left;
      for (let j: usize = 0; j < step; j += 32) {
        left = inline.always(addSquare(left, scaled + j, means + j, step));
        right = inline.always(addSquare(right, scaled + j + 16, means + j + 16, step));
      }
      store<f64>(scores, load<f64>(scores) - sumLanes<f64>(f64x2.add(left, right)));
    }
  }
}

function isQuiet(counts: bool, values: usize, least: usize, step: usize): v128 {
  if (counts) return f64x2.eq(v128.load(values), f64x2.splat(0));
  return v128.and(f64x2.ge(v128.load(values), v128.load(least)), f64x2.le(v128.load(values), v128.load(least + step)));
}

function areQuiet(counts: bool, values: usize, least: usize, step: usize): v128 {
  const left = inline.always(isQuiet(counts, values, least, step));
  return v128.shuffle<f32>(left, inline.always(isQuiet(counts, values + 16, least + 16, step)), 0, 2, 4, 6);
}

/** A bit for each of the columns from `first` up to `end`, which is set if its value adds no row. */
function markQuiet(counts: bool, row: usize, first: usize, end: usize): u64 {
  const step = next;
  const least = quiet;
  let marks: u64 = 0;
  let j = end;
  while (j >= first + 128) {
    j -= 128;
    const a = inline.always(areQuiet(counts, row + j, least + j, step));
    const b = inline.always(areQuiet(counts, row + j + 32, least + j + 32, step));
    const c = inline.always(areQuiet(counts, row + j + 64, least + j + 64, step));
    const d = inline.always(areQuiet(counts, row + j + 96, least + j + 96, step));
    const bytes = i8x16.narrow_i16x8_s(i16x8.narrow_i32x4_s(a, b), i16x8.narrow_i32x4_s(c, d));
    marks = (marks << 16) | (i8x16.bitmask(bytes) as u64);
  }
  while (j > first) {
    j -= 32;
    marks = (marks << 4) | (i32x4.bitmask(inline.always(areQuiet(counts, row + j, least + j, step))) as u64);
  }
  return marks;
}

/** Most cells add nothing, and no branch could guess which, so they are tested 64 at a time. Gives the list's end. */
function listTerms(counts: bool, row: usize): usize {
  const step = next;
  const tableRow = classes * 8;
  const distributions = columns + 2 * step;
  const most = largest;
  const rows = table + tableRow;
  let end = terms;
  for (let first: usize = 0; first < step; first += 512) {
    const silent = inline.always(markQuiet(counts, row, first, min(first + 512, step)));
    const count = min<usize>(64, cols - first / 8);
    for (let loud = ~silent & (u64.MAX_VALUE >> ((64 - count) as u64)); loud !== 0; loud &= loud - 1, end += 16) {
      const j = first + (ctz(loud) as usize) * 8;
      let times = load<f64>(row + j);
      let place = counts ? rows + j * (tableRow >> 2) : inline.always(rowsOf(j)) + tableRow;
      if (!counts && load<f64>(distributions + j) === CATEGORICAL) place += (times as i32) * tableRow;
      const isCount = counts || load<f64>(distributions + j) === MULTINOMIAL;
      if (abs(times) <= most) times = isCount ? times : 1;
      else if (abs(times) < Infinity) times = isCount ? copysign(most, times) : 1;
      else {
        if (!F64.isNaN(times)) metInfinity = true;
        place = inline.always(rowsOf(j));
        times = 1;
      }
      store<f64>(end, times);
      store<usize>(end, place, 8);
    }
  }
  return end;
}

/** It may look at a value beyond the last. A sum is finite only if its terms are. */
function seemsFinite(values: usize, count: usize): bool {
  let left = f64x2.splat(0);
  let right = left;
  let at = values;
  for (const end = values + (count & ~3) * 8; at !== end; at += 32) {
    left = f64x2.add(left, v128.load(at));
    right = f64x2.add(right, v128.load(at, 16));
  }
  for (const end = values + count * 8; at < end; at += 16) left = f64x2.add(left, v128.load(at));
  return abs(sumLanes<f64>(f64x2.add(left, right))) < Infinity;
}

/** Starts six scores from the offsets, or twelve if it is `wide`, from byte `k` on. There may be fewer classes left. */
function sumTerms(wide: bool, scores: usize, end: usize, k: usize): void {
  let s0 = v128.load(offsets + k);
  let s1 = v128.load(offsets + k, 16);
  let s2 = v128.load(offsets + k, 32);
  let s3 = v128.load(offsets + k, 48);
  let s4 = v128.load(offsets + k, 64);
  let s5 = v128.load(offsets + k, 80);
  for (let term = terms; term !== end; term += 16) {
    const times = v128.load64_splat(term);
    const place = load<usize>(term, 8) + k;
    s0 = addProduct<f64>(s0, times, v128.load(place));
    s1 = addProduct<f64>(s1, times, v128.load(place, 16));
    s2 = addProduct<f64>(s2, times, v128.load(place, 32));
    if (!wide) continue;
    s3 = addProduct<f64>(s3, times, v128.load(place, 48));
    s4 = addProduct<f64>(s4, times, v128.load(place, 64));
    s5 = addProduct<f64>(s5, times, v128.load(place, 80));
  }
  v128.store(scores + k, s0);
  v128.store(scores + k, s1, 16);
  v128.store(scores + k, s2, 32);
  v128.store(scores + k, s3, 48);
  v128.store(scores + k, s4, 64);
  v128.store(scores + k, s5, 80);
}

// The steps of `score` are exported to keep them apart. As one function, they take longer to optimise than many a job does.
export function listCounts(row: usize): usize {
  return inline.always(listTerms(true, row));
}

export function listAny(row: usize): usize {
  return inline.always(listTerms(false, row));
}

export function sumAll(scores: usize, end: usize): void {
  let k: usize = 0;
  for (; k + 48 < classes * 8; k += 96) inline.always(sumTerms(true, scores, end, k));
  if (k < classes * 8) inline.always(sumTerms(false, scores, end, k));
}

/** Writes a score per row and class, and up to eleven values more. Gives false once a value has been infinite. */
export function score(scores: usize, row: usize, rows: usize): bool {
  const end = scores + rows * classes * 8;
  if (onlyGaussians && seemsFinite(row, rows * cols)) {
    for (let to = scores; to < end; )
      for (let k: usize = 0; k < classes * 8; k += 8, to += 8) store<f64>(to, load<f64>(offsets + k));
  } else {
    for (let to = scores, from = row; to < end; to += classes * 8, from += cols * 8)
      sumAll(to, onlyCounts ? listCounts(from) : listAny(from));
  }
  if (gaussians) subtractSquares(scores, row, rows);
  return !metInfinity;
}
