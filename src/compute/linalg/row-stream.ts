import type { Matrix } from "../../core/matrix.ts";
import type { Arena } from "../kernels/arena.ts";
import type { Round } from "../team.ts";

/** Rows on demand, so that neither a caller's array nor encoded features need a full copy. */
export interface RowSource {
  readonly rows: number;
  readonly cols: number;
  /** Writes the rows from `start` up to `end` at the beginning of `out`, row-major. */
  read(start: number, end: number, out: Float64Array): void;
}

export const matrixRows = ({ data, rows, cols }: Matrix): RowSource => ({
  rows,
  cols,
  read: (start, end, out) => out.set(data.subarray(start * cols, end * cols)),
});

/**
 * Rows are cut into blocks, and block b belongs to lane b mod `lanes`. A group is one block of each lane. A lane keeps
 * its own sums, so as long as these sizes depend on the data's shape alone, the thread count cannot change a bit.
 */
export interface StreamShape {
  readonly rows: number;
  readonly cols: number;
  readonly blockRows: number;
  readonly lanes: number;
}

/** Plain data for a team. The leader fills one half of `ring` with a group while the team works on the other. */
export interface RowStream extends StreamShape {
  readonly ring: Float64Array;
  /** The current round's first group, and the group after its last. */
  readonly cursor: Int32Array;
}

const MOST_LANES = 16;

/** A power of two, so that the lanes divide evenly among the usual numbers of cores. */
export const laneCount = (...limits: number[]): number =>
  2 ** Math.floor(Math.log2(Math.max(1, Math.min(MOST_LANES, ...limits))));

export const groupCount = ({ rows, blockRows, lanes }: StreamShape): number => Math.ceil(rows / (blockRows * lanes));

export const ringLength = ({ rows, cols, blockRows, lanes }: StreamShape): number =>
  Math.min(rows, 2 * lanes * blockRows) * cols;

export function rowStream(arena: Arena, shape: StreamShape): RowStream {
  // A spread here would be a fifth of the time that one row takes.
  const { rows, cols, blockRows, lanes } = shape;
  const length = ringLength(shape);
  return {
    rows,
    cols,
    blockRows,
    lanes,
    ring: arena.array(Float64Array, length, length),
    cursor: arena.array(Int32Array, 2),
  };
}

/** The address of a block of the current group. */
export function stagedAddress({ ring, cols, blockRows, lanes }: RowStream, block: number): number {
  return ring.byteOffset + (block % (2 * lanes)) * blockRows * cols * 8;
}

/** Runs a round of `steps` for each group from `firstGroup` on. */
export function streamRows(stream: RowStream, source: RowSource, round: Round, steps: number, firstGroup = 0): void {
  const { rows, cols, ring, cursor } = stream;
  const groupRows = stream.blockRows * stream.lanes;
  const stage = (group: number): void => {
    const start = group * groupRows;
    if (start < rows)
      source.read(start, Math.min(rows, start + groupRows), ring.subarray((group % 2) * groupRows * cols));
  };
  stage(firstGroup);
  for (let group = firstGroup; group < groupCount(stream); group++) {
    cursor[0] = group;
    cursor[1] = group + 1;
    round(steps, { meanwhile: () => stage(group + 1) });
  }
}
