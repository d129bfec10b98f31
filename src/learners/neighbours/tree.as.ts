// The search of a k-d tree; tree.ts describes it. A query goes down to a leaf without a branch, and comes back for each
// sibling whose box is near enough. Each thread has its own globals.
import { answer, clear, cols, count, heap, meet, squared } from "./nearest.as";

export { setQuestion, setVoters } from "./nearest.as";

/** Rounding must not rule out a box that holds a tie. */
const SHORTFALL = 1 - 1e-9;
/** A distance only grows, so after each stretch of this many columns, a group that is beyond the limit is given up. */
const STRETCH: usize = 32;

let firstLeaf: usize = 0;
let groups: usize = 0;
/** Per node, each column's least value and then each one's greatest. An odd column is followed by one without bounds. */
let boxes: usize = 0;
let splitColumns: usize = 0;
let splitValues: usize = 0;
let query: usize = 0;
/** Room for a group's distances, and then for the siblings that wait. */
let space: usize = 0;
/** A float64 that the node is at least as far as, then its number, and its groups' start and end. */
const SIBLING: usize = 24;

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
    const sums = space;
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

/** The bytes of a box's least values. */
function sideOf(width: usize): usize {
  return ((width + 1) & ~1) * 8;
}

function isBeyond(node: usize): bool {
  const side = sideOf(cols);
  const least = boxes + 2 * node * side;
  let sums = f64x2.splat(0);
  for (let j: usize = 0; j !== side; j += 16) {
    const own = v128.load(query + j);
    const nearest = f64x2.pmin(f64x2.pmax(own, v128.load(least + j)), v128.load(least + side + j));
    sums = inline.always(addTerm(squared, sums, own, nearest));
  }
  return (f64x2.extract_lane(sums, 0) + f64x2.extract_lane(sums, 1)) * SHORTFALL > load<f64>(heap);
}

/** Goes down from a node, whose groups are from `start` to `end`. Gives the end of the siblings that now wait. */
function descend(waiting: usize, node: usize, start: usize, end: usize): usize {
  const limit = load<f64>(heap);
  const isLeaf = node >= firstLeaf;
  while (node < firstLeaf) {
    const own = load<f64>(query + load<usize>(splitColumns + node * 4) * 8);
    const split = splitValues + node * 16;
    const right = (own - load<f64>(split) >= load<f64>(split, 8) - own) as usize;
    const offset = own - load<f64>(split + 8 - 8 * right);
    const bound = squared ? offset * offset : abs(offset);
    const middle = (start + end) >> 1;
    store<f64>(waiting, bound);
    store<usize>(waiting, 2 * node + 1 - right, 8);
    store<usize>(waiting, middle - ((middle - start) & -right), 12);
    store<usize>(waiting, end - ((end - middle) & -right), 16);
    waiting += ((bound <= limit) as usize) * SIBLING;
    node = 2 * node + right;
    start += (middle - start) & -right;
    end = middle + ((end - middle) & -right);
  }
  if (!isLeaf && inline.always(isBeyond(node))) return waiting;
  if (squared) scanSquares(start, end);
  else scanMagnitudes(start, end);
  return waiting;
}

/** Writes the boxes of a node and all below it. Its row-major rows are those of the groups from `start` to `end`. */
export function fillBoxes(
  all: usize,
  leaves: usize,
  rows: usize,
  points: usize,
  width: usize,
  node: usize,
  start: usize,
  end: usize,
): void {
  const side = sideOf(width);
  const to = all + 2 * node * side;
  let first = rows + start * 8 * width * 8;
  let stop = rows + min(points, end * 8) * width * 8;
  let step = width * 8;
  if (node < leaves) {
    const middle = (start + end) >> 1;
    fillBoxes(all, leaves, rows, points, width, 2 * node, start, middle);
    fillBoxes(all, leaves, rows, points, width, 2 * node + 1, middle, end);
    // The children's four corners stand for their rows.
    first = all + 4 * node * side;
    stop = first + 4 * side;
    step = side;
  }
  for (let j: usize = 0; j !== side; j += 16) {
    let least = f64x2.splat(f64.POSITIVE_INFINITY);
    let greatest = f64x2.neg(least);
    for (let at = first + j; at < stop; at += step) {
      least = f64x2.pmin(least, v128.load(at));
      greatest = f64x2.pmax(greatest, v128.load(at));
    }
    v128.store(to + j, least);
    v128.store(to + side + j, greatest);
  }
  if (width & 1) {
    store<f64>(to + side - 8, f64.NEGATIVE_INFINITY);
    store<f64>(to + 2 * side - 8, f64.POSITIVE_INFINITY);
  }
}

export function setTree(values: usize, bounds: usize, nodes: usize, columns: usize, splits: usize, own: usize): void {
  groups = values;
  boxes = bounds;
  firstLeaf = nodes;
  splitColumns = columns;
  splitValues = splits;
  space = own;
}

/** Answers row-major queries. */
export function find(out: usize, queries: usize, rows: usize): void {
  const bottom = space + 64;
  for (let row: usize = 0; row < rows; row++) {
    query = queries + row * cols * 8;
    clear();
    let waiting = descend(bottom, 1, 0, (count + 7) >> 3);
    while (waiting !== bottom) {
      waiting -= SIBLING;
      const node = load<usize>(waiting, 8);
      if (load<f64>(waiting) <= load<f64>(heap) && !inline.always(isBeyond(node)))
        waiting = descend(waiting, node, load<usize>(waiting, 12), load<usize>(waiting, 16));
    }
    out = answer(out);
  }
}
