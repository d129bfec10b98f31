import { type Kernel, loadKernels, type Precision } from "../kernels/load.ts";
import wasm from "./scatter.as.ts?wasm";

/** A panel stays in the nearest cache. */
export const BLOCK_ROWS = 192;

/** Addresses. The leader packs a block into one of the two `panels` while the team works on the other. */
export interface Lane {
  readonly sums: number;
  readonly panels: readonly number[];
  /** Room to list a sparse block's cells, or 0. */
  readonly cells: number;
  readonly ends: number;
}

/** Block b belongs to lane b mod their number, so the thread count cannot change a bit. A group is a block of each. */
export interface ScatterJob {
  readonly memory: WebAssembly.Memory;
  readonly precision: Precision;
  /** Whether a cell of four bytes holds two rows, as whole numbers. */
  readonly isWhole: boolean;
  readonly rows: number;
  readonly cols: number;
  readonly lanes: readonly Lane[];
  /** Holds the current group's number. */
  readonly cursor: Int32Array;
}

export const scatterKernels = (memory: WebAssembly.Memory) =>
  loadKernels<Record<"pack" | "packWhole" | "addWhole" | "addDense" | "addSparse", Kernel>>(wasm, memory);

/** A step adds one block of rows to its lane's sums. */
export function start({ memory, precision, isWhole, rows, cols, lanes, cursor }: ScatterJob): (lane: number) => void {
  const { addDense, addSparse, addWhole } = scatterKernels(memory);
  return (lane) => {
    const height = Math.min(BLOCK_ROWS, rows - (cursor[0] * lanes.length + lane) * BLOCK_ROWS);
    if (height <= 0) return;
    const { sums, panels, cells, ends } = lanes[lane];
    if (cells) addSparse(sums, panels[cursor[0] % 2], height, cols, precision, cells, ends);
    else if (isWhole) addWhole(sums, panels[cursor[0] % 2], Math.ceil(height / 2), cols);
    else addDense(sums, panels[cursor[0] % 2], height, cols);
  };
}
