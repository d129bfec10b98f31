import type { Round } from "../../compute/team.ts";
import { range } from "../../core/arrays.ts";
import { Random } from "../../core/random.ts";
import { Candidates } from "./candidates.ts";
import * as step from "./steps.ts";
import {
  BAND,
  type Common,
  DRAW_KEY,
  FEATURE_BYTES,
  GRADIENT,
  HESSIAN,
  type Lane,
  ROWS,
  SET_WORDS,
  type Tree,
} from "./workspace.ts";

/** In additions to a bin. Less work than this is done before another thread has fetched the data. */
export const SMALLEST_SHARED_STEP = 50_000;
/** A gain below this share of the node's own G²/H is rounding. */
const NOISE = 1e-11;

/** Grows one tree at a time, the best split first, building only the smaller child's histogram (Ke et al. 2017). */
export class Grower {
  private readonly space: Common;
  private readonly lane: Lane;
  private readonly round: Round;
  private readonly steps: step.Steps;
  private readonly leftSums: Int32Array;
  private readonly candidates: Candidates;
  private readonly bins: number;

  private tree: Tree;
  /** The number of nodes. */
  private size = 0;
  /** Unless every node tries all features. */
  private draw: { readonly random: Random; readonly shuffled: Int32Array } | undefined;

  constructor(space: Common, lane: Lane, round: Round) {
    this.space = space;
    this.lane = lane;
    this.round = round;
    this.steps = new step.Steps(space, lane);
    this.tree = space.grown[0];
    this.leftSums = new Int32Array(this.tree.sums.length);
    this.candidates = new Candidates(this.tree.lefts.length, lane.histograms.length);
    this.bins = space.sizes.reduce((sum, size) => sum + size, 0);
  }

  /** Runs an action, on all threads if it is `work` enough. Returns the number of its parts. */
  run(action: number, work: number): number {
    const { order, shards } = this.lane;
    const parts = work < SMALLEST_SHARED_STEP ? 1 : shards.length;
    order[step.ACTION] = action;
    order[step.PARTS] = parts;
    if (parts === 1) this.steps.run(0);
    else this.round(parts);
    return parts;
  }

  /** Needs the gradients and the scales. Returns the number of nodes. */
  grow(output: number): number {
    const { stage, grown, sizes, rows, cols, rules } = this.space;
    const { order, histograms, shards } = this.lane;
    const { kernels } = this.steps;
    const { lefts, sums, sumsAt } = grown[output];
    order[step.OUTPUT] = output;
    this.tree = grown[output];
    if (rules.maxFeatures < cols)
      this.draw = { random: new Random(stage[DRAW_KEY] >>> 0, output), shuffled: range(cols) };
    this.size = 1;
    this.candidates.clear();
    lefts[0] = 0;
    const slot = this.candidates.takeSlot();
    this.build(step.PLANT, 0, slot, rows, rows);
    // The search needs the root's sums before it has joined the parts.
    const total = [0, 0, 0, 0];
    for (let part = 0; part < order[step.BUILT_PARTS]; part++) {
      kernels.sumBins(sumsAt, part === 0 ? histograms[slot] : shards[part].histogram, sizes[0]);
      for (let i = 0; i < 4; i++) total[i] += sums[i];
    }
    sums.set(total);
    this.search(0, 0, -1);
    while (this.size < 2 * rules.maxLeaves - 1 && this.candidates.count > 0) this.split(this.candidates.takeBest());
    return this.size;
  }

  private split(node: number): void {
    const depth = this.candidates.depths[node];
    let slot = this.candidates.slots[node];
    const { rules } = this.space;
    const { order, gains } = this.lane;
    const { lefts, sums, features } = this.tree;
    const left = this.size;
    this.size += 2;
    lefts[node] = left;
    lefts[left] = 0;
    lefts[left + 1] = 0;
    for (let i = 0; i < 4; i++) {
      sums[4 * left + i] = this.leftSums[4 * node + i];
      sums[4 * left + 4 + i] = sums[4 * node + i] - sums[4 * left + i];
    }
    const smaller = sums[4 * left + ROWS] <= sums[4 * left + 4 + ROWS] ? left : left + 1;
    const larger = 2 * left + 1 - smaller;
    const rows = sums[4 * node + ROWS];
    const goesOn = this.size < 2 * rules.maxLeaves - 1 && this.canSplit(larger, depth + 1);
    if (goesOn && slot < 0) {
      slot = this.candidates.takeSlot();
      this.build(step.BUILD, node, slot, rows, 0);
      gains.fill(0);
      order[step.SIBLING_SLOT] = -1;
      this.run(step.SEARCH, 0);
    }
    order[step.NODE] = node;
    order[step.FEATURE] = features[node];
    this.build(
      step.SPLIT,
      smaller,
      goesOn ? this.candidates.takeSlot() : -1,
      goesOn ? sums[4 * smaller + ROWS] : 0,
      rows,
    );
    if (goesOn) this.search(depth + 1, larger, slot);
    else if (slot >= 0) this.candidates.freeSlot(slot);
  }

