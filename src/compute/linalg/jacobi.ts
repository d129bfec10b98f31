import { range } from "../../core/arrays.ts";
import type { Matrix } from "../../core/matrix.ts";
import type { Eigen } from "./eigen.ts";

/** Convergence is quadratic. The limit only ends the loop where rounding leaves the matrix indefinite. */
const MOST_SWEEPS = 30;

/**
 * The eigenvalues of a positive semi-definite matrix and the first `count` vectors, by Jacobi's rotations. They are slow,
 * but keep small eigenvalues of a nearly diagonal matrix that a reduction loses (Demmel and Veselić 1992).
 */
export function jacobiEigen({ data, rows: size }: Matrix, count: number): Eigen {
  const a = data.slice();
  const vectors = new Float64Array(size * size).map((_, at) => +(at % (size + 1) === 0));
  const rotate = (values: Float64Array, i: number, j: number, step: number, c: number, s: number): void => {
    for (let k = 0; k < size; k++, i += step, j += step) {
      const first = values[i];
      values[i] = c * first - s * values[j];
      values[j] = s * first + c * values[j];
    }
  };
  for (let sweep = 0, isDiagonal = false; sweep < MOST_SWEEPS && !isDiagonal; sweep++) {
    isDiagonal = true;
    for (let j = 1; j < size; j++) {
      for (let i = 0; i < j; i++) {
        const [upper, lower, joint] = [a[i * size + i], a[j * size + j], a[i * size + j]];
        if (!(Math.abs(joint) > Number.EPSILON * Math.sqrt(Math.abs(upper * lower)))) continue;
        isDiagonal = false;
        const half = (lower - upper) / (2 * joint);
        const tangent = (half < 0 ? -1 : 1) / (Math.abs(half) + Math.hypot(half, 1));
        const c = 1 / Math.hypot(tangent, 1);
        rotate(a, i, j, size, c, c * tangent);
        for (const values of [a, vectors]) rotate(values, i * size, j * size, 1, c, c * tangent);
        a[i * size + j] = a[j * size + i] = 0;
      }
    }
  }
  const ranked = range(size).sort((i, j) => a[j * size + j] - a[i * size + i]);
  const kept = new Float64Array(count * size).map(
    (_, at) => vectors[ranked[Math.floor(at / size)] * size + (at % size)],
  );
  return {
    values: Float64Array.from(ranked, (i) => a[i * size + i]),
    vectors: { data: kept, rows: count, cols: size },
  };
}
