import type { Matrix } from "../../core/matrix.ts";
import { type Arena, withArena } from "../kernels/arena.ts";
import { withTeam } from "../team.ts";
import { threadsFor } from "../threads.ts";
import { eigenKernels, STRIP, start } from "./eigen.task.ts";
import source from "./eigen.task.ts?source";
import { packSymmetric, symmetricKernels } from "./symmetric.ts";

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
  return withArena(24 * size * size, (arena) => {
    const inOrder = (values: Float64Array, sign: number): Int32Array => {
      const indices = arena.array(Int32Array, size);
      eigenKernels(arena.memory).rank(indices.byteOffset, values.byteOffset, size, sign);
      return indices;
    };
    const squares = arena.array(Float64Array, size);
    for (let i = 0; i < size; i++) squares[i] = data[i * size + i];
    // With the diagonal rising, QL keeps the small eigenvalues of a matrix whose columns differ greatly in scale.
    const order = inOrder(squares, 1);
    const { diagonal, beside, reflections, unit } = tridiagonalise(matrix, order, arena);
    const { log, logEnd } = diagonalise(diagonal, beside, arena);
    const ranked = inOrder(diagonal, -1);
    const values = new Float64Array(size);
    for (let k = 0; k < size; k++) values[k] = diagonal[ranked[k]] * unit;

    const count = wanted(values);
    const steps = Math.ceil(count / STRIP);
    const strips = arena.array(Float64Array, steps * STRIP * size);
    for (let k = 0; k < count; k++) strips[(k - (k % STRIP)) * size + ranked[k] * STRIP + (k % STRIP)] = 1;
    const vectors = arena.array(Float64Array, count * size);
    const addresses = { strips: strips.byteOffset, order: order.byteOffset, vectors: vectors.byteOffset };
    const job = { memory: arena.memory, size, count, log, logEnd, reflections, ...addresses };
    withTeam({ start, source }, job, threadsFor((count * size * size) / 4, threads), (round) => round(steps));
    return { values, vectors: { data: vectors.slice(), rows: count, cols: size } };
  });
}

/** `beside[i]` joins rows i and i + 1. Both it and the diagonal are in multiples of `unit`. */
function tridiagonalise(matrix: Matrix, order: Int32Array, arena: Arena) {
  const size = matrix.rows;
  const { divide, reduceRows } = symmetricKernels(arena);
  const { packed, largest } = packSymmetric(matrix, order, arena);
  const unit = largest || 1;
  divide(packed.byteOffset, packed.length, unit);
  const floats = (): Float64Array => arena.array(Float64Array, size);
  const diagonal = floats();
  const beside = floats();
  const all = arena.array(Float64Array, ((size + 1) * (size + 2)) / 2).byteOffset;
  reduceRows(
    packed.byteOffset,
    size,
    all,
    floats().byteOffset,
    floats().byteOffset,
    diagonal.byteOffset,
    beside.byteOffset,
  );
  return { diagonal, beside, reflections: all + 24, unit };
}

/** Turns the diagonal into the eigenvalues. The log of rotations grows at the arena's top. */
function diagonalise(diagonal: Float64Array, beside: Float64Array, arena: Arena) {
  const { chaseAll } = eigenKernels(arena.memory);
  const size = diagonal.length;
  const state = arena.array(Uint32Array, 3);
  const log = arena.top;
  state[0] = log;
  const more = size * Math.ceil(2 + size / 2);
  do arena.array(Float64Array, more, more);
  while (!chaseAll(diagonal.byteOffset, beside.byteOffset, size, state.byteOffset, arena.top));
  return { log, logEnd: state[0] };
}
