// The dot products of pairs.task.ts.
import { centre } from "../kernels/dots.as";
import { product } from "../kernels/product.as";

/** This many columns of a block stay in cache while all strips pass over them. */
const DEPTH: usize = 256;

/** Overwrites the start of `x` with `x − center` in float32. */
function narrowCentred(x: usize, rows: usize, cols: usize, center: usize): void {
  for (let to = x; rows > 0; rows--, x += cols * 8) {
    let j: usize = 0;
    for (; j + 16 <= cols * 8; j += 16, to += 8)
      v128.store64_lane(to, f32x4.demote_f64x2_zero(f64x2.sub(v128.load(x + j), v128.load(center + j))), 0);
    if (j === cols * 8) continue;
    store<f32>(to, f32(load<f64>(x + j) - load<f64>(center + j)));
    to += 4;
  }
}

/** From float32 to float64, in place. */
function widen(values: usize, length: usize): void {
  for (; length > 0; length -= 2)
    v128.store(values + length * 8 - 16, f64x2.promote_low_f32x4(v128.load64_zero(values + length * 4 - 8)));
}

/** A `center` of 0 takes nothing from the rows, and needs a `size` of 8 bytes a value. `out` gets float64. */
export function writeDots(
  size: usize,
  out: usize,
  x: usize,
  rows: usize,
  cols: usize,
  center: usize,
  points: usize,
  stride: usize,
  strip: usize,
): void {
  if (size === 4) narrowCentred(x, rows, cols, center);
  else if (center) centre(x, cols * 8, x, rows, cols, center);
  for (let at = out; at < out + rows * stride * size; at += 16) v128.store(at, f64x2.splat(0));
  for (let j: usize = 0; j < cols; j += DEPTH) {
    const depth = min(DEPTH, cols - j);
    for (let first: usize = 0; first < stride; first += strip) {
      const width = min(strip, stride - first);
      const some = points + size * (first * cols + j * width);
      product(
        size,
        out + size * first,
        stride * size,
        x + size * j,
        cols * size,
        size,
        some,
        width * size,
        rows,
        width,
        depth,
      );
    }
  }
  if (size === 4) widen(out, rows * stride);
}

/** Writes `count` float64 points as columns of a matrix that has `width`, in values of `size` bytes. */
export function placePoints(size: usize, to: usize, width: usize, points: usize, count: usize, cols: usize): void {
  for (let j: usize = 0; j < cols; j++, to += width * size, points += 8) {
    for (let i: usize = 0, from = points; i < count; i++, from += cols * 8) {
      if (size === 8) store<f64>(to + i * 8, load<f64>(from));
      else store<f32>(to + i * 4, f32(load<f64>(from)));
    }
  }
}
