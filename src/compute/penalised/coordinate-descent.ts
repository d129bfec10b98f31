import { loadKernels, roundUp } from "../kernels/load.ts";
import wasm from "./descent.as.ts?wasm";
import type { Coordinates, Sample } from "./sample.ts";

export interface DescentOptions {
  /** The penalty is λ × (l1Ratio × Σ |w| + ½ (1 − l1Ratio) × Σ w²). */
  readonly l1Ratio: number;
  readonly positive: boolean;
  /** Stop once no step of a sweep moves the fit by more than this share of the target's spread. */
  readonly tol: number;
  /** The most sweeps per penalty. */
  readonly maxIter: number;
}

interface Kernels {
  sweep(state: number, list: number, count: number, l1: number, l2: number, positive: boolean): number;
  keepIdlePulls(state: number, positive: boolean): number;
  listCandidates(state: number, list: number, likely: number): number;
  wouldMove(state: number, l1: number, l2: number, enough: number): number;
}

/** The elastic net along falling penalties, each fit starting from the last (Friedman, Hastie and Tibshirani 2010). */
export class CoordinateDescent {
  readonly slopes: Float64Array;
  /** The least L1 penalty that keeps every slope at 0. */
  readonly steepest: number;
  private readonly coordinates: Coordinates;
  private readonly options: DescentOptions;
  private readonly targetSquare: number;
  /** How hard each slope at 0 was pulled when it was last looked at. */
  private readonly pulls: Float64Array;
  private readonly kernels: Kernels;
  /** Addresses: of what the kernels know, and of two lists of columns. */
  private readonly state: number;
  private readonly candidates: number;
  private readonly active: number;
  private lastL1: number;

  constructor(sample: Sample, options: DescentOptions) {
    this.coordinates = sample.coordinates();
    const { arena, means, residuals, shares, layout } = this.coordinates;
    const { squares } = sample;
    const cols = squares.length - 1;
    this.options = options;
    this.targetSquare = squares[cols];
    this.slopes = arena.array(Float64Array, cols);
    this.pulls = arena.array(Float64Array, roundUp(cols, 4));
    this.kernels = loadKernels(wasm, arena.memory);
    this.candidates = arena.array(Int32Array, cols).byteOffset;
    this.active = arena.array(Int32Array, cols).byteOffset;
    const arrays = [this.slopes, arena.copy(squares), this.pulls, means, residuals, shares];
    const { values, stride = 0, starts = 0, rows = 0 } = layout;
    const addresses = arrays.map((array) => array?.byteOffset ?? 0);
    this.state = arena.copy(Uint32Array.of(cols, ...addresses, values, stride, starts, rows)).byteOffset;
    this.steepest = this.measurePulls();
    this.lastL1 = this.steepest;
  }

  heldOutError(): number {
    return this.coordinates.heldOutError(this.slopes);
  }

  /** Moves to the minimum for this penalty, and tells whether it got there. */
  solve(lambda: number, tol = this.options.tol): boolean {
    const { state, candidates, active } = this;
    const { sweep, listCandidates, wouldMove } = this.kernels;
    const { l1Ratio, positive, maxIter } = this.options;
    const l1 = lambda * l1Ratio;
    const l2 = lambda - l1;
    const enough = tol * tol * this.targetSquare;
    // Other slopes hardly ever leave 0 (the strong rule of Tibshirani et al. 2012), and the check below finds any that do.
    const likely = Math.max(0, Math.min(l1, 2 * l1 - this.lastL1));
    this.lastL1 = l1;
    for (let sweeps = maxIter; ; ) {
      const count = listCandidates(state, candidates, likely);
      while (sweep(state, candidates, count, l1, l2, positive) > enough) {
        const moving = listCandidates(state, active, Infinity);
        do if (--sweeps <= 0) return false;
        while (sweep(state, active, moving, l1, l2, positive) > enough);
      }
      this.measurePulls();
      if (!wouldMove(state, l1, l2, enough)) return true;
      if (--sweeps <= 0) return false;
    }
  }

  /** Gives the greatest. */
  private measurePulls(): number {
    this.coordinates.writePulls(this.pulls);
    return this.kernels.keepIdlePulls(this.state, this.options.positive);
  }
}
