// Fills the panels of scatter.as.ts.
import { addProduct } from "../kernels/simd.as";

/** The bytes in a row of a panel. With more, a tile's sums would not stay in registers. */
export const DENSE_ROW: usize = 32;
export const SPARSE_ROW: usize = 96;
/** Adding 1.5 × 2³⁶ leaves a float64's lowest bits with 16 before the point and 16 after it. */
const SHIFTER = 103079215104.0;

export function columnAt<T>(panels: usize, panelRow: usize, rows: usize, column: usize): usize {
  const byte = column * sizeof<T>();
  return panels + (byte / panelRow) * panelRow * rows + (byte % panelRow);
}

function scaled(x: usize, origin: v128, factor: v128, root: v128): v128 {
  return f64x2.mul(f64x2.mul(f64x2.sub(v128.load(x), origin), factor), root);
}

/**
 * Writes `(x − origin) × factor × root` for `count` rows of a block of `rows`, and the roots themselves as one more
 * column. Those after it mean nothing. `panels` is the first row's place in the first panel.
 */
function packAs<T>(
  panels: usize,
  panelRow: usize,
  rows: usize,
  x: usize,
  count: usize,
  cols: usize,
  origin: usize,
  factor: usize,
  roots: usize,
): void {
  for (let j: usize = 0; j < cols; j += 4, x += 32, origin += 32, factor += 32) {
    let to = columnAt<T>(panels, panelRow, rows, j);
    const leftOrigin = v128.load(origin);
    const rightOrigin = v128.load(origin, 16);
    const leftFactor = v128.load(factor);
    const rightFactor = v128.load(factor, 16);
    for (let i: usize = 0, from = x; i < count; i++, from += cols * 8, to += panelRow) {
      const root = v128.load64_splat(roots + i * 8);
      const left = scaled(from, leftOrigin, leftFactor, root);
      const right = scaled(from + 16, rightOrigin, rightFactor, root);
      if (sizeof<T>() === 4)
        v128.store(to, v128.shuffle<f64>(f32x4.demote_f64x2_zero(left), f32x4.demote_f64x2_zero(right), 0, 2));
      else {
        v128.store(to, left);
        v128.store(to, right, 16);
      }
    }
  }
  const last = columnAt<T>(panels, panelRow, rows, cols);
  for (let i: usize = 0; i < count; i++) store<T>(last + i * panelRow, load<f64>(roots + i * 8) as T);
}

export function pack(
  precision: usize,
  panels: usize,
  panelRow: usize,
  rows: usize,
  x: usize,
  count: usize,
  cols: usize,
  origin: usize,
  factor: usize,
  roots: usize,
): void {
  if (precision === 4) packAs<f32>(panels, panelRow, rows, x, count, cols, origin, factor, roots);
  else packAs<f64>(panels, panelRow, rows, x, count, cols, origin, factor, roots);
}

/** Four columns in fixed point, with 16 bits of fraction. */
function fixed(x: usize, leftOrigin: v128, rightOrigin: v128, leftFactor: v128, rightFactor: v128): v128 {
  const shifter = f64x2.splat(SHIFTER);
  const left = addProduct<f64>(shifter, f64x2.sub(v128.load(x), leftOrigin), leftFactor);
  const right = addProduct<f64>(shifter, f64x2.sub(v128.load(x, 16), rightOrigin), rightFactor);
  return v128.shuffle<i32>(left, right, 0, 2, 4, 6);
}

/**
 * As `pack` without roots, in whole numbers, from the design's row `first` on. A fraction from a Weyl sequence is added
 * before rounding down, so that the errors average out even where a column has few distinct values.
 */
export function packWhole(
  panels: usize,
  pairs: usize,
  x: usize,
  count: usize,
  cols: usize,
  origin: usize,
  factor: usize,
  first: i32,
): void {
  const row = cols * 8;
  for (let j: usize = 0; j < cols; j += 4, x += 32, origin += 32, factor += 32) {
    const o0 = v128.load(origin);
    const o1 = v128.load(origin, 16);
    const f0 = v128.load(factor);
    const f1 = v128.load(factor, 16);
    const stride = i32x4.mul(i32x4.add(i32x4.splat(2 * (j as i32)), i32x4(1, 3, 5, 7)), i32x4.splat(0x9e3779b1));
    let phase = i32x4.mul(stride, i32x4.splat(first));
    let to = columnAt<i32>(panels, DENSE_ROW, pairs, j);
    for (let i: usize = 0, from = x; i < count; i += 2, from += 2 * row, to += DENSE_ROW) {
      const upper = i32x4.add(inline.always(fixed(from, o0, o1, f0, f1)), i32x4.shr_u(phase, 16));
      phase = i32x4.add(phase, stride);
      const lower = i32x4.add(inline.always(fixed(from + row, o0, o1, f0, f1)), i32x4.shr_u(phase, 16));
      phase = i32x4.add(phase, stride);
      v128.store(to, v128.or(i32x4.shr_u(upper, 16), i32x4.shl(i32x4.shr_u(lower, 16), 16)));
    }
    // An odd last row has no partner.
    if (count & 1) v128.store(to - DENSE_ROW, v128.and(v128.load(to - DENSE_ROW), i32x4.splat(0xffff)));
  }
}
