import type { Matrix } from "../../core/matrix.ts";
import type { Scalings } from "../../core/predictor.ts";
import type { Arena } from "../kernels/arena.ts";
import { layoutKernels } from "../kernels/layout.ts";
import { type FloatArray, floatType, type Precision, roundUp } from "../kernels/load.ts";
import { type Tile, tile } from "../kernels/tile.ts";
import { withTeam } from "../team.ts";
import { threadsFor } from "../threads.ts";
import type { RowSource } from "./row-stream.ts";
import { type ProductJob, start, stepsOf } from "./workspace.task.ts";
import source from "./workspace.task.ts?source";

/** Whole matrices in an arena, and their products on all threads. An element's bits do not depend on the threads. */
export class Workspace {
  private readonly arena: Arena;
  private readonly precision: Precision;
  private readonly threads: number;

  constructor(arena: Arena, precision: Precision, threads: number) {
    this.arena = arena;
    this.precision = precision;
    this.threads = threads;
  }

  /** The source under the scalings, with each row times the root of its weight. */
  scaled({ rows, cols, read }: RowSource, scalings: Scalings, weights?: Float64Array): Tile {
    const { arena, precision } = this;
    const { scaleRow } = layoutKernels(arena.memory);
    const row = arena.array(Float64Array, cols);
    const [center, factor] = [scalings.center, scalings.factor].map(
      (all) => arena.copy(all.subarray(0, cols)).byteOffset,
    );
    const to = this.zeros(rows, cols, true);
    const values = this.valuesOf(to);
    for (let i = 0; i < rows; i++) {
      values.fill(0, i * to.stride + cols, (i + 1) * to.stride);
      read(i, i + 1, row);
      const root = weights ? Math.sqrt(weights[i]) : 1;
      scaleRow(precision, to.address + precision * i * to.stride, row.byteOffset, cols, center, factor, root);
    }
    return to;
  }

  put({ data, rows, cols }: Matrix): Tile {
    const to = this.zeros(rows, cols);
    const values = this.valuesOf(to);
    for (let i = 0; i < rows; i++) values.set(data.subarray(i * cols, (i + 1) * cols), i * to.stride);
    return to;
  }

  take(from: Tile): Matrix {
    const { rows, cols, stride } = from;
    const values = this.valuesOf(from);
    const data = new Float64Array(rows * cols);
    for (let i = 0; i < rows; i++) data.set(values.subarray(i * stride, i * stride + cols), i * cols);
    return { data, rows, cols };
  }

  /** A·Bᵀ. Of A·Aᵀ, only half is computed. */
  dots(a: Tile, b: Tile): Tile {
    return this.multiply(true, a, b, this.zeros(a.rows, b.rows));
  }

  /** A·B. */
  product(a: Tile, b: Tile): Tile {
    return this.multiply(false, a, b, this.zeros(a.rows, b.cols));
  }

  /** Frees the tiles that `work` makes. */
  briefly<Result>(work: () => Result): Result {
    const { top } = this.arena;
    const result = work();
    this.arena.top = top;
    return result;
  }

  private multiply(dots: boolean, a: Tile, b: Tile, c: Tile): Tile {
    const job: ProductJob = { memory: this.arena.memory, precision: this.precision, dots, a, b, c };
    const work = (c.rows * c.cols * a.cols * this.precision) / (a === b ? 128 : 64);
    withTeam({ start, source }, job, threadsFor(work, this.threads), (round) => round(stepsOf(job)));
    return c;
  }

  /** Rows that are a power of two apart would evict each other from the cache. If `unset`, the caller writes the zeros. */
  private zeros(rows: number, cols: number, unset = false): Tile {
    const stride = roundUp(cols, 16) | 16;
    const values = this.arena.array<FloatArray>(floatType(this.precision), rows * stride, unset ? rows * stride : 0);
    return tile(values.byteOffset, rows, cols, stride);
  }

  private valuesOf({ address, rows, stride }: Tile): FloatArray {
    return new (floatType(this.precision))(this.arena.memory.buffer, address, rows * stride);
  }
}
