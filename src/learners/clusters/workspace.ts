import type { Arena } from "../../compute/kernels/arena.ts";
import { roundUp } from "../../compute/kernels/load.ts";
import { laneCount } from "../../compute/linalg/row-stream.ts";

/** Rows that are checked together. Those in doubt are fetched at once, and must stay in cache. */
export const CHUNK_ROWS = 1024;

// What a round does with each lane.
export const TRY_CANDIDATES = 0;
export const ASSIGN_ALL = 1;
export const ASSIGN_DOUBTFUL = 2;
export const TALLY = 3;
export const MEASURE = 4;
export const ROUND = 5;
/** Has each thread pay for the first use of its lanes' pages. */
export const TOUCH = 6;
export const TRY_ROUGHLY = 7;

/** A fixed run of rows with sums of its own, so that the thread count cannot change a bit. */
export interface Lane {
  readonly first: number;
  readonly end: number;
  /** For each cluster: the weighted sum of its rows, their weight and their number. */
  readonly tallies: Float64Array;
  /** What the last round found: each candidate's total, or the inertia. */
  readonly totals: Float64Array;
  readonly spare: Float64Array;
  readonly list: Int32Array;
}

/** Plain data for a team. steps.as.ts describes the arrays. */
export type Workspace = ReturnType<typeof makeWorkspace>;

/** How many candidates k-means++ tries for each centre, as in scikit-learn. */
export const trialsFor = (clusters: number): number => 2 + Math.floor(Math.log(clusters));

const lanesFor = (rows: number, clusters: number): number => laneCount(rows / CHUNK_ROWS, rows / (16 * clusters));

export const workspaceBytes = (rows: number, cols: number, clusters: number): number =>
  8 * (rows * (cols + 4 + roundUp(trialsFor(clusters), 4)) + (lanesFor(rows, clusters) + 3) * clusters * (cols + 4)) +
  2 * (rows + 2 * clusters + 40) * roundUp(cols, 8);

export function makeWorkspace(arena: Arena, rows: number, cols: number, clusters: number, weighted: boolean) {
  const floats = (length: number): Float64Array => arena.array(Float64Array, length);
  const width = roundUp(trialsFor(clusters), 4);
  const lanes = lanesFor(rows, clusters);
  const rounded = (points: number): Int16Array => arena.array(Int16Array, points * roundUp(cols, 8));
  return {
    memory: arena.memory,
    rows,
    cols,
    clusters,
    x: floats(rows * cols),
    weights: weighted ? floats(rows) : undefined,
    /** The round's action, and the candidate that was chosen last. */
    command: arena.array(Int32Array, 2),
    /** `candidates` has a column, and `tried` has in each row a value, for each of this many. */
    width,
    candidates: floats(cols * width),
    tried: floats(rows * width),
    centers: floats(clusters * cols),
    /** The centres again, one in each column. */
    columns: floats(cols * roundUp(clusters, 4)),
    /** The rows and centres in int16, as rough.as.ts describes them. */
    rough: {
      x: rounded(rows),
      centers: rounded(roundUp(clusters, 4)),
      columns: rounded(roundUp(clusters, 16)),
      squares: arena.array(Int32Array, roundUp(clusters, 16)),
      candidates: rounded(width),
      candidateSquares: arena.array(Int32Array, width),
      scale: floats(2),
    },
    /** A row that has no cluster yet has the label `clusters`. */
    moves: floats(2 * (clusters + 1)),
    labels: arena.array(Int32Array, rows),
    runnersUp: arena.array(Int32Array, rows),
    margins: floats(2 * rows),
    lanes: Array.from(
      { length: lanes },
      (_, lane): Lane => ({
        first: Math.floor((lane * rows) / lanes),
        end: Math.floor(((lane + 1) * rows) / lanes),
        tallies: floats(clusters * (cols + 2)),
        totals: floats(width),
        spare: floats(roundUp(clusters, 4)),
        list: arena.array(Int32Array, 2 * CHUNK_ROWS),
      }),
    ),
  };
}

/** Runs an action on every lane. */
export type Run = (action: number) => void;

/** The sum of one of the lanes' totals. */
export function totalOf({ lanes }: Workspace, index: number): number {
  let sum = 0;
  for (let lane = 0; lane < lanes.length; lane++) sum += lanes[lane].totals[index];
  return sum;
}
