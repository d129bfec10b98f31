import type { Arena } from "../../compute/kernels/arena.ts";
import { bindKernels } from "../../compute/kernels/bind.ts";
import { BINS } from "../../prepare/bins-layout.ts";
import wasm from "./sharpen.as.ts?wasm";
import type { Common } from "./workspace.ts";

type Kernels = Record<"bestEdge" | "listOpen" | "bestThreshold", (...sizesAndAddresses: number[]) => number>;

/**
 * Moves the edge at each coarse feature's best cut to the best place within the two bins beside it, so that a threshold
 * which few rows pass is not lost among the hundreds in a bin. `valueIn` reads a row up to `rowEnd`.
 */
export function sharpen(
  arena: Arena,
  { rows, cols, stride, firstWatched, codes, sizes, targets, weights, scores, rules }: Common,
  coarse: Uint8Array,
  thresholds: Float64Array,
  rowEnd: number,
  valueIn: (row: number, col: number) => number,
): void {
  if (!coarse.includes(1)) return;
  const width = 2 + (rules.logLoss ? Math.max(2, rules.outputs) : 1);
  const { bestEdge, listOpen, bestThreshold } = bindKernels<Kernels>(wasm, arena.memory, {
    rows,
    targets,
    weights,
    byClass: rules.logLoss,
    width,
    minRows: rules.minLeafRows,
    left: arena.array(Float64Array, width),
    total: arena.array(Float64Array, width),
    bins: arena.array(Float64Array, BINS * width),
  });
  // The scores have no use yet.
  const near = new Int32Array(scores.buffer, scores.byteOffset, stride);
  const list = near.byteOffset;
  const { top } = arena;
  for (let col = 0; col < cols; col++) {
    const column = codes.byteOffset + col * stride;
    const edge = coarse[col] ? bestEdge(column, sizes[col]) : -1;
    if (edge < 0) continue;
    const learning = listOpen(list, column, 0, rows);
    const count = learning + listOpen(list + 4 * learning, column, firstWatched, rowEnd);
    const values = arena.array(Float64Array, count + 3 * learning + 4);
    for (let i = 0; i < count; i++) values[i] = valueIn(near[i], col);
    const at = values.byteOffset;
    const threshold = bestThreshold(list, at, learning, at + 8 * count, thresholds[col * BINS + edge]);
    thresholds[col * BINS + edge] = threshold;
    for (let i = 0; i < count; i++) codes[col * stride + near[i]] = edge + +(values[i] > threshold);
    arena.top = top;
  }
}
