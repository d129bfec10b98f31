import { loadKernels } from "../compute/kernels/load.ts";
import wasm from "./bins.as.ts?wasm";
import { BINS, type Bins } from "./bins-layout.ts";

/** For the tables of bins.as.ts, or the sample of bins-edges.as.ts. */
export const roomBytes = (rows: number): number => 48 * Math.min(Math.max(rows, 128), 4096);
// As in bins.as.ts.
const COARSE_BIT = 9;
const GAPS_BIT = 10;

export interface Input extends Pick<Bins, "rows" | "codes" | "edges" | "sizes" | "coarse" | "gaps" | "levels"> {
  readonly memory: WebAssembly.Memory;
  readonly maxBins: number;
  readonly weights: Float64Array | undefined;
  /** A ring of whole columns, or with a `stride` above 1 all rows. */
  readonly staged: Float64Array;
  readonly stride: number;
  /** The feature of this round's first step, and the number of `rooms` that threads have taken. */
  readonly counters: Int32Array;
  readonly rooms: Uint8Array;
}

export const binKernels = (memory: WebAssembly.Memory) =>
  loadKernels<Record<"binColumn" | "binCodes" | "binByEdges", (...args: number[]) => number>>(wasm, memory);

/** A step bins one feature. */
export function start(input: Input): (index: number) => void {
  const { rows, maxBins, staged, stride, counters, levels, sizes, coarse, gaps } = input;
  const { binColumn } = binKernels(input.memory);
  const [values, codes, edges] = [staged, input.codes, input.edges].map((array) => array.byteOffset);
  const weights = input.weights?.byteOffset ?? 0;
  let room = 0;
  return (index) => {
    // Not before the first step: a late helper may find the memory lent to another job.
    room ||= input.rooms.byteOffset + roomBytes(rows) * Atomics.add(counters, 1, 1);
    const feature = counters[0] + index;
    const column = values + 8 * (stride > 1 ? feature : (feature * rows) % staged.length);
    const ownCodes = codes + feature * rows;
    const ownEdges = edges + 8 * feature * BINS;
    const found = binColumn(column, 8 * stride, rows, levels[feature], maxBins, weights, room, ownCodes, ownEdges);
    sizes[feature] = found % (1 << COARSE_BIT);
    coarse[feature] = (found >> COARSE_BIT) & 1;
    gaps[feature] = found >> GAPS_BIT;
  };
}
