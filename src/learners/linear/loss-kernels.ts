import { loadKernels } from "../../compute/kernels/load.ts";
import wasm from "./log-loss.as.ts?wasm";

type Name =
  "writeHead" | "packRows" | "clear" | "spread" | "gather" | "shift" | "penalise" | "scaleRows" | "unscalePlanes";

/** log-loss.as.ts and the module that it exports from describe them. */
export const lossKernels = (memory: WebAssembly.Memory) =>
  loadKernels<Record<Name, (...sizesAndAddresses: number[]) => number>>(wasm, memory);
