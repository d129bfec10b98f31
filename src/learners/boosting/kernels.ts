import { type Kernel, loadKernels } from "../../compute/kernels/load.ts";
import wasm from "./kernels.as.ts?wasm";

type Commands =
  | "transposeCodes"
  | "measure"
  | "narrowScores"
  | "writeTerms"
  | "addBins"
  | "addRows"
  | "clear"
  | "markFeatures"
  | "rateFeatures"
  | "sumBins"
  | "addToScores"
  | "listRange"
  | "setLimits";
type Queries = "regressionGradients" | "drawRows" | "partition" | "bestFeature" | "describe";

/** The `*.as.ts` files beside this one say what each takes. */
export type Kernels = Record<Commands, Kernel> & Record<Queries, (...sizesAndAddresses: number[]) => number>;

export const boostingKernels = (memory: WebAssembly.Memory): Kernels => loadKernels(wasm, memory);
