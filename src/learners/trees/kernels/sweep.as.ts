// Takes a tile of rows through small trees, with a bit for each row in each node. A split compares all rows, unless none
// reach it. That is more comparisons than a descent makes, but none waits for another. nodes.ts describes the trees.
import { FEATURE_SHIFT, GAP_GOES_RIGHT, levelGoesRight, ON_CATEGORY } from "./tests.as";

/** As in batch.ts. A tile is column-major, and the surplus keeps its columns out of each other's cache sets. */
const TILE_ROWS: usize = 64;
const COLUMN_BYTES: usize = TILE_ROWS * 8 + 64;

function compareTwo(values: usize, limit: v128, atMost: bool): v128 {
  return atMost ? f64x2.le(v128.load(values), limit) : f64x2.lt(limit, v128.load(values));
}

function compareFour(values: usize, limit: v128, atMost: bool): v128 {
  const front = inline.always(compareTwo(values, limit, atMost));
  // Narrowing keeps a mask a mask, in one instruction; a shuffle would take four.
  return i16x8.narrow_i32x4_s(front, inline.always(compareTwo(values + 16, limit, atMost)));
}

function compareEight(values: usize, limit: v128, atMost: bool): v128 {
  const front = inline.always(compareFour(values, limit, atMost));
  return i16x8.narrow_i32x4_s(front, inline.always(compareFour(values + 32, limit, atMost)));
}

function compareAll(column: usize, threshold: f64, atMost: bool): u64 {
  const limit = f64x2.splat(threshold);
  let bits: u64 = 0;
  for (let row: u64 = 0; row < TILE_ROWS; row += 16, column += 128) {
    const front = inline.always(compareEight(column, limit, atMost));
    const all = i8x16.narrow_i16x8_s(front, inline.always(compareEight(column + 64, limit, atMost)));
    bits |= u64(i8x16.bitmask(all)) << row;
  }
  return bits;
}

/** Which of the `rows` go right, and perhaps others. A gap fails every comparison. */
function rightRows(rows: u64, column: usize, test: i32, value: f64, sets: usize): u64 {
  if (!(test & ON_CATEGORY)) {
    if (test & GAP_GOES_RIGHT) return ~inline.always(compareAll(column, value, true));
    return inline.always(compareAll(column, value, false));
  }
  let right: u64 = 0;
  for (; rows !== 0; rows &= rows - 1) {
    const code = load<f64>(column + (usize(ctz(rows)) << 3));
    right |= u64(levelGoesRight(test, sets + (usize(value) << 2), code)) << ctz(rows);
  }
  return right;
}

/** Adds one tree's leaves to `sums`, which is laid out like the tile. `members` has room for a u64 per node. */
function addTree(nodes: usize, values: usize, size: i32, sets: usize, tile: usize, sums: usize, members: usize): void {
  store<i64>(members, -1);
  for (let node: usize = 0, end = usize(size) << 3; node < end; node += 8) {
    const test = load<i32>(nodes + node);
    const link = load<usize>(nodes + node, 4);
    const value = load<f64>(values + node);
    let rows = load<u64>(members + node);
    if (test < 0) {
      for (const own = sums + link * COLUMN_BYTES; rows !== 0; rows &= rows - 1) {
        const at = own + (usize(ctz(rows)) << 3);
        store<f64>(at, load<f64>(at) + value);
      }
      continue;
    }
    const column = tile + usize(test >> FEATURE_SHIFT) * COLUMN_BYTES;
    const right = rows === 0 ? 0 : inline.always(rightRows(rows, column, test, value, sets));
    store<u64>(members + node + (link << 3), rows & ~right);
    store<u64>(members + node + (link << 3), rows & right, 8);
  }
}

/** Copies row-major values to a tile, or back. */
function turn(matrix: usize, rows: usize, cols: usize, tile: usize, back: bool): void {
  for (let row: usize = 0; row < rows; row++) {
    for (let at = tile + (row << 3), stop = matrix + (cols << 3); matrix < stop; matrix += 8, at += COLUMN_BYTES)
      store<f64>(back ? matrix : at, load<f64>(back ? at : matrix));
  }
}

/** Takes up to a tile of rows. `roots` ends with the number of nodes, and `tile` has room for the sums and then `members`. */
export function sweep(
  roots: usize,
  trees: usize,
  nodes: usize,
  values: usize,
  sets: usize,
  x: usize,
  rows: usize,
  cols: usize,
  sums: usize,
  outputs: usize,
  tile: usize,
): void {
  const tileSums = tile + cols * COLUMN_BYTES;
  const members = tileSums + outputs * COLUMN_BYTES;
  inline.always(turn(x, rows, cols, tile, false));
  inline.always(turn(sums, rows, outputs, tileSums, false));
  for (const end = roots + (trees << 2); roots < end; roots += 4) {
    const root = load<i32>(roots);
    addTree(nodes + (root << 3), values + (root << 3), load<i32>(roots, 4) - root, sets, tile, tileSums, members);
  }
  inline.always(turn(sums, rows, outputs, tileSums, true));
}
