import { addAll, addSparse } from "./add-rows.as";
import { slots, zeroKeys } from "./gather.as";
import { size, width } from "./node.as";
import { counts, marks, minLeafRows, order, sums, totals } from "./settings.as";

/** What the last fill left behind. */
export let used: usize = 0;
let usedWidth: usize = 2;

/** Sums the node's rows by the keys in hand, and lists the slots in use in ascending order. */
export function fill(): void {
  const scattered = width > 2;
  inline.always(clear());
  const sparse = size >= 32 && zeroKeys > size >> 1;
  if (sparse) addSparse(scattered);
  else if (scattered) inline.always(addAll(true));
  else inline.always(addAll(false));
  inline.always(listMarked());
  if (sparse) inferZeroSlot();
  usedWidth = width;
  if (minLeafRows > 1) count();
}

function clear(): void {
  const base = sums;
  const stop = order + used;
  const stride = usedWidth << 3;
  if (stride === 16) {
    // Entries past the last are slots too, and clearing one twice does no harm.
    for (let at = order; at < stop; at += 4) {
      const four = load<u32>(at);
      v128.store(base + ((four & 255) << 4), f64x2.splat(0));
      v128.store(base + (((four >> 8) & 255) << 4), f64x2.splat(0));
      v128.store(base + (((four >> 16) & 255) << 4), f64x2.splat(0));
      v128.store(base + ((four >> 24) << 4), f64x2.splat(0));
    }
  } else {
    for (let at = order; at < stop; at++) {
      const slot = base + load<u8>(at) * stride;
      for (let offset: usize = 0; offset < stride; offset += 16) v128.store(slot + offset, f64x2.splat(0));
    }
  }
}

/** Slot 0 holds whatever the other slots lack of the node's totals. */
function inferZeroSlot(): void {
  const stride = width << 3;
  for (let offset: usize = 0; offset < stride; offset += 16) {
    let rest = v128.load(totals + offset);
    for (let i: usize = 1; i < used; i++)
      rest = f64x2.sub(rest, v128.load(sums + load<u8>(order + i) * stride + offset));
    v128.store(sums + offset, rest);
  }
}

/** Takes the marks of 64 slots as bits, and removes them. */
function takeMarks(at: usize): u64 {
  const low = u32(i8x16.bitmask(v128.load(at))) | (u32(i8x16.bitmask(v128.load(at, 16))) << 16);
  const high = u32(i8x16.bitmask(v128.load(at, 32))) | (u32(i8x16.bitmask(v128.load(at, 48))) << 16);
  v128.store(at, f64x2.splat(0));
  v128.store(at, f64x2.splat(0), 16);
  v128.store(at, f64x2.splat(0), 32);
  v128.store(at, f64x2.splat(0), 48);
  return u64(low) | (u64(high) << 32);
}

/** Writes four entries at a time, needed or not, so that a small node takes no branch that is hard to predict. */
function listBits(bits: u64, firstSlot: u32, at: usize): usize {
  const end = at + usize(popcnt(bits));
  do {
    store<u8>(at, firstSlot + u32(ctz(bits)));
    bits &= bits - 1;
    store<u8>(at, firstSlot + u32(ctz(bits)), 1);
    bits &= bits - 1;
    store<u8>(at, firstSlot + u32(ctz(bits)), 2);
    bits &= bits - 1;
    store<u8>(at, firstSlot + u32(ctz(bits)), 3);
    bits &= bits - 1;
    at += 4;
  } while (at < end);
  return end;
}

function listMarked(): void {
  const a = inline.always(takeMarks(marks));
  const b = inline.always(takeMarks(marks + 64));
  const c = inline.always(takeMarks(marks + 128));
  const d = inline.always(takeMarks(marks + 192));
  let at = inline.always(listBits(a, 0, order));
  at = inline.always(listBits(b, 64, at));
  at = inline.always(listBits(c, 128, at));
  used = inline.always(listBits(d, 192, at)) - order;
}

function count(): void {
  for (let i: usize = 0; i < used; i++) store<u32>(counts + (usize(load<u8>(order + i)) << 2), 0);
  const base = counts;
  const stop = slots + size;
  for (let slot = slots; slot < stop; ) {
    let eight = load<u64>(slot);
    for (const end = min(slot + 8, stop); slot < end; slot++, eight >>= 8) {
      const at = base + ((u32(eight) & 255) << 2);
      store<u32>(at, load<u32>(at) + 1);
    }
  }
}
