// Takes a tile of rows through small trees by applying every split to all rows, eight at a time. That is more
// comparisons than a descent makes, but none waits for another. nodes.ts describes the trees.
import { FEATURE_SHIFT, GAP_GOES_RIGHT, levelGoesRight, ON_CATEGORY } from "./tests.as";

/** As in batch.ts. A tile is column-major, and the surplus keeps its columns out of each other's cache sets. */
const TILE_ROWS: usize = 128;
const COLUMN_BYTES: usize = TILE_ROWS * 8 + 64;

function compareTwo(values: usize, limit: v128, atMost: bool): v128 {
  return atMost ? f64x2.le(v128.load(values), limit) : f64x2.lt(limit, v128.load(values));
}

function compareFour(values: usize, limit: v128, atMost: bool): v128 {
  const front = inline.always(compareTwo(values, limit, atMost));
  // Narrowing keeps a mask a mask, in one instruction; a shuffle would take four.
  return i16x8.narrow_i32x4_s(front, inline.always(compareTwo(values + 16, limit, atMost)));
}

/** A gap fails every comparison, so the rows at `node` go where gaps do unless theirs holds. */
function splitNumbers(places: usize, column: usize, node: i32, left: i32, threshold: f64, gapsRight: bool): void {
  const limit = f64x2.splat(threshold);
  const own = i16x8.splat(i16(node));
  const distance = i16x8.splat(i16(left + i32(gapsRight) - node));
  for (const end = places + (TILE_ROWS << 1); places < end; places += 16, column += 64) {
    const holds = i16x8.narrow_i32x4_s(
      inline.always(compareFour(column, limit, gapsRight)),
      inline.always(compareFour(column + 32, limit, gapsRight)),
    );
    const step = gapsRight ? i16x8.add(distance, holds) : i16x8.sub(distance, holds);
    const at = v128.load(places);
    v128.store(places, i16x8.add(at, v128.and(i16x8.eq(at, own), step)));
  }
}

function splitLevels(places: usize, column: usize, node: i32, left: i32, set: usize, test: i32): void {
  const own = i16x8.splat(i16(node));
  for (let first: usize = 0; first < TILE_ROWS; first += 32) {
    let bits: u32 = 0;
    for (let i: usize = 0; i < 32; i += 8)
      bits |= i16x8.bitmask(i16x8.eq(v128.load(places + ((first + i) << 1)), own)) << i;
    for (; bits !== 0; bits &= bits - 1) {
      const row = first + ctz(bits);
      store<u16>(places + (row << 1), left + levelGoesRight(test, set, load<f64>(column + (row << 3))));
    }
  }
}

/** Adds one tree's leaves to `sums`, which is laid out like the tile. `places` has room for a u16 per row. */
function addTree(nodes: usize, values: usize, size: i32, sets: usize, tile: usize, sums: usize, places: usize): void {
  for (let i: usize = 0; i < TILE_ROWS << 1; i += 16) v128.store(places + i, i16x8.splat(0));
  for (let node = 0; node < size; node++) {
    const test = load<i32>(nodes + (node << 3));
    if (test < 0) continue;
    const left = node + load<i32>(nodes + (node << 3), 4);
    const value = load<f64>(values + (node << 3));
    const column = tile + usize(test >> FEATURE_SHIFT) * COLUMN_BYTES;
    const gapsRight = (test & GAP_GOES_RIGHT) !== 0;
    if (test & ON_CATEGORY) splitLevels(places, column, node, left, sets + (usize(value) << 2), test);
    else if (gapsRight) inline.always(splitNumbers(places, column, node, left, value, true));
    else inline.always(splitNumbers(places, column, node, left, value, false));
  }
  for (let row: usize = 0; row < TILE_ROWS; row++) {
    const leaf = usize(load<u16>(places + (row << 1))) << 3;
    const at = sums + load<usize>(nodes + leaf, 4) * COLUMN_BYTES + (row << 3);
    store<f64>(at, load<f64>(at) + load<f64>(values + leaf));
  }
}

/** Copies row-major values to a tile, or back. */
function turn(matrix: usize, rows: usize, cols: usize, tile: usize, back: bool): void {
  for (let row: usize = 0; row < rows; row++) {
    for (let at = tile + (row << 3), stop = matrix + (cols << 3); matrix < stop; matrix += 8, at += COLUMN_BYTES)
      store<f64>(back ? matrix : at, load<f64>(back ? at : matrix));
  }
}

/** Takes up to a tile of rows. `roots` ends with the number of nodes, and `tile` has room for the sums and one column more. */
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
  const places = tileSums + outputs * COLUMN_BYTES;
  inline.always(turn(x, rows, cols, tile, false));
  inline.always(turn(sums, rows, outputs, tileSums, false));
  for (const end = roots + (trees << 2); roots < end; roots += 4) {
    const root = load<i32>(roots);
    addTree(nodes + (root << 3), values + (root << 3), load<i32>(roots, 4) - root, sets, tile, tileSums, places);
  }
  inline.always(turn(sums, rows, outputs, tileSums, true));
}
