// AᵀA for a block of rows, multiplied in int16, float32 or float64 and summed in float64. A panel is some columns of the
// block, row after row; as i32, a cell holds two rows' int16. The sums go panel by panel: a row of the panel's width for
// each column up to the panel's last.
import { addProduct } from "../kernels/simd.as";
import { columnAt, DENSE_ROW, SPARSE_ROW } from "./scatter-pack.as";

export { pack, packWhole } from "./scatter-pack.as";

function addTerm<T>(sum: v128, a: v128, b: v128): v128 {
  if (isInteger<T>()) return i32x4.add(sum, i32x4.dot_i16x8_s(a, b));
  return inline.always(addProduct<T>(sum, a, b));
}

function widenLow<T>(lanes: v128): v128 {
  return isInteger<T>() ? f64x2.convert_low_i32x4_s(lanes) : f64x2.promote_low_f32x4(lanes);
}

function addVector<T>(sums: usize, lanes: v128): usize {
  const low = sizeof<T>() === 4 ? widenLow<T>(lanes) : lanes;
  v128.store(sums, f64x2.add(v128.load(sums), low));
  if (sizeof<T>() === 8) return sums + 16;
  v128.store(sums, f64x2.add(v128.load(sums, 16), widenLow<T>(v128.shuffle<f64>(lanes, lanes, 1, 1))), 16);
  return sums + 32;
}

function addTwo<T>(sums: usize, left: v128, right: v128): usize {
  return inline.always(addVector<T>(inline.always(addVector<T>(sums, left)), right));
}

/** Lists each column's cells that are not 0, as the row's offset in a panel and the value. */
function listCells<T>(cells: usize, ends: usize, panels: usize, rows: usize, cols: usize): void {
  for (let j: usize = 0; j < cols; j++) {
    const column = columnAt<T>(panels, SPARSE_ROW, rows, j);
    for (let row: usize = 0; row < rows * SPARSE_ROW; row += SPARSE_ROW) {
      const bits = sizeof<T>() === 4 ? (load<u32>(column + row) as u64) : load<u64>(column + row);
      store<u32>(cells, row);
      if (sizeof<T>() === 4) store<u32>(cells, bits as u32, 4);
      else store<u64>(cells, bits, 4);
      cells += usize(bits << (65 - 8 * sizeof<T>()) !== 0) * (4 + sizeof<T>());
    }
    store<usize>(ends + j * 4, cells);
  }
}

/** One column's listed cells times a panel's rows; or, for `dense`, four whole columns times them. */
function addTile<T>(dense: bool, sums: usize, from: usize, end: usize, panel: usize): usize {
  let s0 = i32x4.splat(0);
  let s1 = s0;
  let s2 = s0;
  let s3 = s0;
  let s4 = s0;
  let s5 = s0;
  let s6 = s0;
  let s7 = s0;
  for (; from !== end; from += dense ? DENSE_ROW : 4 + sizeof<T>(), panel += dense ? DENSE_ROW : 0) {
    const row = dense ? panel : panel + load<u32>(from);
    const left = v128.load(row);
    const right = v128.load(row, 16);
    let x = dense ? v128.load_splat<T>(from) : v128.load_splat<T>(from, 4);
    s0 = addTerm<T>(s0, x, left);
    s1 = addTerm<T>(s1, x, right);
    if (dense) x = v128.load_splat<T>(from, sizeof<T>());
    s2 = addTerm<T>(s2, x, dense ? left : v128.load(row, 32));
    s3 = addTerm<T>(s3, x, dense ? right : v128.load(row, 48));
    if (dense) x = v128.load_splat<T>(from, 2 * sizeof<T>());
    s4 = addTerm<T>(s4, x, dense ? left : v128.load(row, 64));
    s5 = addTerm<T>(s5, x, dense ? right : v128.load(row, 80));
    if (!dense) continue;
    x = v128.load_splat<T>(from, 3 * sizeof<T>());
    s6 = addTerm<T>(s6, x, left);
    s7 = addTerm<T>(s7, x, right);
  }
  sums = inline.always(addTwo<T>(sums, s0, s1));
  sums = inline.always(addTwo<T>(sums, s2, s3));
  sums = inline.always(addTwo<T>(sums, s4, s5));
  return dense ? inline.always(addTwo<T>(sums, s6, s7)) : sums;
}

function addPanels<T>(
  dense: bool,
  sums: usize,
  panels: usize,
  rows: usize,
  cols: usize,
  cells: usize,
  ends: usize,
): void {
  const panelRow = dense ? DENSE_ROW : SPARSE_ROW;
  const width = panelRow / sizeof<T>();
  if (!dense) listCells<T>(cells, ends, panels, rows, cols);
  for (let first: usize = 0, panel = panels; first <= cols; first += width, panel += rows * panelRow) {
    for (let j: usize = 0, end = cells; j < min(first + width, cols); j += dense ? 4 : 1) {
      const from = dense ? columnAt<T>(panels, panelRow, rows, j) : end;
      end = dense ? from + rows * panelRow : load<usize>(ends + j * 4);
      sums = from === end ? sums + width * 8 : inline.always(addTile<T>(dense, sums, from, end, panel));
    }
  }
}

/** In float32. */
export function addDense(sums: usize, panels: usize, rows: usize, cols: usize): void {
  inline.always(addPanels<f32>(true, sums, panels, rows, cols, 0, 0));
}

export function addWhole(sums: usize, panels: usize, pairs: usize, cols: usize): void {
  inline.always(addPanels<i32>(true, sums, panels, pairs, cols, 0, 0));
}

export function addSparse(
  sums: usize,
  panels: usize,
  rows: usize,
  cols: usize,
  precision: usize,
  cells: usize,
  ends: usize,
): void {
  if (precision === 4) inline.always(addPanels<f32>(false, sums, panels, rows, cols, cells, ends));
  else inline.always(addPanels<f64>(false, sums, panels, rows, cols, cells, ends));
}
