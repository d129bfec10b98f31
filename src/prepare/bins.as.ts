// Bins one column, whose f64 values are `stride` bytes apart. bins-layout.ts describes the results.
import { quantileEdges } from "./bins-edges.as";
import { placeOf, sortValues } from "./bins-sort.as";

const BINS: usize = 256;
const GAP_BIN: usize = 255;
const CELLS: usize = 4096;
const HASH_BITS: u32 = 11;
const HASH_SLOTS: usize = 1 << HASH_BITS;
// Flags beside a column's number of bins, as in bins.task.ts.
const COARSE: usize = 1 << 9;
const GAPS: usize = 1 << 10;

/** Returns the number of bins, with flags. `weights` is 0 if there are none. */
export function binColumn(
  values: usize,
  stride: usize,
  rows: usize,
  levels: usize,
  maxBins: usize,
  weights: usize,
  room: usize,
  codes: usize,
  edges: usize,
): usize {
  let size =
    levels > 0 ? binCodes(values, stride, rows, codes, levels) : binDistinct(values, stride, rows, room, codes, edges);
  if (levels === 0 && size > maxBins) {
    size = quantileEdges(values, stride, rows, weights, room, edges, min(maxBins, GAP_BIN));
    store<f64>(edges + ((size - 1) << 3), binByEdges(values, stride, rows, room, codes, edges, size));
    size |= COARSE;
  }
  if (size === BINS || !holdsGap(codes, rows)) return size;
  store<f64>(edges + (GAP_BIN << 3), NaN);
  return size | GAPS;
}

function holdsGap(codes: usize, rows: usize): bool {
  for (let row: usize = 0; row < rows; row += 16) {
    const bits = i8x16.bitmask(i8x16.eq(v128.load(codes + row), i8x16.splat(-1)));
    if (bits !== 0) return row + ctz(bits) < rows;
  }
  return false;
}

export function binCodes(values: usize, stride: usize, rows: usize, codes: usize, levels: usize): usize {
  for (const stop = codes + rows; codes < stop; codes++, values += stride)
    store<u8>(codes, Number.isNaN(load<f64>(values)) ? GAP_BIN : i32(load<f64>(values)));
  return levels;
}

/** Gives each distinct value its own bin and returns their number, or more than `BINS` if there are too many. */
function binDistinct(values: usize, stride: usize, rows: usize, table: usize, codes: usize, edges: usize): usize {
  // The table holds a value's place in the order seen, plus 1.
  for (let at: usize = 0; at < 2 * HASH_SLOTS; at += 16) v128.store(table + at, i16x8.splat(0));
  let size: usize = 0;
  let gaps: usize = 0;
  for (let code = codes, stop = codes + rows; code < stop; code++, values += stride) {
    const value = load<f64>(values);
    if (Number.isNaN(value)) {
      store<u8>(code, GAP_BIN);
      gaps = 1;
      continue;
    }
    // Adding 0 makes −0 meet 0.
    const bits = reinterpret<u64>(value + 0);
    let slot = usize(((u32(bits) ^ (u32(bits >> 32) * 0x2c1b3c6d)) * 0x9e3779b1) >> (32 - HASH_BITS));
    let seen = usize(load<u16>(table + (slot << 1)));
    while (seen > 0 && load<f64>(edges + (seen << 3) - 8) !== value) {
      slot = (slot + 1) & (HASH_SLOTS - 1);
      seen = load<u16>(table + (slot << 1));
    }
    if (seen === 0) {
      if (size === BINS) return BINS + 1;
      store<f64>(edges + (size << 3), value);
      seen = ++size;
      store<u16>(table + (slot << 1), seen);
    }
    store<u8>(code, seen - 1);
  }
  if (size + gaps > BINS) return BINS + 1;
  sortBins(table, size, codes, rows, edges);
  return size;
}

function sortBins(room: usize, size: usize, codes: usize, rows: usize, edges: usize): void {
  const sorted = room + BINS;
  for (let i: usize = 0; i < size << 3; i += 8) store<f64>(sorted + i, load<f64>(edges + i));
  sortValues(sorted, size);
  store<u8>(room + GAP_BIN, GAP_BIN);
  for (let seen: usize = 0; seen < size; seen++) {
    store<u8>(room + seen, inline.always(placeOf(load<f64>(edges + (seen << 3)), sorted, size)));
    store<f64>(edges + (seen << 3), load<f64>(sorted + (seen << 3)));
  }
  for (const stop = codes + rows; codes < stop; codes++) store<u8>(codes, load<u8>(room + load<u8>(codes)));
}

/** Which of CELLS equal stretches a value is in. It never falls as the value rises. */
function cellOf(value: f64, low: f64, scale: f64): usize {
  const cell = f64x2.pmin(f64x2.pmax(f64x2.splat(0), f64x2.splat((value - low) * scale)), f64x2.splat(f64(CELLS)));
  // The sum has the whole number in its low bits.
  return i32x4.extract_lane(f64x2.add(cell, f64x2.splat(4503599627370496.0)), 0);
}

/**
 * A table gives each cell's first bin, so that only values in a cell with several edges need a search. The last edge
 * becomes +∞, and the largest value is returned: a sample may have missed it.
 */
export function binByEdges(
  values: usize,
  stride: usize,
  rows: usize,
  firstBins: usize,
  codes: usize,
  edges: usize,
  size: usize,
): f64 {
  store<f64>(edges + ((size - 1) << 3), Infinity);
  const low = load<f64>(edges);
  const scale = size > 2 ? f64(CELLS) / (load<f64>(edges + ((size - 2) << 3)) - low) : 0;
  for (let bin: usize = 0, cell: usize = 0; bin < size; bin++) {
    const end = bin + 1 < size ? cellOf(load<f64>(edges + (bin << 3)), low, scale) + 1 : CELLS + 1;
    for (; cell < end; cell += 16) v128.store(firstBins + cell, i8x16.splat(i8(bin)));
    cell = end;
  }
  let largest = -Infinity;
  for (const stop = codes + rows; codes < stop; codes++, values += stride) {
    const value = load<f64>(values);
    let bin = usize(load<u8>(firstBins + inline.always(cellOf(value, low, scale))));
    bin += usize(value > load<f64>(edges + (bin << 3)));
    if (!(value <= load<f64>(edges + (bin << 3)))) bin = Number.isNaN(value) ? GAP_BIN : placeOf(value, edges, size);
    store<u8>(codes, bin);
    if (value > largest) largest = value;
  }
  return largest;
}
