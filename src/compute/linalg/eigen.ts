import { range } from "../../core/arrays.ts";
import type { Matrix } from "../../core/matrix.ts";
import { type Arena, withArena } from "../kernels/arena.ts";
import { withTeam } from "../team.ts";
import { threadsFor } from "../threads.ts";
import { eigenKernels, STRIP, start } from "./eigen.task.ts";
import source from "./eigen.task.ts?source";
import { packSymmetric, symmetricKernels } from "./symmetric.ts";

/** An eigenvalue takes two or three. The limit only ends the loop on a matrix that is not finite. */
const MOST_SWEEPS = 60;

export interface Eigen {
  /** The largest first. */
  readonly values: Float64Array;
  /** As rows. */
  readonly vectors: Matrix;
}

/**
 * All eigenvalues of a symmetric matrix, and the vectors of as many as `wanted` then asks for. Householder reduction and
 * implicit QL (Golub and Van Loan, §8.3). The transformations are kept and applied backwards to the wanted vectors alone,
 * so a few vectors cost little and are orthogonal even where eigenvalues coincide.
 */
export function symmetricEigen(matrix: Matrix, wanted: (values: Float64Array) => number, threads: number): Eigen {
  const { data, rows: size } = matrix;
  // With the diagonal rising, QL keeps the small eigenvalues of a matrix whose columns differ greatly in scale.
  const order = range(size).sort((i, j) => data[i * size + i] - data[j * size + j]);
  return withArena(24 * size * size, (arena) => {
    const { diagonal, beside, reflections, unit } = tridiagonalise(matrix, order, arena);
    const { log, logEnd } = diagonalise(diagonal, beside, arena);
    const ranked = range(size).sort((i, j) => diagonal[j] - diagonal[i]);
    const values = new Float64Array(size);
    for (let k = 0; k < size; k++) values[k] = diagonal[ranked[k]] * unit;

    const count = wanted(values);
    const steps = Math.ceil(count / STRIP);
    const strips = arena.array(Float64Array, steps * STRIP * size);
    for (let k = 0; k < count; k++) strips[(k - (k % STRIP)) * size + ranked[k] * STRIP + (k % STRIP)] = 1;
    const vectors = arena.array(Float64Array, count * size);
    const addresses = { strips: strips.byteOffset, order: arena.copy(order).byteOffset, vectors: vectors.byteOffset };
    const job = { memory: arena.memory, size, count, log, logEnd, reflections, ...addresses };
    withTeam({ start, source }, job, threadsFor((count * size * size) / 4, threads), (round) => round(steps));
    return { values, vectors: { data: vectors.slice(), rows: count, cols: size } };
  });
}

/** `beside[i]` joins rows i and i + 1. Both it and the diagonal are in multiples of `unit`. */
function tridiagonalise(matrix: Matrix, order: Int32Array, arena: Arena) {
  const size = matrix.rows;
  const { divide, reduceRow } = symmetricKernels(arena);
  const { packed, largest } = packSymmetric(matrix, order, arena);
  const unit = largest || 1;
  divide(packed.byteOffset, packed.length, unit);
  const [diagonal, beside, q, p] = [0, 1, 2, 3].map(() => arena.array(Float64Array, size));
  // One more than there are rows: zeros for the first step.
  const all = arena.array(Float64Array, ((size + 1) * (size + 2)) / 2).byteOffset;
  const [a, qAt, pAt, diagonalAt, besideAt] = [packed, q, p, diagonal, beside].map((array) => array.byteOffset);
  for (let i = size - 1; i >= 0; i--) {
    const x = all + 4 * i * (i + 1);
    reduceRow(a, i, x, x + 8 * (i + 1), qAt, pAt, diagonalAt, besideAt);
  }
  return { diagonal, beside, reflections: all + 24, unit };
}

/** Turns the diagonal into the eigenvalues. The log of rotations grows at the arena's top. */
function diagonalise(diagonal: Float64Array, beside: Float64Array, arena: Arena) {
  const { chaseBulge } = eigenKernels(arena.memory);
  const [size, d, e, log] = [diagonal.length, diagonal.byteOffset, beside.byteOffset, arena.top];
  let logEnd = log;
  for (let low = 0; low < size; low++) {
    for (let step = 0, before = 0; step < MOST_SWEEPS && before !== logEnd; step++) {
      if (logEnd + 16 * size > arena.top) arena.array(Float64Array, size * Math.ceil(2 + size / 4));
      before = logEnd;
      logEnd = chaseBulge(d, e, low, size, logEnd) >>> 0;
    }
  }
  return { log, logEnd };
}
