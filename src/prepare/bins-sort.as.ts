/** Sorts f64 in place by a bitonic network (Batcher 1968), which has no branch on them. It pads to a power of two, 4 at least. */
export function sortValues(values: usize, count: usize): void {
  let bytes: usize = 32;
  while (bytes < count << 3) bytes <<= 1;
  const end = values + bytes;
  for (let at = values + (count << 3); at < end; at += 8) store<f64>(at, Infinity);
  for (let at = values; at < end; at += 32) inline.always(orderPairs(at, v128.load(at), v128.load(at, 16)));
  for (let run: usize = 32; run <= bytes; run <<= 1) {
    fold(values, end, run);
    for (let gap = run >> 2; gap > 16; gap >>= 1) halve(values, end, gap);
    orderFours(values, end);
  }
}

function reverse(pair: v128): v128 {
  return v128.shuffle<f64>(pair, pair, 1, 0);
}

/** Compares each run's two sorted halves from its ends inwards, which leaves the lesser values in the first. */
function fold(values: usize, end: usize, run: usize): void {
  for (let start = values; start < end; start += run) {
    for (let low = start, high = start + run - 16; low < high; low += 16, high -= 16) {
      const a = v128.load(low);
      const b = inline.always(reverse(v128.load(high)));
      v128.store(low, f64x2.pmin(a, b));
      v128.store(high, inline.always(reverse(f64x2.pmax(b, a))));
    }
  }
}

/** Compares values that are `gap` bytes apart. */
function halve(values: usize, end: usize, gap: usize): void {
  for (let offset: usize = 0, bytes = end - values; offset < bytes; offset = (offset + 32 + gap) & ~gap) {
    const low = values + offset;
    const high = low + gap;
    const a = v128.load(low);
    const b = v128.load(high);
    const c = v128.load(low, 16);
    const d = v128.load(high, 16);
    v128.store(low, f64x2.pmin(a, b));
    v128.store(low, f64x2.pmin(c, d), 16);
    v128.store(high, f64x2.pmax(b, a));
    v128.store(high, f64x2.pmax(d, c), 16);
  }
}

/** The last two halvings. */
function orderFours(values: usize, end: usize): void {
  for (let at = values; at < end; at += 32) {
    const a = v128.load(at);
    const b = v128.load(at, 16);
    inline.always(orderPairs(at, f64x2.pmin(a, b), f64x2.pmax(b, a)));
  }
}

function orderPairs(to: usize, front: v128, back: v128): void {
  const firsts = v128.shuffle<f64>(front, back, 0, 2);
  const seconds = v128.shuffle<f64>(front, back, 1, 3);
  const lesser = f64x2.pmin(firsts, seconds);
  const greater = f64x2.pmax(seconds, firsts);
  v128.store(to, v128.shuffle<f64>(lesser, greater, 0, 2));
  v128.store(to, v128.shuffle<f64>(lesser, greater, 1, 3), 16);
}

/** How many of the sorted values are less than `value`, but at most `count` − 1. */
export function placeOf(value: f64, sorted: usize, count: usize): usize {
  let place: usize = 0;
  while (count > 1) {
    const step = count >> 1;
    place += step & -usize(load<f64>(sorted + ((place + step - 1) << 3)) < value);
    count -= step;
  }
  return place;
}
