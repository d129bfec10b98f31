import { placeOf, sortValues } from "./bins-sort.as";

/** 32 values a bin. */
const SAMPLE_SIZE: usize = 8192;

/** Writes the edges of bins with about equal weight, and returns their number. A common value gets its own bin. */
export function quantileEdges(
  values: usize,
  stride: usize,
  rows: usize,
  weights: usize,
  room: usize,
  edges: usize,
  most: usize,
): usize {
  // `room` holds three arrays, each of the sample's size rounded up to a power of two.
  const spacing = min(2 * rows, SAMPLE_SIZE) << 3;
  const picked = room + 2 * spacing;
  const count = sample(values, stride, rows, picked, room);
  const distinct = room;
  const shares = room + spacing;
  sortValues(distinct, count);
  let last: usize = 0;
  store<f64>(shares, 0);
  for (let i: usize = 0; i < count << 3; i += 8) {
    const value = load<f64>(distinct + i);
    if (value !== load<f64>(distinct + last)) {
      last += 8;
      store<f64>(distinct + last, value);
      store<f64>(shares + last, 0);
    }
    store<f64>(shares + last, load<f64>(shares + last) + f64(weights === 0));
  }
  for (let i: usize = 0; weights !== 0 && i < count; i++) {
    const row = load<usize>(picked + (i << 2));
    const at = shares + (placeOf(load<f64>(values + row * stride), distinct, (last >> 3) + 1) << 3);
    store<f64>(at, load<f64>(at) + load<f64>(weights + (row << 3)));
  }
  return placeEdges(distinct, shares, last, edges, most);
}

/** `last` is the offset of the last distinct value. */
function placeEdges(distinct: usize, shares: usize, last: usize, edges: usize, most: usize): usize {
  // A value can fill only one bin, however common it is, so its surplus must not widen the other bins.
  let full = Infinity;
  let remaining: f64 = 0;
  for (let pass = 0; pass < 8; pass++) {
    const before = remaining;
    remaining = 0;
    for (let i: usize = 0; i <= last; i += 8) remaining += min(load<f64>(shares + i), full);
    if (pass === 7 || remaining === before) break;
    full = remaining / f64(most);
  }
  let size: usize = 0;
  let filled: f64 = 0;
  for (let i: usize = 0; i < last && size < most - 1; i += 8) {
    const own = load<f64>(shares + i);
    filled += min(own, full);
    if (filled * f64(most - size) < remaining && own < full && load<f64>(shares + i, 8) < full) continue;
    store<f64>(edges + (size++ << 3), load<f64>(distinct + i));
    remaining -= filled;
    filled = 0;
  }
  store<f64>(edges + (size << 3), load<f64>(distinct + last));
  return size + 1;
}

/** One row at random from each stretch of those without a gap: a fixed step could fall in with a cycle. */
function sample(values: usize, stride: usize, rows: usize, picked: usize, into: usize): usize {
  let present: usize = 0;
  for (let at = values, stop = at + rows * stride; at < stop; at += stride)
    present += usize(!Number.isNaN(load<f64>(at)));
  const count = min(present, SAMPLE_SIZE);
  let random = u32(rows);
  for (let i: usize = 0, row: usize = 0, passed: usize = 0; i < count; i++) {
    random = random * 1664525 + 1013904223;
    const start = usize((u64(i) * present) / count);
    const end = usize((u64(i + 1) * present) / count);
    const wanted = start + usize((u64(random) * (end - start)) >> 32);
    if (present === rows) row = wanted + 1;
    else while (passed <= wanted) passed += usize(!Number.isNaN(load<f64>(values + row++ * stride)));
    store<u32>(picked + (i << 2), row - 1);
    store<f64>(into + (i << 3), load<f64>(values + (row - 1) * stride));
  }
  return count;
}
