// Many servers turn speculative store bypass off, and there a load waits until the address of every earlier store is
// known. So a node's keys are gathered in a pass of their own, and the passes that scatter read several at a time.
import { bestKeys } from "./best.as";
import { first, size } from "./node.as";
import { codesByRow, colCount, gaps, otherKeys, picked, rows, someKeys } from "./settings.as";
import { columnLength, columns, inWindow } from "./window.as";

/** As in bins-layout.ts. */
export const GAP_BIN: u32 = 255;
/** A node this small has few rows in each cache line of a column, and all its rows' features fit in cache. */
export const SMALL_NODE: usize = 2048;

/** The keys in hand: a byte for each row of the node. */
export let slots: usize = 0;
/** Set by `measureKeys`. */
export let lowKey: u32 = 0;
export let highKey: u32 = 0;
export let zeroKeys: usize = 0;

export function hasGaps(feature: usize): bool {
  return load<bool>(gaps + feature);
}

/** Takes room for new keys that leaves the best cut's alone. */
export function freshKeys(): usize {
  slots = select<usize>(otherKeys, someKeys, bestKeys === someKeys);
  return slots;
}

/** Makes a feature's codes the keys in hand. It runs up to three rows past the node, which may lie outside the window. */
export function gatherKeys(feature: usize): void {
  const isSmall = size <= SMALL_NODE && inWindow;
  const keys = isSmall ? codesByRow + feature : columns + feature * columnLength;
  const stride = isSmall ? colCount : 1;
  let slot = inline.always(freshKeys());
  for (let row = rows + (first << 2), stop = slot + size; slot < stop; slot += 4, row += 16) {
    const a = u32(load<u8>(keys + load<usize>(row) * stride));
    const b = u32(load<u8>(keys + load<usize>(row, 4) * stride));
    const c = u32(load<u8>(keys + load<usize>(row, 8) * stride));
    const d = u32(load<u8>(keys + load<usize>(row, 12) * stride));
    store<u32>(slot, a | (b << 8) | (c << 16) | (d << 24));
  }
  inline.always(measureKeys());
}

/** The least of sixteen bytes. */
function leastOf(bytes: v128): u32 {
  let least = i8x16.min_u(bytes, v128.shuffle<i64>(bytes, bytes, 1, 0));
  least = i8x16.min_u(least, i64x2.shr_u(least, 32));
  least = i8x16.min_u(least, i64x2.shr_u(least, 16));
  return i8x16.extract_lane_u(i8x16.min_u(least, i64x2.shr_u(least, 8)), 0);
}

/** Pads new keys with sixteen copies of the first, finds their range, and counts those that are 0. */
export function measureKeys(): void {
  const zero = i8x16.splat(0);
  const stop = slots + size;
  let low = v128.load8_splat(slots);
  let high = low;
  let zeros: usize = 0;
  v128.store(stop, low);
  for (let at = slots; at < stop; at += 16) {
    const keys = v128.load(at);
    low = i8x16.min_u(low, keys);
    high = i8x16.max_u(high, keys);
    zeros += popcnt(i8x16.bitmask(i8x16.eq(keys, zero)));
  }
  lowKey = inline.always(leastOf(low));
  highKey = 255 - inline.always(leastOf(v128.not(high)));
  zeroKeys = zeros - (load<u8>(slots) === 0 ? -size & 15 : 0);
}

/** Lists in `picked` the places in the node of the rows with either key, and returns the list's end. */
export function pick(keys: usize, one: u32, other: u32): usize {
  const ones = i8x16.splat(i8(one));
  const others = i8x16.splat(i8(other));
  const count = size;
  let end = picked;
  for (let i: usize = 0; i < count; i += 16) {
    const block = v128.load(keys + i);
    let bits = i8x16.bitmask(v128.or(i8x16.eq(block, ones), i8x16.eq(block, others)));
    for (bits &= (1 << min<u32>(u32(count - i), 16)) - 1; bits !== 0; bits &= bits - 1, end += 4)
      store<u32>(end, i + ctz(bits));
  }
  return end;
}

function nonZeros(at: usize): u32 {
  return i8x16.bitmask(i8x16.ne(v128.load(at), i8x16.splat(0)));
}

/** Like `pick`, for the keys in hand that are not 0. */
export function listNonZeros(): usize {
  const keys = slots;
  let end = picked;
  for (let i: usize = 0; i < size; i += 32) {
    let bits = inline.always(nonZeros(keys + i)) | (inline.always(nonZeros(keys + i + 16)) << 16);
    if (size - i < 32) bits &= (u32(1) << u32(size - i)) - 1;
    let at = end;
    for (end += popcnt(bits) << 2; at < end; at += 16) {
      store<u32>(at, i + ctz(bits));
      bits &= bits - 1;
      store<u32>(at, i + ctz(bits), 4);
      bits &= bits - 1;
      store<u32>(at, i + ctz(bits), 8);
      bits &= bits - 1;
      store<u32>(at, i + ctz(bits), 12);
      bits &= bits - 1;
    }
  }
  return end;
}
