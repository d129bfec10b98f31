// The best split of one feature's bins. All figures are in the units of the tree's whole-number terms.

import { GAP_BIN } from "./layout.as";
import { scramble } from "./lists.as";

// Places in a thread's scratch space.
const GAINS_REST_LEFT: usize = 1088;
const KEYS: usize = 2176;
const ORDER: usize = 3264;
const SORTED: usize = 3584;

/** The least sums of a side: only its hessian and rows are limited. */
let least = i32x4.splat(0);
let l2: f32 = 0;
let smoothing: f32 = 0;
let rareRows: i32 = 0;
/** What random cuts are drawn with, or 0 for the best cuts. */
let cutKey: u32 = 0;

// What `bestGain` scanned last: the bins in order, and the rest (gaps, or rare levels), which may go either way.
let ordered: usize = 0;
let orderedCount: usize = 0;
let rest = i32x4.splat(0);
let restGoesLeft = false;

export function setLimits(rows: i32, hessian: i32, penalty: f32, levelSmoothing: f32, levelRows: i32, key: u32): void {
  cutKey = key;
  least = i32x4(i32.MIN_VALUE, hessian, rows, i32.MIN_VALUE);
  l2 = penalty;
  smoothing = levelSmoothing;
  rareRows = levelRows;
}

/** The gain of one allowed cut. The draw is a hash of what is scanned, so any thread makes it, and `describe` again. */
function anyGain(first: usize, end: usize, salt: u32): f32 {
  while (load<u32>(first) === 0) first += 4;
  while (load<u32>(end - 4) === 0) end -= 4;
  const draw = u64(scramble(load<u32>(first) ^ salt));
  return load<f32>(first + (usize((draw * u64((end - first) >> 2)) >> 32) << 2));
}

function fallsShort(sums: v128, limits: v128): bool {
  return v128.any_true(i32x4.gt_s(limits, sums));
}

function sumOfFour(bins: usize): v128 {
  return i32x4.add(
    i32x4.add(v128.load(bins), v128.load(bins, 16)),
    i32x4.add(v128.load(bins, 32), v128.load(bins, 48)),
  );
}

/**
 * With a and b for each side's hessian plus l2, Gₗ²/a + Gᵣ²/b is G²/(a + b) + (a + b)·d²/(a·b), where d is
 * Gₗ − a·G/(a + b). Only d²/(a·b) depends on the cut, and float32 holds it well, since nothing large cancels.
 * `before` and `beyond` are what `total` holds on either side of the bins, which are read four at a time.
 */
function scan(bins: usize, count: usize, before: v128, beyond: v128, total: v128, gains: usize): f32 {
  // The allowed cuts are a range, so only its first and last four need a check.
  const limits = least;
  let last = bins + (((count + 3) & ~3) << 4);
  do {
    if (last === bins) return 0;
    last -= 64;
    beyond = i32x4.add(beyond, inline.always(sumOfFour(last)));
  } while (inline.always(fallsShort(beyond, limits)));
  let fourth = before;
  for (; ; bins += 64, gains += 16) {
    const next = i32x4.add(fourth, inline.always(sumOfFour(bins)));
    if (!inline.always(fallsShort(next, limits))) break;
    if (bins === last) return 0;
    fourth = next;
  }
  const hessians = v128.shuffle<i32>(total, total, 1, 1, 1, 1);
  const mean = f32x4.splat(f32(i32x4.extract_lane(total, 0)) / (f32(i32x4.extract_lane(total, 1)) + 2 * l2));
  const penalty = f32x4.splat(l2);
  let best = i32x4.splat(0);
  const firstGain = gains;
  for (let checked = bins; bins <= last; bins += 64, gains += 16) {
    const first = i32x4.add(fourth, v128.load(bins));
    const second = i32x4.add(first, v128.load(bins, 16));
    const third = i32x4.add(second, v128.load(bins, 32));
    fourth = i32x4.add(third, v128.load(bins, 48));
    const front = v128.shuffle<i32>(first, second, 0, 4, 1, 5);
    const back = v128.shuffle<i32>(third, fourth, 0, 4, 1, 5);
    const left = v128.shuffle<i64>(front, back, 1, 3);
    const right = i32x4.sub(hessians, left);
    const a = f32x4.add(f32x4.convert_i32x4_s(left), penalty);
    const b = f32x4.add(f32x4.convert_i32x4_s(right), penalty);
    const d = f32x4.sub(f32x4.convert_i32x4_s(v128.shuffle<i64>(front, back, 0, 2)), f32x4.mul(a, mean));
    let gain = f32x4.div(f32x4.mul(d, d), f32x4.mul(a, b));
    if (bins === checked) {
      checked = last;
      const rows = v128.shuffle<i64>(
        v128.shuffle<i32>(first, second, 2, 6, 3, 7),
        v128.shuffle<i32>(third, fourth, 2, 6, 3, 7),
        0,
        2,
      );
      const fewer = i32x4.min_s(rows, i32x4.sub(v128.shuffle<i32>(total, total, 2, 2, 2, 2), rows));
      gain = v128.andnot(gain, i32x4.gt_s(v128.shuffle<i32>(limits, limits, 2, 2, 2, 2), fewer));
      gain = v128.andnot(gain, i32x4.gt_s(v128.shuffle<i32>(limits, limits, 1, 1, 1, 1), i32x4.min_s(left, right)));
    }
    v128.store(gains, gain);
    // Floats that are not negative are in the order of their bits.
    best = i32x4.max_s(best, gain);
  }
  if (cutKey !== 0 && v128.any_true(best)) return anyGain(firstGain, gains, cutKey + i32x4.extract_lane(total, 0));
  best = i32x4.max_s(best, v128.shuffle<i32>(best, best, 2, 3, 0, 1));
  return f32x4.extract_lane(i32x4.max_s(best, v128.shuffle<i32>(best, best, 1, 0, 3, 2)), 0);
}

