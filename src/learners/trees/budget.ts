import { isShared } from "../../core/arrays.ts";
import { BINS } from "../../prepare/bins-layout.ts";
import type { TrainingData } from "../base/definition.ts";
import { LARGEST_WHOLE_COPY, MOST_BYTES, type Rules, requireRoom } from "./rules.ts";
import { type Extent, mostLeaves, workspaceBytes } from "./workspace.ts";

/** A copy that only helpers need may take this much, and as much again as a double for each leaf of the forest. */
const HELPERS_COPY_BYTES = 300e6;

const binBytes = (rows: number, cols: number): number => cols * (2 * rows + 8 * BINS + 8) + 24 * rows;

/** Only the bins tell which features need their exact values. Data that cannot fit is refused before they are made. */
export function likelyBytes(data: TrainingData, rules: Rules, threads: number): number {
  const { rows, cols } = data.features;
  const perThread = workspaceBytes({ rows, cols, setWords: 0 }, rules);
  requireRoom(binBytes(rows, cols) + perThread, "Growing trees", data);
  return Math.min(MOST_BYTES, binBytes(rows, cols) + 8 * rows * cols + threads * perThread);
}

/** How many rows a window holds, and how many of the `wanted` threads there is room for. No choice changes a tree. */
export function budget(data: TrainingData, extent: Extent, rules: Rules, trees: number, wanted: number) {
  const { rows, cols, exactCols } = extent;
  const exactBytes = 8 * rows * exactCols;
  const workspace = workspaceBytes(extent, rules);
  const room = MOST_BYTES - binBytes(rows, cols);
  // Helpers can fill their windows only from shared memory. A single helper is not worth a huge copy.
  const seesData = wanted === 1 || isShared(data.features.source.data);
  const repays = wanted > 2 || exactBytes <= HELPERS_COPY_BYTES + 8 * trees * mostLeaves(rows, rules);
  if (exactBytes + workspace <= room && (exactBytes <= LARGEST_WHOLE_COPY || (!seesData && repays)))
    return { windowRows: rows, threads: Math.min(wanted, Math.floor((room - exactBytes) / workspace)) };
  const windowBytes = LARGEST_WHOLE_COPY / 2;
  requireRoom(binBytes(rows, cols) + workspace + windowBytes, "Growing trees", data);
  return {
    windowRows: Math.min(rows - 1, Math.ceil(windowBytes / (8 * exactCols + 2 * cols))),
    threads: seesData ? Math.min(wanted, Math.floor(room / (workspace + windowBytes))) : 1,
  };
}
