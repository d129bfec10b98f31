// A histogram has FEATURE_BYTES for each feature. Only the bins in use, rounded up to four, and the gap's are touched.
import { FEATURE_BYTES, GAP_BIN } from "./layout.as";

/** Rows are fetched in a pass of their own, where cache misses overlap (see trees/kernels/gather.as.ts). */
const TILE_ROWS: usize = 1024;
const GAP: usize = GAP_BIN * 16;

function usedBytes(size: u32): usize {
  return min<usize>(((size + 3) & ~3) << 4, GAP);
}

export function clear(histogram: usize, sizes: usize, cols: usize): void {
  const zero = i32x4.splat(0);
  for (let col: usize = 0; col < cols; col++, histogram += FEATURE_BYTES) {
    for (let at = histogram, end = at + usedBytes(load<u32>(sizes + (col << 2))); at < end; at += 64) {
      v128.store(at, zero);
      v128.store(at, zero, 16);
      v128.store(at, zero, 32);
      v128.store(at, zero, 48);
    }
    v128.store(histogram, zero, GAP);
  }
}

export function addBins(to: usize, from: usize, sizes: usize, cols: usize): void {
  for (let col: usize = 0; col < cols; col++, to += FEATURE_BYTES, from += FEATURE_BYTES) {
    for (let i: usize = 0, end = usedBytes(load<u32>(sizes + (col << 2))); i < end; i += 16)
      v128.store(to + i, i32x4.add(v128.load(to + i), v128.load(from + i)));
    v128.store(to, i32x4.add(v128.load(to, GAP), v128.load(from, GAP)), GAP);
  }
}

/** These two work on one feature's bins. */
export function subtractBins(to: usize, from: usize, size: u32): void {
  const gap = i32x4.sub(v128.load(to, GAP), v128.load(from, GAP));
  for (let at = to, end = to + usedBytes(size); at < end; at += 64, from += 64) {
    const first = i32x4.sub(v128.load(at), v128.load(from));
    const second = i32x4.sub(v128.load(at, 16), v128.load(from, 16));
    const third = i32x4.sub(v128.load(at, 32), v128.load(from, 32));
    const fourth = i32x4.sub(v128.load(at, 48), v128.load(from, 48));
    v128.store(at, first);
    v128.store(at, second, 16);
    v128.store(at, third, 32);
    v128.store(at, fourth, 48);
  }
  v128.store(to, gap, GAP);
}

export function sumBins(bins: usize, size: u32): v128 {
  let sum = v128.load(bins, GAP);
  for (let i: usize = 0, end = usedBytes(size); i < end; i += 16) sum = i32x4.add(sum, v128.load(bins + i));
  return sum;
}

/** `width` features at once, whose bins fit in the first-level cache. */
function addTile(bins: usize, terms: usize, words: usize, count: usize, width: usize): void {
  let nextLow = load<u32>(words);
  let nextHigh = load<u32>(words, 4);
  for (const end = words + (count << 3); words < end; words += 8, terms += 16) {
    const term = v128.load(terms);
    const low = nextLow;
    const high = nextHigh;
    // Read before this row's stores, which it would otherwise wait for.
    nextLow = load<u32>(words, 8);
    nextHigh = load<u32>(words, 12);
    let at = bins + ((low << 4) & 0xff0);
    v128.store(at, i32x4.add(v128.load(at), term));
    if (width < 2) continue;
    at = bins + ((low >> 4) & 0xff0);
    v128.store(at, i32x4.add(v128.load(at, FEATURE_BYTES), term), FEATURE_BYTES);
    if (width < 3) continue;
    at = bins + ((low >> 12) & 0xff0);
    v128.store(at, i32x4.add(v128.load(at, 2 * FEATURE_BYTES), term), 2 * FEATURE_BYTES);
    if (width < 4) continue;
    at = bins + ((low >> 20) & 0xff0);
    v128.store(at, i32x4.add(v128.load(at, 3 * FEATURE_BYTES), term), 3 * FEATURE_BYTES);
    if (width < 5) continue;
    at = bins + ((high << 4) & 0xff0);
    v128.store(at, i32x4.add(v128.load(at, 4 * FEATURE_BYTES), term), 4 * FEATURE_BYTES);
    if (width < 6) continue;
    at = bins + ((high >> 4) & 0xff0);
    v128.store(at, i32x4.add(v128.load(at, 5 * FEATURE_BYTES), term), 5 * FEATURE_BYTES);
    if (width < 7) continue;
    at = bins + ((high >> 12) & 0xff0);
    v128.store(at, i32x4.add(v128.load(at, 6 * FEATURE_BYTES), term), 6 * FEATURE_BYTES);
    if (width < 8) continue;
    at = bins + ((high >> 20) & 0xff0);
    v128.store(at, i32x4.add(v128.load(at, 7 * FEATURE_BYTES), term), 7 * FEATURE_BYTES);
  }
}

/** Adds the listed rows' terms. `codes` has a row every `stride` bytes, and `tile` has 24 bytes for each of TILE_ROWS. */
export function addRows(
  to: usize,
  list: usize,
  count: usize,
  terms: usize,
  codes: usize,
  stride: usize,
  cols: usize,
  tile: usize,
): void {
  const words = tile + (TILE_ROWS << 4);
  for (let done: usize = 0; done < count; done += TILE_ROWS, list += TILE_ROWS << 2) {
    const size = min(TILE_ROWS, count - done);
    const first = load<u32>(list);
    const isRun = load<u32>(list + ((size - 1) << 2)) - first === u32(size - 1);
    const ownTerms = isRun ? terms + (first << 4) : tile;
    if (!isRun) {
      for (let i: usize = 0; i < size; i++)
        v128.store(tile + (i << 4), v128.load(terms + (load<u32>(list + (i << 2)) << 4)));
    }
    for (let col: usize = 0, passes = (cols + 7) >> 3, width: usize = 0; passes > 0; col += width, passes--) {
      // A narrow pass costs more for each feature, so the passes are even.
      width = (cols - col + passes - 1) / passes;
      const group = codes + col;
      for (let i: usize = 0; i < size; i++)
        store<u64>(words + (i << 3), load<u64>(group + load<usize>(list + (i << 2)) * stride));
      const bins = to + col * FEATURE_BYTES;
      if (width === 8) inline.always(addTile(bins, ownTerms, words, size, 8));
      else if (width === 7) inline.always(addTile(bins, ownTerms, words, size, 7));
      else addTile(bins, ownTerms, words, size, width);
    }
  }
}
