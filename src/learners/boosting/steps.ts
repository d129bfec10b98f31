import { roundUp } from "../../compute/kernels/load.ts";
import { boostingKernels } from "./kernels.ts";
import {
  BAND,
  BLOCK,
  type Common,
  CUT_KEY,
  DRAW_KEY,
  FEATURE_BYTES,
  HESSIAN,
  type Lane,
  SET_WORDS,
  type Shard,
} from "./workspace.ts";

// Places in the workspace's `order`.
export const ACTION = 0;
/** How many steps share the work: 1, or one for each shard. */
export const PARTS = 1;
export const OUTPUT = 2;
/** The node to split, and on which feature; for ADD_LEAVES, the number of nodes. */
export const NODE = 3;
export const FEATURE = 4;
/** The node whose rows are added up, the slot of its histogram (−1 for none), and in how many parts that was built (0 if SEARCH is to build it). */
export const BUILT = 5;
export const BUILT_SLOT = 6;
export const BUILT_PARTS = 7;
/** Its sibling, and the slot in which their parent's histogram becomes the sibling's (−1 for none). */
export const SIBLING = 8;
export const SIBLING_SLOT = 9;

// Actions. SEARCH divides the features among the steps, and all others the rows.
export const PLANT = 0;
export const SPLIT = 1;
export const BUILD = 2;
export const SEARCH = 3;
export const ADD_LEAVES = 4;

/** Keeps the product of two penalised hessians within float32. */
const LARGEST_PENALTY = 1e18;
/** Engines optimise a kernel only between calls. */
const ROWS_PER_CALL = 1 << 15;

/** The work on a tree that threads can share. Sums are whole numbers, so the division changes no bit. */
export class Steps {
  readonly kernels;
  private readonly space: Common;
  private readonly lane: Lane;
  // Addresses, since a typed array's `byteOffset` is slow to read.
  private readonly codes: number;
  private readonly codesByRow: number;
  private readonly sizes: number;
  private readonly isCategory: number;
  readonly gains: number;

  constructor(space: Common, lane: Lane) {
    this.space = space;
    this.lane = lane;
    this.kernels = boostingKernels(space.memory);
    this.codes = space.codes.byteOffset;
    this.codesByRow = space.codesByRow.byteOffset;
    this.sizes = space.sizes.byteOffset;
    this.isCategory = space.isCategory.byteOffset;
    this.gains = lane.gains.byteOffset;
  }

  run(part: number): void {
    const { cols } = this.space;
    const { order, shards, histograms } = this.lane;
    const action = order[ACTION];
    if (action === SEARCH) {
      this.search(part);
      return;
    }
    const builds = action !== ADD_LEAVES && order[BUILT_PARTS] > 0;
    const histogram = builds && part === 0 ? histograms[order[BUILT_SLOT]] : shards[part].histogram;
    if (builds) this.kernels.clear(histogram, this.sizes, cols);
    for (let index = part; index < shards.length; index += order[PARTS]) {
      const shard = shards[index];
      if (action === PLANT) this.plant(shard);
      else if (action === SPLIT) {
        this.split(shard.drawn, shard.spare);
        this.split(shard.passengers, shard.spare);
      } else if (action === ADD_LEAVES) {
        this.addLeaves(shard.drawn);
        this.addLeaves(shard.passengers);
      }
      if (builds)
        for (let col = 0; col < cols; col += BAND)
          this.build(shard, histogram, col, Math.min(cols, col + BAND), shard.scratch);
    }
  }

  /** This tree's penalty, in the units of its terms. */
  penalty(): number {
    return Math.min(this.space.rules.l2 * this.lane.scales[HESSIAN], LARGEST_PENALTY);
  }

  setLimits(): void {
    const { rules, stage } = this.space;
    const { scales } = this.lane;
    const minHessian = Math.min(Math.ceil(rules.minHessian * scales[HESSIAN]), 2 ** 31 - 1);
    const smoothing = Math.min(rules.smoothing * scales[HESSIAN], LARGEST_PENALTY);
    this.kernels.setLimits(
      rules.minLeafRows,
      minHessian,
      this.penalty(),
      smoothing,
      rules.minLevelRows,
      stage[CUT_KEY],
    );
  }