/** Sorts a category's levels, the gap among them, by their shrunken mean gradients (Fisher 1958). */
function orderLevels(bins: usize, size: usize, total: v128, scratch: usize): void {
  const mean = f32(i32x4.extract_lane(total, 0)) / f32(i32x4.extract_lane(total, 1));
  const keys = scratch + KEYS;
  let count: usize = 0;
  rest = i32x4.splat(0);
  for (let i: usize = 0; i <= size; i++) {
    const level = i < size ? i : GAP_BIN;
    const bin = bins + (level << 4);
    if (load<i32>(bin, 8) < rareRows) {
      rest = i32x4.add(rest, v128.load(bin));
      continue;
    }
    const hessian = f32(load<i32>(bin, 4));
    const bits = reinterpret<i32>((f32(load<i32>(bin)) - mean * hessian) / (hessian + smoothing));
    // The level in the lowest byte makes each key unique, so that counting the smaller ones gives its rank.
    store<i32>(keys + (count++ << 2), ((bits ^ ((bits >> 31) >>> 1)) & ~255) | i32(level));
  }
  const end = keys + (count << 2);
  v128.store(end, i32x4.splat(i32.MAX_VALUE));
  ordered = scratch + SORTED;
  orderedCount = count;
  for (let at = keys; at < end; at += 4) {
    const key = v128.load32_splat(at);
    let below = i32x4.splat(0);
    for (let other = keys; other < end; other += 16) below = i32x4.sub(below, i32x4.gt_s(key, v128.load(other)));
    below = i32x4.add(below, v128.shuffle<i32>(below, below, 2, 3, 0, 1));
    const rank = usize(i32x4.extract_lane(below, 0) + i32x4.extract_lane(below, 1));
    const level = usize(load<u8>(at));
    store<u8>(scratch + ORDER + rank, level);
    v128.store(ordered + (rank << 4), v128.load(bins + (level << 4)));
  }
  for (let i = count; i < count + 3; i++) v128.store(ordered + (i << 4), i32x4.splat(0));
}

/** The greatest d²/(a·b) among the allowed splits of the node whose sums are at `sums`, or 0. */
export function bestGain(bins: usize, size: usize, isCategory: bool, sums: usize, scratch: usize): f32 {
  const total = v128.load(sums);
  if (isCategory) orderLevels(bins, size, total, scratch);
  else {
    ordered = bins;
    orderedCount = size;
    rest = v128.load(bins + (GAP_BIN << 4));
  }
  // The last four of a number's bins may end with the gap's.
  const none = i32x4.splat(0);
  const twice = !isCategory && size + 3 > GAP_BIN ? rest : none;
  const right = scan(ordered, orderedCount, none, i32x4.sub(rest, twice), total, scratch);
  const hasRest = i32x4.extract_lane(rest, 2) > 0;
  const left = hasRest ? scan(ordered, orderedCount, rest, i32x4.neg(twice), total, scratch + GAINS_REST_LEFT) : 0;
  restGoesLeft = left > right;
  return max(left, right);
}

function setBit(set: usize, bit: usize, on: bool): void {
  const at = set + (bit >> 3);
  const mask = u32(1) << (u32(bit) & 7);
  store<u8>(at, (u32(load<u8>(at)) & ~mask) | (on ? mask : 0));
}

/** Writes the best split as the set of the codes that go right, and the left side's sums. Returns the last bin on the left. */
export function describe(
  bins: usize,
  size: usize,
  isCategory: bool,
  sums: usize,
  scratch: usize,
  set: usize,
  lefts: usize,
): usize {
  const gain = bestGain(bins, size, isCategory, sums, scratch);
  const gains = restGoesLeft ? scratch + GAINS_REST_LEFT : scratch;
  let left = restGoesLeft ? rest : i32x4.splat(0);
  let cut: usize = 0;
  for (; ; cut++) {
    left = i32x4.add(left, v128.load(ordered + (cut << 4)));
    if (load<f32>(gains + (cut << 2)) === gain && !fallsShort(left, least)) break;
  }
  v128.store(lefts, left);
  const weight = i32x4.extract_lane(left, 3);
  const restGoesRight = i32x4.extract_lane(rest, 2) > 0 ? !restGoesLeft : load<i32>(sums, 12) - weight > weight;
  if (isCategory) {
    v128.store(set, i32x4.splat(-i32(restGoesRight)));
    v128.store(set, i32x4.splat(-i32(restGoesRight)), 16);
    for (let i: usize = 0; i < orderedCount; i++) setBit(set, load<u8>(scratch + ORDER + i), i > cut);
    return cut;
  }
  // The cut goes half way through the empty bins that follow, or behind all values if only gaps go right.
  let next = cut + 1;
  while (next < size && load<i32>(bins + (next << 4), 8) === 0) next++;
  cut = next === size ? size - 1 : (cut + next - 1) >> 1;
  for (let word: usize = 0; word < 8; word++) {
    const staying = i32(cut + 1) - i32(word << 5);
    store<i32>(set + (word << 2), staying >= 32 ? 0 : -1 << max(staying, 0));
  }
  setBit(set, GAP_BIN, restGoesRight);
  return cut;
}
