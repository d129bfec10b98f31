import { loadKernels } from "../../compute/kernels/load.ts";
import wasm from "./mean-loss.as.ts?wasm";

type Name =
  | "writeHead"
  | "packRows"
  | "packRounded"
  | "addRoundedDots"
  | "addRoundedRows"
  | "addHuberLoss"
  | "clear"
  | "spread"
  | "gather"
  | "shift"
  | "penalise"
  | "scaleRows"
  | "unscalePlanes";

/** mean-loss.as.ts and the modules that it exports from describe them. */
export const lossKernels = (memory: WebAssembly.Memory) =>
  loadKernels<Record<Name, (...sizesAndAddresses: number[]) => number>>(wasm, memory);
