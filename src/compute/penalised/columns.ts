import type { Matrix } from "../../core/matrix.ts";
import type { SparseRows } from "../../core/sparse.ts";
import type { Arena } from "../kernels/arena.ts";
import { blockKernels } from "../kernels/blocks.ts";
import { roundUp } from "../kernels/load.ts";
import { tile } from "../kernels/tile.ts";
import { type Design, gramMatrix } from "../linalg/reduce.ts";
import { matrixRows } from "../linalg/row-stream.ts";
import { roughGram } from "../linalg/scatter.ts";
import { Workspace } from "../linalg/workspace.ts";
import { threadsFor } from "../threads.ts";
import { penalisedKernels } from "./kernels.ts";
import { type RoundTrips, withRoundTrips } from "./round-trips.ts";
import type { Layout } from "./sample.ts";

/** Wide data, as far as the solvers touch it. Columns need not be centred, so sparse ones can stay sparse. */
export interface Columns {
  readonly rows: number;
  readonly cols: number;
  /** The same data by rows, if it is sparse. */
  readonly sparse?: SparseRows;
  readonly arena: Arena;
  readonly layout: Layout;
  /** Σ column × vector, or Σ column² × vector, for each column. Both are addresses, with room for a multiple of 4. */
  writeDots(to: number, vector: number, squared: boolean): void;
  /** X·Xᵀ, perhaps with further rows and columns of padding. */
  rowProducts(): Matrix;
  /** The same to about seven digits, in half the time. */
  roughProducts?(): Matrix | undefined;
  withRoundTrips?<Result>(use: (trips: RoundTrips) => Result): Result;
}

/** As `writeDots`, for arrays outside the arena. */
export function columnDots(
  { arena, rows, cols, writeDots }: Columns,
  vector: Float64Array,
  squared = false,
): Float64Array {
  return new Workspace(arena, 8, 1).briefly(() => {
    const given = arena.array(Float64Array, roundUp(rows, 4));
    const sums = arena.array(Float64Array, roundUp(cols, 4), cols);
    given.set(vector);
    writeDots(sums.byteOffset, given.byteOffset, squared);
    return sums.slice(0, cols);
  });
}

const BATCH_ROWS = 8;
/** A solution is many short rounds of two tasks. With less work, handing those to a helper costs more than it saves. */
const LEAST_SHARED_WORK = 1e7;

/** A scaled, column-major copy. A column's padding is 0. */
export function denseColumns({ source, scalings }: Design, arena: Arena, threads: number): Columns {
  const { rows, cols } = source;
  const stride = roundUp(rows, 4);
  const padded = roundUp(cols, 4);
  const values = arena.array(Float64Array, padded * stride, cols * stride);
  const batch = arena.array(Float64Array, Math.min(BATCH_ROWS, stride) * cols);
  const center = arena.copy(scalings?.center.subarray(0, cols) ?? new Float64Array(cols));
  const factor = arena.copy(scalings?.factor ?? new Float64Array(cols).fill(1)).byteOffset;
  const { transposeBand } = blockKernels(arena.memory);
  for (let row = 0; row < rows; row += BATCH_ROWS) {
    const count = Math.min(BATCH_ROWS, rows - row);
    source.read(row, row + count, batch);
    const height = roundUp(count, 4);
    for (let i = count; i < height; i++) batch.set(center, i * cols);
    transposeBand(values.byteOffset + 8 * row, stride, batch.byteOffset, height, cols, center.byteOffset, factor);
  }
  const first = values.byteOffset;
  const { denseDots } = penalisedKernels(arena.memory);
  const work = (values.length * (rows + 100)) / 80;
  const team = (): number => (work < LEAST_SHARED_WORK ? 1 : threadsFor(work, threads));
  const transposed = matrixRows({ data: values, rows: cols, cols: stride });
  return {
    rows,
    cols,
    arena,
    layout: { values: first, stride },
    writeDots: (to, vector, squared) => denseDots(to, first, padded, stride, vector, squared),
    rowProducts: () => gramMatrix({ source: transposed }, threads),
    roughProducts: () => roughGram(transposed, team()),
    withRoundTrips: (use) => withRoundTrips(tile(first, padded, rows, stride), arena, team(), use),
  };
}
