import { loadKernels } from "../../compute/kernels/load.ts";
import wasm from "./steps.as.ts?wasm";
import {
  ASSIGN_ALL,
  CHUNK_ROWS,
  type Lane,
  MEASURE,
  ROUND,
  TALLY,
  TOUCH,
  TRY_CANDIDATES,
  TRY_ROUGHLY,
  type Workspace,
} from "./workspace.ts";

type Kernels = Record<
  "tryCandidates" | "listDoubtful" | "measure" | "reassign" | "roundRows" | "tallyAll",
  (...sizesAndAddresses: number[]) => number
>;

const PAGE_VALUES = 512;

const addressOf = (array: ArrayBufferView): number => array.byteOffset;

/** A step does the round's action on one lane. */
export function start(space: Workspace): (lane: number) => void {
  const kernels = loadKernels<Kernels>(wasm, space.memory);
  const { cols, clusters, width, command } = space;
  const [x, weights, labels, runnersUp, margins, centers, columns, moves, candidates, tried] = (
    ["x", "weights", "labels", "runnersUp", "margins", "centers", "columns", "moves", "candidates", "tried"] as const
  ).map((name) => space[name]?.byteOffset ?? 0);
  const { rough } = space;
  const roughArrays = [rough.x, rough.centers, rough.columns, rough.squares, rough.scale].map(addressOf);
  const roughCandidates = [rough.candidates, rough.candidateSquares, rough.scale].map(addressOf);

  function assign(lane: Lane): void {
    const list = lane.list.byteOffset;
    for (let first = lane.first; first < lane.end; first += CHUNK_ROWS) {
      const end = Math.min(first + CHUNK_ROWS, lane.end);
      const listed = kernels.listDoubtful(labels, runnersUp, margins, first, end, moves, list);
      kernels.reassign(
        x,
        weights,
        cols,
        labels,
        runnersUp,
        margins,
        centers,
        columns,
        clusters,
        ...roughArrays,
        lane.tallies.byteOffset,
        lane.spare.byteOffset,
        list,
        listed,
      );
    }
  }

  return (index) => {
    const lane = space.lanes[index];
    const { first, end, totals, tallies } = lane;
    const action = command[0];
    totals.fill(0);
    if (action === TALLY || action === ASSIGN_ALL) tallies.fill(0);
    if (action === ASSIGN_ALL) {
      space.labels.fill(clusters, first, end);
      space.margins.fill(-Infinity, 2 * first, 2 * end);
    }
    if (action === TRY_CANDIDATES || action === TRY_ROUGHLY) {
      const rest = [totals.byteOffset, action === TRY_ROUGHLY ? rough.x.byteOffset : 0, ...roughCandidates];
      kernels.tryCandidates(x, weights, first, end, cols, candidates, width, tried, command[1], ...rest);
    } else if (action === TOUCH) for (let at = first * cols; at < end * cols; at += PAGE_VALUES) space.x[at] = 0;
    else if (action === ROUND) kernels.roundRows(x, first, end, cols, rough.x.byteOffset, rough.scale.byteOffset);
    else if (action === TALLY) kernels.tallyAll(x, weights, first, end, cols, labels, tallies.byteOffset);
    else if (action === MEASURE) totals[0] = kernels.measure(x, weights, first, end, cols, labels, centers, margins);
    else assign(lane);
  };
}
