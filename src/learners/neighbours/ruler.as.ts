// Exact distances from a query to the points that points.ts describes, four at a time.
import { cols, heap, meet, squared } from "./nearest.as";

/** Far more than the rounding error of a sum, relative to its terms. */
const ROUNDING = 1e-9;

let values: usize = 0;
let palette: usize = 0;
let usual: usize = 0;
let starts: usize = 0;
let columns: usize = 0;
/** Four points that wait (i32), the addresses of their rows, their distances, and room for four rows. */
let queue: usize = 0;
let waiting: usize = 0;
let query: usize = 0;
/** Below 0 until it is needed. */
let toUsual = 0.0;

/** An array that the points lack is 0. */
export function setPoints(
  stored: usize,
  distinct: usize,
  common: usize,
  firsts: usize,
  places: usize,
  space: usize,
): void {
  values = stored;
  palette = distinct;
  usual = common;
  starts = firsts;
  columns = places;
  queue = space;
}

export function measureFrom(row: usize): void {
  query = row;
  waiting = 0;
  toUsual = -1;
}

function term(squares: bool, difference: v128): v128 {
  return squares ? f64x2.mul(difference, difference) : f64x2.abs(difference);
}

/** Each lane adds one row's next two terms, or only the first. */
function addTerms(squares: bool, both: bool, sums: v128, own: v128, a: usize, b: usize): v128 {
  const left = inline.always(term(squares, f64x2.sub(own, v128.load(a))));
  const right = inline.always(term(squares, f64x2.sub(own, v128.load(b))));
  sums = f64x2.add(sums, v128.shuffle<f64>(left, right, 0, 2));
  return both ? f64x2.add(sums, v128.shuffle<f64>(left, right, 1, 3)) : sums;
}

/** Term by term in order, as the tree does it too: equal rows are equally far, and a row is at 0 from itself. */
function measureFour(squares: bool): void {
  const a = load<usize>(queue, 16);
  const b = waiting > 1 ? load<usize>(queue, 20) : a;
  const c = waiting > 2 ? load<usize>(queue, 24) : a;
  const d = waiting > 3 ? load<usize>(queue, 28) : a;
  const own = query;
  const end = (cols & ~1) * 8;
  let early = f64x2.splat(0);
  let late = early;
  for (let j: usize = 0; j !== end; j += 16) {
    early = inline.always(addTerms(squares, true, early, v128.load(own + j), a + j, b + j));
    late = inline.always(addTerms(squares, true, late, v128.load(own + j), c + j, d + j));
  }
  if (cols & 1) {
    early = inline.always(addTerms(squares, false, early, v128.load(own + end), a + end, b + end));
    late = inline.always(addTerms(squares, false, late, v128.load(own + end), c + end, d + end));
  }
  v128.store(queue, early, 32);
  v128.store(queue, late, 48);
}

/** Measures the points that wait. */
export function flush(): void {
  if (waiting === 0) return;
  if (squared) inline.always(measureFour(true));
  else inline.always(measureFour(false));
  for (let i: usize = 0; i < waiting; i++) {
    const distance = load<f64>(queue + i * 8, 32);
    if (distance <= load<f64>(heap)) meet(distance, load<usize>(queue + i * 4));
  }
  waiting = 0;
}

function valueAt(index: usize): f64 {
  return load<f64>(palette ? palette + (load<u8>(values + index) as usize) * 8 : values + index * 8);
}

/** Correcting the distance to the usual row is quick, but it cancels digits, so it only serves to rule points out. */
function isBeyond(first: usize, end: usize, limit: f64): bool {
  if (toUsual < 0) {
    let sums = f64x2.splat(0);
    for (let j: usize = 0; j < cols * 8; j += 16) {
      const terms = inline.always(term(squared, f64x2.sub(v128.load(query + j), v128.load(usual + j))));
      sums = f64x2.add(sums, j + 8 < cols * 8 ? terms : f64x2.replace_lane(terms, 1, 0));
    }
    toUsual = f64x2.extract_lane(sums, 0) + f64x2.extract_lane(sums, 1);
  }
  let sums = f64x2.splat(0);
  for (let i = first; i < end; i++) {
    const j = (load<u16>(columns + i * 2) as usize) * 8;
    const both = f64x2(inline.always(valueAt(i)), load<f64>(usual + j));
    sums = f64x2.add(sums, inline.always(term(squared, f64x2.sub(v128.load64_splat(query + j), both))));
  }
  return toUsual + f64x2.extract_lane(sums, 0) - f64x2.extract_lane(sums, 1) > limit + ROUNDING * (toUsual + limit);
}

/** Meets the point if it is within the limit, at the next `flush` or sooner. */
export function measure(point: usize): void {
  let row = queue + 64 + waiting * cols * 8;
  if (usual) {
    const first = load<usize>(starts + point * 4);
    const end = load<usize>(starts + point * 4, 4);
    if (load<f64>(heap) < f64.POSITIVE_INFINITY && isBeyond(first, end, load<f64>(heap))) return;
    for (let j: usize = 0; j < cols * 8; j += 16) v128.store(row + j, v128.load(usual + j));
    for (let i = first; i < end; i++)
      store<f64>(row + (load<u16>(columns + i * 2) as usize) * 8, inline.always(valueAt(i)));
  } else if (palette)
    for (let j: usize = 0; j < cols; j++) store<f64>(row + j * 8, inline.always(valueAt(point * cols + j)));
  else row = values + point * cols * 8;
  store<usize>(queue + waiting * 4, point);
  store<usize>(queue + waiting * 4, row, 16);
  if (++waiting === 4) flush();
}