  private build(action: number, node: number, slot: number, added: number, moved: number): void {
    const { cols } = this.space;
    const { order, shards } = this.lane;
    order[step.BUILT] = node;
    order[step.BUILT_SLOT] = slot;
    // With a band of features for each thread, a histogram is built, subtracted and scanned in one thread's cache.
    const leftToSearch = action === step.SPLIT && (slot < 0 || cols >= BAND * shards.length);
    order[step.BUILT_PARTS] = leftToSearch ? 0 : 1;
    // Each further part is a histogram more to clear and to join.
    const parts = this.run(action, 2 * moved + (leftToSearch ? 0 : added * cols - 4 * this.bins));
    if (!leftToSearch) order[step.BUILT_PARTS] = parts;
  }

  /** Finds the best splits of the node that was just built and, if it has a slot, of its sibling. */
  private search(depth: number, sibling: number, siblingSlot: number): void {
    const { cols } = this.space;
    const { order } = this.lane;
    const built = order[step.BUILT];
    order[step.SIBLING] = sibling;
    order[step.SIBLING_SLOT] = siblingSlot;
    this.drawFeatures(0, this.canSplit(built, depth));
    if (siblingSlot >= 0) this.drawFeatures(cols, true);
    const added = order[step.BUILT_PARTS] === 0 ? this.tree.sums[4 * built + ROWS] : 0;
    this.run(step.SEARCH, 3 * this.bins + added * cols);
    this.consider(built, depth, order[step.BUILT_SLOT], 0);
    if (siblingSlot >= 0) this.consider(sibling, depth, siblingSlot, cols);
  }

  private canSplit(node: number, depth: number): boolean {
    const { rules } = this.space;
    return depth < rules.maxDepth && this.tree.sums[4 * node + ROWS] >= 2 * rules.minLeafRows;
  }

  private drawFeatures(offset: number, any: boolean): void {
    const { cols, rules } = this.space;
    const { gains } = this.lane;
    this.steps.kernels.markFeatures(this.steps.gains + 4 * offset, cols, +(any && !this.draw));
    if (!any || !this.draw) return;
    const { random, shuffled } = this.draw;
    for (let i = 0; i < rules.maxFeatures; i++) {
      const picked = i + random.below(cols - i);
      const feature = shuffled[picked];
      shuffled[picked] = shuffled[i];
      shuffled[i] = feature;
      gains[offset + feature] = 1;
    }
  }

  private consider(node: number, depth: number, slot: number, offset: number): void {
    const { sizes, isCategory, cols } = this.space;
    const { gains, histograms, shards } = this.lane;
    const { sums, sumsAt, setsAt, features, cuts } = this.tree;
    const { candidates, steps } = this;
    const feature = steps.kernels.bestFeature(steps.gains + 4 * offset, cols);
    const penalty = steps.penalty();
    const square = sums[4 * node + GRADIENT] ** 2;
    const own = sums[4 * node + HESSIAN] + penalty;
    const gain = gains[offset + feature] * (own + penalty) - (square * penalty) / (own * (own + penalty));
    if (!(gain > (NOISE * square) / own)) {
      this.candidates.freeSlot(slot);
      return;
    }
    // The sums of the next node to be made are free until then.
    const spare = 4 * this.size;
    steps.setLimits();
    features[node] = feature;
    cuts[node] = steps.kernels.describe(
      histograms[slot] + feature * FEATURE_BYTES,
      sizes[feature],
      isCategory[feature],
      sumsAt + 16 * node,
      shards[0].scratch,
      setsAt + 4 * SET_WORDS * node,
      sumsAt + 4 * spare,
    );
    for (let i = 0; i < 4; i++) this.leftSums[4 * node + i] = sums[spare + i];
    candidates.add(node, depth, gain, slot);
  }
}
