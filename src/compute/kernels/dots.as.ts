// Dot products of rows with rows; dots.ts describes them. Strides are in bytes here.
import { addProduct, sumLanes } from "./simd.as";

/** This many rows of A stay in cache while B passes over them. */
const ROW_BLOCK: usize = 64;

function addTo<T>(address: usize, lanes: v128): void {
  store<T>(address, add<T>(load<T>(address), sumLanes<T>(lanes)));
}

/** The dot products of one row of A, or two, with up to four rows of B. A missing row repeats the last. */
function dotTile<T>(
  two: bool,
  c: usize,
  cRow: usize,
  cStep: usize,
  a: usize,
  aRow: usize,
  b: usize,
  bRow: usize,
  count: usize,
  width: usize,
): void {
  const b1 = min<usize>(1, count - 1) * bRow;
  const b2 = min<usize>(2, count - 1) * bRow;
  const b3 = min<usize>(3, count - 1) * bRow;
  let s0 = i32x4.splat(0);
  let s1 = s0;
  let s2 = s0;
  let s3 = s0;
  let t0 = s0;
  let t1 = s0;
  let t2 = s0;
  let t3 = s0;
  const end = a + width;
  do {
    const upper = v128.load(a);
    const lower = two ? v128.load(a + aRow) : upper;
    let x = v128.load(b);
    s0 = addProduct<T>(s0, x, upper);
    t0 = addProduct<T>(t0, x, lower);
    x = v128.load(b + b1);
    s1 = addProduct<T>(s1, x, upper);
    t1 = addProduct<T>(t1, x, lower);
    x = v128.load(b + b2);
    s2 = addProduct<T>(s2, x, upper);
    t2 = addProduct<T>(t2, x, lower);
    x = v128.load(b + b3);
    s3 = addProduct<T>(s3, x, upper);
    t3 = addProduct<T>(t3, x, lower);
    a += 16;
    b += 16;
  } while (a !== end);
  inline.always(addToFour<T>(c, cStep, count, s0, s1, s2, s3));
  if (two) inline.always(addToFour<T>(c + cRow, cStep, count, t0, t1, t2, t3));
}

function addToFour<T>(c: usize, step: usize, count: usize, s0: v128, s1: v128, s2: v128, s3: v128): void {
  inline.always(addTo<T>(c, s0));
  if (count > 1) inline.always(addTo<T>(c + step, s1));
  if (count > 2) inline.always(addTo<T>(c + 2 * step, s2));
  if (count > 3) inline.always(addTo<T>(c + 3 * step, s3));
}

function addRowDots<T>(
  c: usize,
  cRow: usize,
  a: usize,
  aRow: usize,
  b: usize,
  bRow: usize,
  rows: usize,
  cols: usize,
  depth: usize,
): void {
  const width = depth * sizeof<T>();
  // A tile takes a row from each quarter of B. Neighbouring rows would share pages, and defeat the processor's prefetching.
  const quarter = (cols + 3) / 4;
  const cStep = quarter * sizeof<T>();
  for (let first: usize = 0; first < rows; first += ROW_BLOCK) {
    for (let j: usize = 0; j < quarter; j++) {
      const count = (cols - j + quarter - 1) / quarter;
      for (let i = first; i < min(first + ROW_BLOCK, rows); i += 2) {
        const to = c + i * cRow + j * sizeof<T>();
        if (i + 1 < rows)
          inline.always(
            dotTile<T>(true, to, cRow, cStep, a + i * aRow, aRow, b + j * bRow, quarter * bRow, count, width),
          );
        else
          inline.always(
            dotTile<T>(false, to, cRow, cStep, a + i * aRow, aRow, b + j * bRow, quarter * bRow, count, width),
          );
      }
    }
  }
}

export function dots(
  precision: usize,
  c: usize,
  cRow: usize,
  a: usize,
  aRow: usize,
  b: usize,
  bRow: usize,
  rows: usize,
  cols: usize,
  depth: usize,
): void {
  if (precision === 4) addRowDots<f32>(c, cRow, a, aRow, b, bRow, rows, cols, depth);
  else addRowDots<f64>(c, cRow, a, aRow, b, bRow, rows, cols, depth);
}

/** Writes `source − center` for float64 rows, spaced `toRow` bytes apart. What lies between them is left alone. */
export function centre(to: usize, toRow: usize, source: usize, rows: usize, cols: usize, center: usize): void {
  const width = cols * 8;
  for (let i: usize = 0; i < rows; i++, to += toRow, source += width) {
    let j: usize = 0;
    for (; j + 16 <= width; j += 16) v128.store(to + j, f64x2.sub(v128.load(source + j), v128.load(center + j)));
    if (j < width) store<f64>(to + j, load<f64>(source + j) - load<f64>(center + j));
  }
}
