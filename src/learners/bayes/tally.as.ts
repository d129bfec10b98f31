// Weighted sums by class; tally.ts describes them. Rows are added in order, so the size of a tile cannot change a bit.
import { addProduct } from "../../compute/kernels/simd.as";

const COUNTS = 0;
const PRESENCES = 1;
const MOMENTS = 2;
const MIXED = 3;

function addTo(address: usize, values: v128): void {
  v128.store(address, f64x2.add(v128.load(address), values));
}

function addRow(mode: i32, sums: usize, next: usize, scalings: usize, row: usize, weight: v128): void {
  for (let j: usize = 0; j < next; j += 16) {
    const value = v128.load(row + j);
    const at = sums + j;
    if (mode === COUNTS) v128.store(at, addProduct<f64>(v128.load(at), weight, value));
    else if (mode === PRESENCES) inline.always(addTo(at, v128.and(f64x2.gt(value, v128.load(scalings + j)), weight)));
    else {
      const origin = v128.load(scalings + j);
      let z = f64x2.sub(value, origin);
      if (mode === MIXED) {
        const scale = v128.load(scalings + next + j);
        const isBinary = f64x2.ne(v128.load(scalings + 2 * next + j), f64x2.splat(0));
        const isNumber = f64x2.eq(value, value);
        z = v128.and(v128.bitselect(v128.and(f64x2.gt(value, origin), scale), f64x2.mul(z, scale), isBinary), isNumber);
        inline.always(addTo(at + 2 * next, v128.andnot(weight, isNumber)));
      }
      const weighted = f64x2.mul(weight, z);
      inline.always(addTo(at, weighted));
      inline.always(addTo(at + next, f64x2.mul(weighted, z)));
    }
  }
}

/** `scalings` holds the origins, the scales, and a 1 for each binary column. `labels` and `weights` are float64. */
export function addByClass(
  mode: i32,
  sums: usize,
  totals: usize,
  scalings: usize,
  tile: usize,
  labels: usize,
  weights: usize,
  rows: usize,
  cols: usize,
): void {
  const next = ((cols + 1) & ~1) * 8;
  for (let i: usize = 0; i < rows * 8; i += 8, tile += cols * 8) {
    const label = load<f64>(labels + i) as i32;
    const own = sums + label * max(1, mode) * next;
    const weight = v128.load64_splat(weights + i);
    store<f64>(totals + label * 8, load<f64>(totals + label * 8) + load<f64>(weights + i));
    if (mode === MOMENTS) inline.always(addRow(MOMENTS, own, next, scalings, tile, weight));
    else if (mode === COUNTS) inline.always(addRow(COUNTS, own, next, scalings, tile, weight));
    else if (mode === PRESENCES) inline.always(addRow(PRESENCES, own, next, scalings, tile, weight));
    else inline.always(addRow(MIXED, own, next, scalings, tile, weight));
  }
}

/** Each column's mean over a tile's rows. */
export function writeMeans(to: usize, tile: usize, rows: usize, cols: usize): void {
  const share = f64x2.splat(1 / (rows as f64));
  for (let j: usize = 0; j < cols * 8; j += 16) {
    let mean = f64x2.splat(0);
    for (let i: usize = 0; i < rows; i++) mean = addProduct<f64>(mean, share, v128.load(tile + j + i * cols * 8));
    v128.store(to + j, mean);
  }
}
