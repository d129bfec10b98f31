import { toShared } from "../../core/arrays.ts";
import type { Matrix } from "../../core/matrix.ts";
import type { Scaling, Scalings } from "../../core/predictor.ts";
import { type Arena, withArena } from "../kernels/arena.ts";
import { roundUp } from "../kernels/load.ts";
import { panelKernels } from "../kernels/panels.ts";
import { withTeam } from "../team.ts";
import { threadsFor } from "../threads.ts";
import { type ReduceJob, start } from "./reduce.task.ts";
import taskSource from "./reduce.task.ts?source";
import { laneCount, matrixRows, type RowSource, ringLength, rowStream, streamRows } from "./row-stream.ts";

/** The matrix A = [1, X, y], where the ones and y are optional, with each row times the root of its weight. */
export interface Design {
  readonly source: RowSource;
  readonly intercept?: boolean;
  readonly y?: Float64Array;
  readonly weights?: Float64Array;
  /** Applied to each column of X, and then to y. Without them, values are used as they are. */
  readonly scalings?: Scalings;
}

export const targetScaling = (scalings?: Scalings): Scaling => ({
  center: scalings?.center.at(-1) ?? 0,
  factor: scalings?.factor.at(-1) ?? 1,
});

export const designWidth = ({ source, intercept, y }: Design): number =>
  (intercept ? 1 : 0) + source.cols + (y ? 1 : 0);

/** What the lanes' square matrices may take together, unless one or two alone are larger. */
const LANE_BYTES = 8 << 20;
/** A lane takes fresh memory and room in the cache, so each must have the work for a thread. */
const LEAST_LANE_WORK = 2e6;
const BLOCK_ROWS = 128;

/** AᵀA, in one pass through a bounded buffer. */
export function gramMatrix(design: Design, threads: number): Matrix {
  return reduce("gram", design, threads, (sums, width, stride, arena) => {
    const all = arena.array(Float64Array, width * width);
    for (const sum of sums) panelKernels(arena.memory).addSymmetric(all.byteOffset, sum.byteOffset, stride, width);
    return { data: all.slice(), rows: width, cols: width };
  });
}

/** An upper triangular R with RᵀR = AᵀA, by Householder reflections in one pass (Demmel et al. 2012, TSQR). */
export function triangularFactor(design: Design, threads: number): Matrix {
  const stacked = reduce("qr", design, threads, (sums, width, stride) => {
    const data = new Float64Array(sums.length * width * width);
    sums.forEach((sum, lane) => {
      for (let i = 0; i < width; i++)
        data.set(sum.subarray(i * stride + i, i * stride + width), (lane * width + i) * width + i);
    });
    return { data, rows: sums.length * width, cols: width };
  });
  return stacked.rows === stacked.cols ? stacked : triangularFactor({ source: matrixRows(stacked) }, threads);
}

function reduce(
  method: ReduceJob["method"],
  design: Design,
  threads: number,
  merge: (sums: readonly Float64Array[], width: number, stride: number, arena: Arena) => Matrix,
): Matrix {
  const { source, scalings } = design;
  const { rows, cols } = source;
  const width = designWidth(design);
  const stride = roundUp(width, 4);
  const blockRows = Math.min(rows, width < 32 ? 4 * BLOCK_ROWS : BLOCK_ROWS);
  const affordable = Math.max(method === "qr" ? 2 : 1, LANE_BYTES / (8 * stride * stride));
  // Merging a lane's factor costs as much as `width` rows do.
  const work = (rows * stride * (stride + 16)) / 8;
  const lanes = laneCount(affordable, rows / (2 * blockRows), rows / (4 * width), 1 + work / LEAST_LANE_WORK);
  const steps = method === "gram" ? Math.max(lanes, laneCount(8, width / 64)) : lanes;
  const shape = { rows, cols, blockRows, lanes };
  const values = ringLength(shape) + (lanes + 1) * stride * stride + steps * blockRows * (stride + 2);
  return withArena(8 * values, (arena) => {
    const floats = (length: number): Float64Array => arena.array(Float64Array, length);
    const job: ReduceJob = {
      method,
      memory: arena.memory,
      stream: rowStream(arena, shape),
      lead: design.intercept ? 1 : 0,
      width,
      center: floats(stride),
      factor: floats(stride).fill(1, 0, width),
      y: design.y && toShared(design.y),
      weights: design.weights && toShared(design.weights),
      sums: Array.from({ length: lanes }, () => floats(stride * stride)),
      slots: Array.from({ length: steps }, () => ({
        panels: arena.array(Float64Array, blockRows * stride, blockRows * stride),
        roots: floats(blockRows).fill(1),
        spare: floats(blockRows),
      })),
    };
    if (scalings) {
      job.center.set(scalings.center, job.lead);
      job.factor.set(scalings.factor, job.lead);
    }
    const team = Math.min(steps, threadsFor(work, threads));
    withTeam({ start, source: taskSource }, job, team, (round) => streamRows(job.stream, source, round, steps));
    return merge(job.sums, width, stride, arena);
  });
}
