// Builds the k-d tree that tree.ts describes. Rows stay in place: `entries` holds a key and a row's address for each.

const ENTRY: usize = 16;
const SAMPLED_POINTS: usize = 24;

function key(entries: usize, i: usize): f64 {
  return load<f64>(entries + i * ENTRY);
}

function cellOf(entries: usize, i: usize, column: usize): f64 {
  return load<f64>(load<usize>(entries + i * ENTRY, 8) + column * 8);
}

/** By mean absolute deviation, which an outlier sways less than the range or the variance. */
function widestColumn(entries: usize, start: usize, end: usize, cols: usize): usize {
  const stride = (end - start + SAMPLED_POINTS - 1) / SAMPLED_POINTS;
  const sampled = ((end - start + stride - 1) / stride) as f64;
  let widest: usize = 0;
  let greatest = 0.0;
  for (let j: usize = 0; j < cols; j++) {
    let mean = 0.0;
    for (let i = start; i < end; i += stride) mean += inline.always(cellOf(entries, i, j));
    mean /= sampled;
    let spread = 0.0;
    for (let i = start; i < end; i += stride) spread += abs(inline.always(cellOf(entries, i, j)) - mean);
    if (spread > greatest) widest = j;
    greatest = max(greatest, spread);
  }
  return widest;
}

/** Lomuto's partition, without a branch on the data. It gives the end of the keys below the pivot, or up to it. */
function partition(entries: usize, start: usize, end: usize, pivot: f64, orEqual: bool): usize {
  let to = entries + start * ENTRY;
  for (let at = to; at < entries + end * ENTRY; at += ENTRY) {
    const entry = v128.load(at);
    const value = f64x2.extract_lane(entry, 0);
    v128.store(at, v128.load(to));
    v128.store(to, entry);
    to += ((orEqual ? value <= pivot : value < pivot) as usize) * ENTRY;
  }
  return (to - entries) / ENTRY;
}

/** Hoare's "Find": afterwards no key before `rank` is greater than its own, and none after it is less. */
function selectRank(entries: usize, start: usize, end: usize, rank: usize): void {
  // Pivots at golden-ratio places keep sorted and periodic columns from taking quadratic time.
  for (let place: u32 = 0x9e3779b9; end - start > 1; place += 0x9e3779b9) {
    const pivot = key(entries, start + ((((place as u64) * ((end - start) as u64)) >> 32) as usize));
    let split = inline.always(partition(entries, start, end, pivot, false));
    if (split === start) {
      split = inline.always(partition(entries, start, end, pivot, true));
      if (rank < split || split === start) return;
    }
    if (rank < split) end = split;
    else start = split;
  }
}

function splitNode(
  entries: usize,
  cols: usize,
  firstLeaf: usize,
  columns: usize,
  values: usize,
  node: usize,
  start: usize,
  end: usize,
): void {
  if (node >= firstLeaf) return;
  const column = widestColumn(entries, start, end, cols);
  const middle = ((start / 8 + (end + 7) / 8) >> 1) * 8;
  for (let i = start; i < end; i++) store<f64>(entries + i * ENTRY, inline.always(cellOf(entries, i, column)));
  selectRank(entries, start, end, middle);
  let leftGreatest = key(entries, start);
  for (let i = start + 1; i < middle; i++) if (key(entries, i) > leftGreatest) leftGreatest = key(entries, i);
  store<usize>(columns + node * 4, column);
  store<f64>(values + node * 16, leftGreatest);
  store<f64>(values + node * 16, key(entries, middle), 8);
  splitNode(entries, cols, firstLeaf, columns, values, 2 * node, start, middle);
  splitNode(entries, cols, firstLeaf, columns, values, 2 * node + 1, middle, end);
}

export function build(
  data: usize,
  rows: usize,
  cols: usize,
  entries: usize,
  firstLeaf: usize,
  columns: usize,
  values: usize,
  order: usize,
): void {
  for (let i: usize = 0; i < rows; i++) store<usize>(entries + i * ENTRY, data + i * cols * 8, 8);
  splitNode(entries, cols, firstLeaf, columns, values, 1, 0, rows);
  for (let i: usize = 0; i < rows; i++)
    store<usize>(order + i * 4, (load<usize>(entries + i * ENTRY, 8) - data) / (cols * 8));
}

/** Copies the rows that `order` lists, each of `bytes`, a multiple of 4. It may write 12 bytes too many. */
export function takeRows(to: usize, data: usize, bytes: usize, order: usize, count: usize): void {
  for (let i: usize = 0; i < count; i++, to += bytes) {
    const row = data + load<usize>(order + i * 4) * bytes;
    for (let j: usize = 0; j < bytes; j += 16) v128.store(to + j, v128.load(row + j));
  }
}
