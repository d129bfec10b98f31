// The exact values of the node's rows.
import { freshKeys, pick } from "./gather.as";
import { first, size } from "./node.as";
import {
  coarse,
  codesByRow,
  colCount,
  edges,
  exact,
  exactCols,
  exactPlaces,
  picked,
  rows,
  rowValues,
} from "./settings.as";
import { inWindow, readValue } from "./window.as";

// Where values come from.
const EXACT = 0;
const EDGES = 1;
const DATA = 2;

/** The range of the gathered values, gaps aside; or after `measureSlots`, that of two slots. */
export let low: f64 = 0;
export let high: f64 = 0;
/** Set by `measureSlots`: the left slot's greatest value, and the right one's least. */
export let leftHigh: f64 = 0;
export let rightLow: f64 = 0;

export function isCoarse(feature: usize): bool {
  return load<bool>(coarse + feature);
}

export function edgeOf(feature: usize, bin: u32): f64 {
  return load<f64>(edges + (feature << 11) + (bin << 3));
}

function columnOf(feature: usize): usize {
  return exact + (load<usize>(exactPlaces + (feature << 2)) << 3);
}

/** Of a coarse feature, in the node's row at `place`. */
export function valueAt(feature: usize, place: usize): f64 {
  const row = load<usize>(rows + ((first + place) << 2));
  return inWindow ? load<f64>(inline.always(columnOf(feature)) + ((row * exactCols) << 3)) : readValue(row, feature);
}

function leastLane(pair: v128): f64 {
  return f64x2.extract_lane(f64x2.pmin(pair, v128.shuffle<f64>(pair, pair, 1, 0)), 0);
}

export function greatestLane(pair: v128): f64 {
  return f64x2.extract_lane(f64x2.pmax(pair, v128.shuffle<f64>(pair, pair, 1, 0)), 0);
}

/** Fills `rowValues`. An odd number of rows gets the last one twice. */
export function gatherValues(feature: usize): void {
  if (!inWindow) gatherFrom(feature, DATA);
  else if (inline.always(isCoarse(feature))) inline.always(gatherFrom(feature, EXACT));
  else inline.always(gatherFrom(feature, EDGES));
}

function gatherFrom(feature: usize, source: i32): void {
  const column = source === EXACT ? inline.always(columnOf(feature)) : codesByRow + feature;
  const stride = source === EXACT ? exactCols << 3 : colCount;
  const own = edges + (feature << 11);
  const last = rows + ((first + size - 1) << 2);
  let least = f64x2.splat(Infinity);
  let most = f64x2.splat(-Infinity);
  for (let row = rows + (first << 2), to = rowValues; row <= last; row += 8, to += 16) {
    const next = row + (usize(row < last) << 2);
    let a = column + load<usize>(row) * stride;
    let b = column + load<usize>(next) * stride;
    if (source === EDGES) {
      a = own + (usize(load<u8>(a)) << 3);
      b = own + (usize(load<u8>(b)) << 3);
    }
    const two =
      source === DATA
        ? f64x2(readValue(load<usize>(row), feature), readValue(load<usize>(next), feature))
        : v128.load64_lane(b, v128.load64_zero(a), 1);
    v128.store(to, two);
    least = f64x2.pmin(least, two);
    most = f64x2.pmax(most, two);
  }
  low = inline.always(leastLane(least));
  high = inline.always(greatestLane(most));
}

/** Makes keys of the gathered values: 0 up to `limit`, 1 above it, and for gaps their own. Returns the least value above. */
export function keyBySide(limit: f64): f64 {
  const limits = f64x2.splat(limit);
  const never = f64x2.splat(Infinity);
  let next = never;
  let at = rowValues;
  for (let key = inline.always(freshKeys()), stop = key + size; key < stop; key += 2, at += 16) {
    const two = v128.load(at);
    const isAbove = f64x2.lt(limits, two);
    const keys = v128.or(v128.and(isAbove, i64x2.splat(1)), f64x2.ne(two, two));
    next = f64x2.pmin(next, v128.bitselect(two, never, isAbove));
    v128.store16_lane(key, v128.shuffle<u8>(keys, keys, 0, 8, 0, 8, 0, 8, 0, 8, 0, 8, 0, 8, 0, 8, 0, 8), 0);
  }
  return inline.always(leastLane(next));
}

/** Finds the range of values in each of two slots of a coarse feature's keys. */
export function measureSlots(feature: usize, keys: usize, left: u32, right: u32): void {
  // Each vector holds a slot's least value and minus its greatest.
  const never = f64x2.splat(Infinity);
  let lefts = never;
  let rights = never;
  for (let at = picked, end = pick(keys, left, right); at < end; at += 4) {
    const place = load<usize>(at);
    const both = f64x2.mul(f64x2.splat(inline.always(valueAt(feature, place))), f64x2(1, -1));
    const isLeft = i32x4.splat(-i32(load<u8>(keys + place) === left));
    lefts = f64x2.pmin(lefts, v128.bitselect(both, never, isLeft));
    rights = f64x2.pmin(rights, v128.bitselect(never, both, isLeft));
  }
  low = f64x2.extract_lane(lefts, 0);
  leftHigh = -f64x2.extract_lane(lefts, 1);
  rightLow = f64x2.extract_lane(rights, 0);
  high = -f64x2.extract_lane(rights, 1);
}
