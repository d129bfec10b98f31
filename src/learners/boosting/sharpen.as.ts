// Finds the best cut of one feature by how much it explains of the targets' variance or the classes' Gini impurity.
// A set of rows has `width` f64: a sum per class or for the target, then the weight, then the number of rows.
import { placeOf, sortValues } from "../../prepare/bins-sort.as";
import { between } from "../trees/kernels/between.as";

declare const rows: usize;
declare const targets: usize;
declare const weights: usize;
declare const byClass: bool;
declare const width: usize;
declare const minRows: f64;
/** Room for the sums left of a cut, those of all rows, and each bin's. */
declare const left: usize;
declare const total: usize;
declare const bins: usize;

/** A bin with this many times the usual rows is one common value's, and has no cut inside. */
const CROWDED: f64 = 4;

// The best cut so far, and the bins beside it that are worth a closer look.
let best: f64 = 0;
let firstOpen: u32 = 0;
let lastOpen: u32 = 0;

function setsAfter(sums: usize, count: usize): usize {
  return sums + ((count * width) << 3);
}

function clear(sums: usize, count: usize): void {
  for (const end = setsAfter(sums, count); sums < end; sums += 8) store<f64>(sums, 0);
}

function addSet(to: usize, from: usize): void {
  for (let k: usize = 0; k < width << 3; k += 8) store<f64>(to + k, load<f64>(to + k) + load<f64>(from + k));
}

/** Where in a set a row's own sum is. */
function placeInSet(row: usize): usize {
  return byClass ? i32(load<f32>(targets + (row << 2))) << 3 : 0;
}

function addRow(sums: usize, place: usize, row: usize): void {
  const weight = f64(load<f32>(weights + (row << 2)));
  const term = byClass ? weight : weight * (load<f64>(targets + (row << 3)) - load<f64>(targets));
  const tail = sums + ((width - 2) << 3);
  store<f64>(sums + place, load<f64>(sums + place) + term);
  v128.store(tail, f64x2.add(v128.load(tail), f64x2.replace_lane(f64x2.splat(1), 0, weight)));
}

/** Four rows' addresses are known before any store (see trees/kernels/gather.as.ts). */
function fillBins(codes: usize): void {
  let row: usize = 0;
  for (; row + 4 <= rows; row += 4) {
    const four = load<u32>(codes + row);
    const places = byClass ? i32x4.shl(i32x4.trunc_sat_f32x4_s(v128.load(targets + (row << 2))), 3) : i32x4.splat(0);
    inline.always(addRow(setsAfter(bins, four & 255), i32x4.extract_lane(places, 0), row));
    inline.always(addRow(setsAfter(bins, (four >> 8) & 255), i32x4.extract_lane(places, 1), row + 1));
    inline.always(addRow(setsAfter(bins, (four >> 16) & 255), i32x4.extract_lane(places, 2), row + 2));
    inline.always(addRow(setsAfter(bins, four >> 24), i32x4.extract_lane(places, 3), row + 3));
  }
  for (; row < rows; row++) addRow(setsAfter(bins, load<u8>(codes + row)), placeInSet(row), row);
}

function rowsOf(sums: usize): f64 {
  return load<f64>(setsAfter(sums, 1) - 8);
}

function gain(): f64 {
  if (min(rowsOf(left), rowsOf(total) - rowsOf(left)) < minRows) return 0;
  const weight = (width - 2) << 3;
  const share = load<f64>(left + weight) / load<f64>(total + weight);
  let squares: f64 = 0;
  for (let k: usize = 0; k < weight; k += 8) {
    const excess = load<f64>(left + k) - share * load<f64>(total + k);
    squares += excess * excess;
  }
  return squares / (share * (1 - share));
}

/** The last bin left of the best cut, or −1. */
export function bestEdge(codes: usize, size: usize): i32 {
  clear(left, 1);
  clear(total, 1);
  clear(bins, 256);
  fillBins(codes);
  for (let bin: usize = 0; bin < size; bin++) addSet(total, setsAfter(bins, bin));
  let edge = -1;
  best = 0;
  for (let bin: usize = 0; bin + 1 < size; bin++) {
    addSet(left, setsAfter(bins, bin));
    const own = gain();
    if (!(own > best)) continue;
    best = own;
    edge = i32(bin);
  }
  if (edge < 0) return edge;
  const most = (CROWDED * f64(rows)) / f64(size) + CROWDED;
  firstOpen = edge + i32(rowsOf(setsAfter(bins, edge)) > most);
  lastOpen = edge + i32(rowsOf(setsAfter(bins, edge + 1)) <= most);
  return edge;
}

/** Lists the rows from `row`, a multiple of 16, up to `end` that are in the open bins, and returns their number. */
export function listOpen(list: usize, codes: usize, row: u32, end: u32): usize {
  const low = i8x16.splat(i8(firstOpen));
  const high = i8x16.splat(i8(lastOpen));
  let next = list;
  for (; row < end; row += 16) {
    const own = v128.load(codes + row);
    let bits = i8x16.bitmask(v128.and(i8x16.ge_u(own, low), i8x16.le_u(own, high)));
    for (bits &= (1 << min<u32>(end - row, 16)) - 1; bits !== 0; bits &= bits - 1, next += 4)
      store<u32>(next, row + ctz(bits));
  }
  return (next - list) >> 2;
}

/** The threshold of a better cut among the listed rows, or else the present one. `room` has three f64 for each, and four more. */
export function bestThreshold(list: usize, values: usize, count: usize, room: usize, threshold: f64): f64 {
  const sorted = room;
  memory.copy(sorted, values, count << 3);
  sortValues(sorted, count);
  // Equal values take their places in the order of the list.
  const order = room + (count << 4) + 32;
  const taken = order + (count << 2);
  for (let i: usize = 0; i < count; i++) {
    const first = placeOf(load<f64>(values + (i << 3)), sorted, count) << 2;
    store<u32>(order + first + load<u32>(taken + first), load<u32>(list + (i << 2)));
    store<u32>(taken + first, load<u32>(taken + first) + 4);
  }
  clear(left, 1);
  for (let bin: usize = 0; bin < firstOpen; bin++) addSet(left, setsAfter(bins, bin));
  for (let i: usize = 0; i + 1 < count; i++) {
    const row = load<usize>(order + (i << 2));
    addRow(left, placeInSet(row), row);
    const below = load<f64>(sorted + (i << 3));
    const above = load<f64>(sorted + (i << 3), 8);
    const own = below < above ? gain() : 0;
    // The margin keeps rounding from passing the present cut off as a better one.
    if (own <= best * (1 + 1e-9)) continue;
    best = own;
    threshold = between(below, above, 0.5);
  }
  return threshold;
}
