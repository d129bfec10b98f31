import { loadKernels } from "../../compute/kernels/load.ts";
import wasm from "./kernels.as.ts?wasm";

/** An entry is an input's index (int32) and its value (float32). A row's span is where its entries begin and end. */
export const ENTRY_BYTES = 8;
export const SPAN_BYTES = 8;

type PanelPass = (panel: number, width: number, spans: number, rows: number, units: number, rowBytes: number) => void;
type DensePass = (...args: [...Parameters<PanelPass>, inputRowBytes: number, inputs: number]) => void;
/**
 * Moves the weights in `bytes` from `at`, and gives the sum of their squares before. The gradient, which it clears, and
 * the solver's moments follow the weights at distances of `apart`.
 */
type Solver = (at: number, bytes: number, apart: number, rate: number, decay: number, ...own: number[]) => number;

/**
 * Float32, with arrays given by address. A layer's inputs are lists of entries, so zeros cost nothing: blank pixels,
 * indicators, inactive ReLUs and dropped units alike. A panel is 4, 16 or 32 units: their biases, then a row per input.
 * No result depends on which other rows or panels are in a call.
 */
export interface NetKernels {
  /** Writes the panel's sums for each row. */
  readonly forward: PanelPass;
  /** Adds inputsᵀ · deltas to a panel of the gradient. */
  readonly addGradient: PanelPass;
  /** Adds deltas · weightsᵀ to the deltas of the listed inputs. */
  backward(...args: [...Parameters<PanelPass>, below: number, belowRowBytes: number]): void;
  /** Turns sums into activations, and lists those that pass anything on. `counter` numbers the first unit's draw. */
  activate(
    activation: number,
    values: number,
    rowBytes: number,
    units: number,
    rows: number,
    entries: number,
    spans: number,
    dropout: number,
    counter: number,
  ): void;
  /** Half the mean squared error or the log loss of some rows, as float64, and their deltas times their shares. */
  writeLosses(
    losses: number,
    sums: number,
    deltas: number,
    rowBytes: number,
    units: number,
    classifies: boolean,
    targets: number,
    shares: number,
    first: number,
    rows: number,
  ): void;
  /** Multiplies deltas by the activation's derivative. */
  applySlopes(activation: number, deltas: number, values: number, bytes: number, dropout: number): void;
  /** Lists one float64 row, and gives the list's bytes. It may write one entry beyond them. */
  listNonZeros(values: number, cols: number, entries: number): number;
  /** The same for a dense row, which takes the place of a list where the data has few zeros. */
  writeDense(values: number, cols: number, row: number): number;
  /** Copies the dense rows that the spans point to, so that they lie `rowBytes` apart. */
  gatherDense(to: number, rowBytes: number, spans: number, rows: number): void;
  /** As `forward`, on gathered rows, but it adds to the sums. */
  readonly denseForward: DensePass;
  readonly addDenseGradient: DensePass;
  clear(address: number, bytes: number): void;
  /** Fills an array with draws between ± `limit`, from the state of a `Random`. */
  drawUniform(values: number, length: number, limit: number, state: number): void;
  copyRows(to: number, toStride: number, from: number, fromStride: number, rows: number, length: number): void;
  readonly adam: Solver;
  readonly sgd: Solver;
}

export const netKernels = (memory: WebAssembly.Memory): NetKernels => loadKernels(wasm, memory);
