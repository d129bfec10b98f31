import wasm from "../kernels/eigen.as.ts?wasm";
import { type Kernel, loadKernels } from "../kernels/load.ts";

export const STRIP = 8;

/** The numbers but for `size` and `count` are addresses; eigen.as.ts describes what is there. */
export interface VectorJob extends Record<"strips" | "log" | "logEnd" | "reflections" | "order" | "vectors", number> {
  readonly memory: WebAssembly.Memory;
  readonly size: number;
  readonly count: number;
}

export const eigenKernels = (memory: WebAssembly.Memory) =>
  loadKernels<Record<"rotate" | "reflect" | "writeVectors" | "rank", Kernel> & { chaseAll(...args: number[]): number }>(
    wasm,
    memory,
  );

/** A step turns a strip of unit vectors into eigenvectors. */
export function start(job: VectorJob): (step: number) => void {
  const { rotate, reflect, writeVectors } = eigenKernels(job.memory);
  const { size, count } = job;
  return (step) => {
    const offset = 8 * step * STRIP * size;
    const strip = job.strips + offset;
    rotate(strip, job.log, job.logEnd);
    reflect(strip, job.reflections, size);
    writeVectors(job.vectors + offset, strip, Math.min(STRIP, count - step * STRIP), size, job.order);
  };
}
