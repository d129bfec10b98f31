// The search of a k-d tree; tree.ts describes it. A cell's distance is updated split by split, as in Arya and Mount
// (1993), "Algorithms for fast vector quantization". Each thread has its own globals.
import { answer, clear, cols, count, heap, meet, squared } from "./nearest.as";

export { setQuestion, setVoters } from "./nearest.as";

/** Rounding must not rule out a cell that holds a tie. */
const SHORTFALL = 1 - 1e-9;
/** A distance only grows, so after each stretch of this many columns, a group that is beyond the limit is given up. */
const STRETCH: usize = 32;

let firstLeaf: usize = 0;
let groups: usize = 0;
/** Per leaf, each column's least value and then each one's greatest. An odd last column is left out. */
let boxes: usize = 0;
let splitColumns: usize = 0;
let splitValues: usize = 0;
let query: usize = 0;
/** What each column adds to the current cell's distance. */
let gaps: usize = 0;

function addTerm(squares: bool, sum: v128, a: v128, b: v128): v128 {
  const difference = f64x2.sub(a, b);
  return f64x2.add(sum, squares ? f64x2.mul(difference, difference) : f64x2.abs(difference));
}

function scanLeaf(squares: bool, start: usize, end: usize): void {
  const last = query + cols * 8;
  for (let group = start; group < end; group++) {
    const limit = v128.load64_splat(heap);
    let at = groups + group * cols * 64;
    let own = query;
    let within = 0;
    let s0 = f64x2.splat(0);
    let s1 = s0;
    let s2 = s0;
    let s3 = s0;
    do {
      for (const stop = min(last, own + STRETCH * 8); own !== stop; own += 8, at += 64) {
        const value = v128.load64_splat(own);
        s0 = inline.always(addTerm(squares, s0, value, v128.load(at)));
        s1 = inline.always(addTerm(squares, s1, value, v128.load(at, 16)));
        s2 = inline.always(addTerm(squares, s2, value, v128.load(at, 32)));
        s3 = inline.always(addTerm(squares, s3, value, v128.load(at, 48)));
      }
      const early = i64x2.bitmask(f64x2.le(s0, limit)) | (i64x2.bitmask(f64x2.le(s1, limit)) << 2);
      within = early | (i64x2.bitmask(f64x2.le(s2, limit)) << 4) | (i64x2.bitmask(f64x2.le(s3, limit)) << 6);
    } while (within !== 0 && own !== last);
    if (within === 0) continue;
    const sums = gaps + cols * 8;
    v128.store(sums, s0);
    v128.store(sums, s1, 16);
    v128.store(sums, s2, 32);
    v128.store(sums, s3, 48);
    for (; within !== 0; within &= within - 1) {
      const lane = ctz(within) as usize;
      const distance = load<f64>(sums + lane * 8);
      if (distance <= load<f64>(heap) && group * 8 + lane < count) meet(distance, group * 8 + lane);
    }
  }
}

// Exported, each stays a small function that is soon optimised. As two arms of one test, they would be merged into one
// loop that tests for each term.
export function scanSquares(start: usize, end: usize): void {
  inline.always(scanLeaf(true, start, end));
}

export function scanMagnitudes(start: usize, end: usize): void {
  inline.always(scanLeaf(false, start, end));
}

/** A leaf's own box is often much smaller than its cell. */
function distanceToBox(leaf: usize): f64 {
  const width = cols * 8;
  const least = boxes + 2 * leaf * width;
  const zero = f64x2.splat(0);
  let sums = zero;
  for (let j: usize = 0; j + 8 < width; j += 16) {
    const own = v128.load(query + j);
    const nearest = f64x2.pmin(f64x2.pmax(own, v128.load(least + j)), v128.load(least + width + j));
    sums = inline.always(addTerm(squared, sums, own, nearest));
  }
  return f64x2.extract_lane(sums, 0) + f64x2.extract_lane(sums, 1);
}

/** `start` and `end` count groups. */
function visit(node: usize, start: usize, end: usize, cell: f64): void {
  if (node >= firstLeaf) {
    if (inline.always(distanceToBox(node - firstLeaf)) * SHORTFALL > load<f64>(heap)) return;
    if (squared) scanSquares(start, end);
    else scanMagnitudes(start, end);
    return;
  }
  const column = load<usize>(splitColumns + node * 4) * 8;
  const middle = (start + end) >> 1;
  const toLeft = load<f64>(query + column) - load<f64>(splitValues + node * 16);
  const toRight = load<f64>(splitValues + node * 16, 8) - load<f64>(query + column);
  const right = toLeft >= toRight;
  visit(2 * node + (right as usize), select(middle, start, right), select(end, middle, right), cell);

  const oldGap = load<f64>(gaps + column);
  const toOther = max(toLeft, toRight);
  const gap = squared ? toOther * toOther : toOther;
  cell += gap - oldGap;
  if (cell * SHORTFALL > load<f64>(heap)) return;
  store<f64>(gaps + column, gap);
  visit(2 * node + (!right as usize), select(start, middle, right), select(middle, end, right), cell);
  store<f64>(gaps + column, oldGap);
}

/** Writes the boxes of a subtree's `leaves`. Its row-major rows are those of the groups from `start` to `end`. */
export function fillBoxes(
  to: usize,
  leaves: usize,
  rows: usize,
  rowsEnd: usize,
  width: usize,
  start: usize,
  end: usize,
): void {
  if (leaves > 1) {
    const middle = (start + end) >> 1;
    fillBoxes(to, leaves / 2, rows, rowsEnd, width, start, middle);
    fillBoxes(to + leaves * width, leaves / 2, rows, rowsEnd, width, middle, end);
    return;
  }
  const stop = min(rowsEnd, rows + end * 8 * width);
  for (let j: usize = 0; j + 8 < width; j += 16) {
    let least = f64x2.splat(f64.POSITIVE_INFINITY);
    let greatest = f64x2.neg(least);
    for (let at = rows + start * 8 * width + j; at < stop; at += width) {
      least = f64x2.pmin(least, v128.load(at));
      greatest = f64x2.pmax(greatest, v128.load(at));
    }
    v128.store(to + j, least);
    v128.store(to + width + j, greatest);
  }
}

/** `space` has a float64 per column, and eight more. */
export function setTree(values: usize, bounds: usize, nodes: usize, columns: usize, splits: usize, space: usize): void {
  boxes = bounds;
  groups = values;
  firstLeaf = nodes;
  splitColumns = columns;
  splitValues = splits;
  gaps = space;
}

/** Answers row-major queries. */
export function find(out: usize, queries: usize, rows: usize): void {
  for (let i: usize = 0; i < cols; i++) store<f64>(gaps + i * 8, 0);
  for (let row: usize = 0; row < rows; row++) {
    query = queries + row * cols * 8;
    clear();
    visit(1, 0, (count + 7) >> 3, 0);
    out = answer(out);
  }
}
