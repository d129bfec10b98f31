import { allFinite } from "../../compute/kernels/finite.ts";
import { type Pairs, pairMatrix } from "../../compute/linalg/pairs.ts";
import { sliceRows } from "../../core/matrix.ts";
import type { Batch } from "../../core/predictor.ts";

/** Writes `(row − center) · point` for each row and point. A row that float32 cannot hold gets float64. */
export function project(pairs: Pairs & { readonly x: Batch }, out: Float64Array, threads: number): void {
  const { rows, cols } = pairMatrix(pairs, threads, out);
  if (allFinite(out)) return;
  pairs.x.recheck?.();
  if (pairs.precision === 8) return;
  for (let row = 0; row < rows; row++) {
    const own = out.subarray(row * cols, (row + 1) * cols);
    const x = sliceRows(pairs.x, row, row + 1);
    if (!allFinite(own) && allFinite(x.data)) pairMatrix({ ...pairs, x, precision: 8 }, 1, own);
  }
}
