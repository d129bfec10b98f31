import { type Kernel, loadKernels } from "../../compute/kernels/load.ts";
import wasm from "./kernels.as.ts?wasm";

/** The files that kernels.as.ts names say what each takes. */
interface Kernels extends Record<"transposeCodes" | "measure" | "narrowScores", Kernel> {
  regressionGradients(...sizesAndAddresses: number[]): number;
}

export const boostingKernels = (memory: WebAssembly.Memory): Kernels => loadKernels(wasm, memory);