  /** Writes a new tree's terms, and puts all rows in its root. */
  private plant({ first, end, watchedFirst, watchedEnd, drawn, passengers }: Shard): void {
    const { kernels, space, lane } = this;
    const { outputs, subsample, logLoss } = space.rules;
    const gradients = space.gradients.byteOffset + 4 * lane.order[OUTPUT] * BLOCK;
    const weights = space.weights.byteOffset;
    const scales = lane.scales.byteOffset;
    for (let row = first; row < end; row += BLOCK) {
      kernels.writeTerms(lane.terms + 16 * row, gradients + 4 * row * outputs, weights + 4 * row, +logLoss, scales);
    }
    const others = passengers.at;
    let count = end - first;
    if (subsample === 1) kernels.listRange(drawn.at, first, end);
    else count = kernels.drawRows(drawn.at, others, first, end, space.stage[DRAW_KEY], subsample);
    const undrawn = end - first - count;
    kernels.listRange(others + 4 * undrawn, watchedFirst, watchedEnd);
    drawn.ranges[1] = count;
    passengers.ranges[1] = undrawn + watchedEnd - watchedFirst;
  }

  private split({ at: rows, ranges }: Shard["drawn"], spare: number): void {
    const { stride, grown, packs } = this.space;
    const { order } = this.lane;
    const { lefts, setsAt } = grown[order[OUTPUT]];
    const node = order[NODE];
    const from = ranges[2 * node];
    const to = ranges[2 * node + 1];
    const column = this.codes + order[FEATURE] * stride;
    const set = setsAt + 4 * SET_WORDS * node;
    const middle =
      from === to ? from : from + this.kernels.partition(rows + 4 * from, to - from, column, set, spare, packs);
    const at = 2 * lefts[node];
    ranges[at] = from;
    ranges[at + 1] = middle;
    ranges[at + 2] = middle;
    ranges[at + 3] = to;
  }

  /** Adds a shard's rows to the bins of features `first` up to `end`, which are in one band. */
  private build(
    { drawn: { at, ranges } }: Shard,
    histogram: number,
    first: number,
    end: number,
    scratch: number,
  ): void {
    const { stride, cols } = this.space;
    const { order, terms } = this.lane;
    const to = ranges[2 * order[BUILT] + 1];
    const band = first - (first % BAND);
    const codes = this.codesByRow + band * stride + first - band;
    const bins = histogram + first * FEATURE_BYTES;
    const width = Math.min(BAND, cols - band);
    for (let from = ranges[2 * order[BUILT]]; from < to; from += ROWS_PER_CALL)
      this.kernels.addRows(
        bins,
        at + 4 * from,
        Math.min(ROWS_PER_CALL, to - from),
        terms,
        codes,
        width,
        end - first,
        scratch,
      );
  }

  private search(part: number): void {
    const { kernels, sizes } = this;
    const { grown, cols } = this.space;
    const { order, shards, histograms } = this.lane;
    const { scratch } = shards[part];
    const { sumsAt } = grown[order[OUTPUT]];
    const built = histograms[order[BUILT_SLOT]];
    const sibling = order[SIBLING_SLOT] < 0 ? 0 : histograms[order[SIBLING_SLOT]];
    const builtSums = sumsAt + 16 * order[BUILT];
    const siblingSums = sumsAt + 16 * order[SIBLING];
    const last = this.boundary(part + 1);
    this.setLimits();
    for (let first = this.boundary(part), end = first; first < last; first = end) {
      end = Math.min(last, roundUp(first + 1, BAND));
      const offset = first * FEATURE_BYTES;
      if (order[BUILT_PARTS] === 0) {
        kernels.clear(built + offset, sizes + 4 * first, end - first);
        for (let i = 0; i < shards.length; i++) this.build(shards[i], built, first, end, scratch);
      }
      for (let other = 1; other < order[BUILT_PARTS]; other++)
        kernels.addBins(built + offset, shards[other].histogram + offset, sizes + 4 * first, end - first);
      kernels.rateFeatures(
        built,
        builtSums,
        sibling,
        siblingSums,
        first,
        end,
        cols,
        sizes,
        this.isCategory,
        this.gains,
        scratch,
      );
    }
  }

  /** The first feature that a part searches. */
  private boundary(part: number): number {
    const { cols } = this.space;
    const { order } = this.lane;
    return Math.min(cols, roundUp((cols * part) / order[PARTS], 4));
  }

  private addLeaves({ at, ranges }: Shard["drawn"]): void {
    const { grown, scores, stride } = this.space;
    const { order } = this.lane;
    const { lefts, values } = grown[order[OUTPUT]];
    const own = scores.byteOffset + 8 * order[OUTPUT] * stride;
    for (let node = 0; node < order[NODE]; node++) {
      const from = ranges[2 * node];
      const count = ranges[2 * node + 1] - from;
      if (lefts[node] === 0 && count > 0) this.kernels.addToScores(at + 4 * from, count, own, values[node]);
    }
  }
}
