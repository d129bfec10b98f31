import { loadKernels } from "../kernels/load.ts";
import wasm from "./penalised.as.ts?wasm";

/** Arrays are given by address. `count` columns, a multiple of 4, lie `stride` values apart and are as long. */
export interface PenalisedKernels {
  /**
   * Those rows of a `Form` that come from the products' rows `first` up to `end`, which `band` holds. `rows` and `cols`
   * have a side's u, v, scale and places, `height` and `count` of each.
   */
  formRows(
    to: number,
    stride: number,
    band: number,
    first: number,
    end: number,
    width: number,
    total: number,
    rows: number,
    height: number,
    cols: number,
    count: number,
  ): void;
  /** Packs a symmetric matrix for `cholesky`. Each of the diagonal grows by `shift`, or by the share `least` if that is more. */
  packShifted(to: number, matrix: number, size: number, stride: number, shift: number, least: number): void;
  /** Writes (T + shift·I)⁻¹ × (beside[0], 0, …). `beside[k]` joins rows k − 1 and k of the tridiagonal T. */
  solveShifted(to: number, diagonal: number, beside: number, size: number, shift: number): void;
  multiplyEach(to: number, a: number, b: number, length: number): void;
  /** Of each column, or of its squares, with the vector. */
  denseDots(to: number, columns: number, count: number, stride: number, vector: number, squared: boolean): void;
  /** The same for any number of columns in a sparse `Layout`. */
  sparseDots(
    to: number,
    values: number,
    count: number,
    starts: number,
    rows: number,
    vector: number,
    squared: boolean,
  ): void;
}

export const penalisedKernels = (memory: WebAssembly.Memory): PenalisedKernels => loadKernels(wasm, memory);
