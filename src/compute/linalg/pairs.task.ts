import { differenceKernels } from "../kernels/differences.ts";
import { type Kernel, loadKernels, type Precision } from "../kernels/load.ts";
import wasm from "./pairs.as.ts?wasm";
import { type RowStream, stagedAddress } from "./row-stream.ts";

export interface PairJob {
  readonly measure: "dot" | "squaredDistance";
  readonly precision: Precision;
  readonly memory: WebAssembly.Memory;
  readonly stream: RowStream;
  readonly center: Float64Array | undefined;
  /** The address of a column per point, as one matrix after another of `strip` columns. Together they have `stride`. */
  readonly points: number;
  readonly stride: number;
  readonly strip: number;
  /** `stride` values for each row of two groups, so that the leader can hand one on while the team works. */
  readonly results: Float64Array;
}

export const pairKernels = (memory: WebAssembly.Memory) =>
  loadKernels<Record<"writeDots" | "placePoints", Kernel>>(wasm, memory);

/** A step measures one lane's block against all points. */
export function start(job: PairJob): (lane: number) => void {
  const { measure, precision, memory, stream, center, points, stride, strip, results } = job;
  const { cols, blockRows, lanes, cursor } = stream;
  const [resultsAt, centerAt] = [results.byteOffset, center?.byteOffset ?? 0];
  const writeDots = measure === "dot" && pairKernels(memory).writeDots;
  return (lane) => {
    const block = cursor[0] * lanes + lane;
    const rows = Math.min(blockRows, stream.rows - block * blockRows);
    if (rows <= 0) return;
    const x = stagedAddress(stream, block);
    const out = resultsAt + 8 * (block % (2 * lanes)) * blockRows * stride;
    if (writeDots) writeDots(precision, out, x, rows, cols, centerAt, points, stride, strip);
    else differenceKernels(memory).squaredDistances(out, x, rows, points, stride, cols);
  };
}
