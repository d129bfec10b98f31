import type { Matrix } from "../../core/matrix.ts";
import { withArena } from "../kernels/arena.ts";
import { layoutKernels } from "../kernels/layout.ts";
import { type Precision, roundUp } from "../kernels/load.ts";
import { type Round, withTeam } from "../team.ts";
import { threadsFor } from "../threads.ts";
import { type PairJob, pairKernels, start } from "./pairs.task.ts";
import source from "./pairs.task.ts?source";
import { laneCount, matrixRows, ringLength, rowStream, streamRows } from "./row-stream.ts";

/** A block and its results stay in cache. Within these limits, they grow with the points. */
const BLOCK_VALUES = { least: 1 << 13, most: 1 << 15 };
/** What the lanes' blocks may hold together, unless each thread has only one. */
const GROUP_VALUES = 1 << 19;
/** From here on, the points do not stay in cache. */
const MANY_VALUES = 1 << 18;
/** The points that a product takes at a time: a cache line of each coordinate, so that it reads them in order. */
const STRIP = 8;

export interface Pairs {
  readonly measure: PairJob["measure"];
  readonly x: Matrix;
  /** Taken from each row of `x` before a dot product. */
  readonly center?: Float64Array;
  readonly points: Matrix;
  /** Of a dot product's terms and sums. Float32 needs a `center`, which is taken off first. */
  readonly precision?: Precision;
}

/**
 * Measures each row against each point, in bounded memory. `take` gets groups of rows in order, with a value
 * per point for each, in a kernel's memory. A row's bits do not depend on the other rows.
 */
export function measureGroups(
  { measure, x, center, points, precision = 8 }: Pairs,
  threads: number,
  take: (first: number, values: Float64Array, memory: WebAssembly.Memory) => void,
): void {
  const { rows, cols } = x;
  const stride = roundUp(points.rows, 4);
  const strip = measure === "dot" ? STRIP : stride;
  const blockValues = Math.max(BLOCK_VALUES.least, Math.min(BLOCK_VALUES.most, 4 * cols * stride));
  // A block's rows must repay a pass over the points.
  const blockRows = Math.min(rows, roundUp(blockValues / (cols + stride), cols * stride < MANY_VALUES ? 8 : 16));
  const team = threadsFor((rows * cols * stride) / 8, threads);
  const shape = {
    rows,
    cols,
    blockRows,
    lanes: laneCount(team > 1 ? 4 * team : 2, rows / blockRows, Math.max(team, GROUP_VALUES / (blockRows * cols))),
  };
  const groupRows = shape.lanes * blockRows;
  const resultCount = Math.min(rows, 2 * groupRows) * stride;
  withArena(8 * (ringLength(shape) + resultCount + cols) + precision * cols * stride, (arena) => {
    const job: PairJob = {
      measure,
      precision,
      memory: arena.memory,
      stream: rowStream(arena, shape),
      center: center && arena.array(Float64Array, cols),
      points: arena.array(
        Uint8Array,
        precision * cols * stride,
        precision * cols * (points.rows - (points.rows % strip)),
      ).byteOffset,
      stride,
      strip,
      results: arena.array(Float64Array, resultCount, resultCount),
    };
    if (center) job.center?.set(center);
    const { squeeze } = layoutKernels(arena.memory);
    const { placePoints } = pairKernels(arena.memory);
    const band = arena.array(Float64Array, STRIP * cols);
    for (let first = 0; first < points.rows; first += STRIP) {
      const count = Math.min(STRIP, points.rows - first);
      const stripStart = first - (first % strip);
      const to = job.points + precision * (stripStart * cols + first - stripStart);
      band.set(points.data.subarray(first * cols, (first + count) * cols));
      placePoints(precision, to, Math.min(strip, stride - stripStart), band.byteOffset, count, cols);
    }
    const hand = (group: number): void => {
      const count = Math.min(groupRows, rows - group * groupRows);
      const values = job.results.subarray((group % 2) * groupRows * stride);
      if (points.rows < stride) squeeze(values.byteOffset, 8 * stride, count, points.rows);
      take(group * groupRows, values.subarray(0, count * points.rows), arena.memory);
    };
    withTeam({ start, source }, job, team, (round) => {
      const { cursor } = job.stream;
      const handingOn: Round = (steps, hooks) =>
        round(steps, {
          meanwhile() {
            if (cursor[0] > 0) hand(cursor[0] - 1);
            hooks?.meanwhile?.();
          },
        });
      streamRows(job.stream, matrixRows(x), handingOn, shape.lanes);
      if (rows > 0) hand(cursor[0]);
    });
  });
}

/** As `pairMatrix`, in bounded memory. `take` gets the rows in order; a row's results begin at `values[at]`. */
export function measurePairs(
  pairs: Pairs,
  threads: number,
  take: (row: number, values: Float64Array, at: number) => void,
): void {
  const cols = pairs.points.rows;
  measureGroups(pairs, threads, (first, values) => {
    for (let row = first, at = 0; at < values.length; row++, at += cols) take(row, values, at);
  });
}

/** A row per row of `x`, and a column per point. */
export function pairMatrix(pairs: Pairs, threads: number, out?: Float64Array): Matrix {
  const { rows } = pairs.x;
  const cols = pairs.points.rows;
  const data = out ?? new Float64Array(rows * cols);
  measureGroups(pairs, threads, (first, values) => data.set(values, first * cols));
  return { data, rows, cols };
}
