// The nearest points of one query, and their vote. A distance here is a sum of squared or absolute differences, before
// any root. `setQuestion` comes first, and each thread has its own globals.

/** A float64 distance, then a point and its training row as i32. */
const ENTRY: usize = 16;

export let squared = false;
export let count: usize = 0;
export let cols: usize = 0;
/** The greatest number of neighbours that is asked for. */
export let k: usize = 0;
/** The k least distances so far, with the greatest first. It has room for a value per point. */
export let heap: usize = 0;
let vacant: usize = 0;
/** An entry for each point that was within the limit when it was met. */
let list: usize = 0;
let listEnd: usize = 0;
let ks: usize = 0;
let ksEnd: usize = 0;
let outputs: usize = 0;
let rows: usize = 0;
let targets: usize = 0;
let weights: usize = 0;
let classifies = false;
let byDistance = false;

/** Without `numbers` of neighbours (i32), the answer is the list of the nearest. `space` has 24 bytes per point. */
export function setQuestion(
  squares: bool,
  points: usize,
  width: usize,
  most: usize,
  numbers: usize,
  questions: usize,
  space: usize,
): void {
  squared = squares;
  count = points;
  cols = width;
  k = most;
  ks = numbers;
  ksEnd = numbers + questions * 4;
  list = space;
  heap = space + points * ENTRY;
}

/** vote.ts describes them. `rowWeights` may be 0. */
export function setVoters(
  hasClasses: bool,
  inverse: bool,
  width: usize,
  origins: usize,
  values: usize,
  rowWeights: usize,
): void {
  classifies = hasClasses;
  byDistance = inverse;
  outputs = width;
  rows = origins;
  targets = values;
  weights = rowWeights;
}

export function clear(): void {
  store<f64>(heap, f64.POSITIVE_INFINITY);
  vacant = k;
  listEnd = list;
}

/** For a distance within the limit, which is the heap's first. */
export function meet(distance: f64, point: usize): void {
  store<f64>(listEnd, distance);
  store<usize>(listEnd, point, 8);
  listEnd += ENTRY;
  const values = heap;
  const size = k;
  if (vacant === 0 && distance === load<f64>(values)) return;
  // The heap fills from its end, as in Floyd's construction, so there is no limit until it is full.
  let at: usize = vacant > 0 ? --vacant : 0;
  for (let child: usize = 2 * at + 1; child < size; at = child, child = 2 * child + 1) {
    if (child + 1 < size) child += (load<f64>(values + child * 8, 8) > load<f64>(values + child * 8)) as usize;
    if (load<f64>(values + child * 8) <= distance) break;
    store<f64>(values + at * 8, load<f64>(values + child * 8));
  }
  store<f64>(values + at * 8, distance);
}

/** Beyond this many, points that tie for the last place vote in the order in which they were met. */
const MOST_SORTED_TIES: usize = 16;

/** Keeps the k nearest and all that tie with the kth, by distance and then by row. */
function settle(): void {
  const limit = load<f64>(heap);
  let end = list;
  for (let at = list; at < listEnd; at += ENTRY) {
    const entry = v128.load(at);
    v128.store(end, entry);
    end += ((f64x2.extract_lane(entry, 0) <= limit) as usize) * ENTRY;
  }
  listEnd = end;
  if (ks && end > list + (k + MOST_SORTED_TIES) * ENTRY) {
    end = list;
    for (let at = list; at < listEnd; at += ENTRY) {
      if (load<f64>(at) === limit) continue;
      const entry = v128.load(at);
      v128.store(at, v128.load(end));
      v128.store(end, entry);
      end += ENTRY;
    }
  }
  sort(list, end);
}

/** Shell's sort needs no space. */
function sort(first: usize, end: usize): void {
  for (let at = first; at < end; at += ENTRY) store<i32>(at, load<i32>(rows + load<usize>(at, 8) * 4), 12);
  let gap = ENTRY;
  while (gap * 9 < end - first) gap = gap * 3 + ENTRY;
  for (; gap > 0; gap = (gap - ENTRY) / 3) {
    for (let next = first + gap; next < end; next += ENTRY) {
      const entry = v128.load(next);
      const distance = load<f64>(next);
      let at = next;
      for (; at >= first + gap; at -= gap) {
        const before = load<f64>(at - gap);
        if (before < distance || (before === distance && load<i32>(at - gap, 12) < i32x4.extract_lane(entry, 3))) break;
        v128.store(at, v128.load(at - gap));
      }
      v128.store(at, entry);
    }
  }
}

/** Adds to zeros the weighted mean of the nearest. Points that tie for the last place share the places that are left. */
function vote(out: usize, places: usize): void {
  let end = list + places * ENTRY;
  let firstTied = end - ENTRY;
  const last = load<f64>(firstTied);
  while (firstTied > list && load<f64>(firstTied - ENTRY) === last) firstTied -= ENTRY;
  const left = (end - firstTied) as f64;
  while (end < listEnd && load<f64>(end) === last) end += ENTRY;
  const tiedShare = left / ((end - firstTied) as f64);
  const least = load<f64>(list);
  let total = 0.0;
  for (let at = list; at < end; at += ENTRY) {
    const point = load<usize>(at, 8);
    let weight = (at < firstTied ? 1 : tiedShare) * (weights ? load<f64>(weights + point * 8) : 1);
    // Relative to the nearest, an inverse distance cannot overflow, and points at 0 silence all others.
    if (byDistance && load<f64>(at) > least) weight *= squared ? sqrt(least / load<f64>(at)) : least / load<f64>(at);
    total += weight;
    if (classifies) {
      const to = out + (load<f64>(targets + point * 8) as i32) * 8;
      store<f64>(to, load<f64>(to) + weight);
    } else {
      for (let j: usize = 0; j < outputs * 8; j += 8)
        store<f64>(out + j, load<f64>(out + j) + weight * load<f64>(targets + point * outputs * 8 + j));
    }
  }
  for (let j: usize = 0; j < outputs * 8; j += 8) store<f64>(out + j, load<f64>(out + j) / total);
}

/** Writes the votes side by side, or the k nearest rows and then their distances. Gives the end of what it wrote. */
export function answer(out: usize): usize {
  settle();
  if (ks) {
    for (let at = ks; at < ksEnd; at += 4, out += outputs * 8) vote(out, load<usize>(at));
    return out;
  }
  for (let at = list; at < list + k * ENTRY; at += ENTRY, out += 8) {
    store<f64>(out, load<i32>(at, 12) as f64);
    store<f64>(out + k * 8, squared ? sqrt(load<f64>(at)) : load<f64>(at));
  }
  return out + k * 8;
}
