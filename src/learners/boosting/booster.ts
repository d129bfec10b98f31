import type { Round } from "../../compute/team.ts";
import { LernwerkError } from "../../core/errors.ts";
import { Random } from "../../core/random.ts";
import { scaleFor, treeAdder } from "./add-tree.ts";
import { weightedQuantile } from "./quantile.ts";
import type { Input } from "./team.task.ts";
import type { TreeList } from "./tree-list.ts";
import {
  BLOCK,
  type Common,
  CUT_KEY,
  DERIVE,
  DRAW_KEY,
  FOLLOW_ORDER,
  GROW,
  PARTS,
  SMALLEST_SHARED_STEP,
  TASK,
} from "./workspace.ts";

/** A class whose weight vanishes in float32 still needs a finite score. */
const LEAST_CLASS_WEIGHT = 1e-40;

/** Leads the team through the rounds, and keeps every row's gradients up to date. */
export class Booster {
  private readonly space: Common;
  private readonly trees: TreeList;
  private readonly round: Round;
  private readonly random: Random;
  /** Unless there are several lanes. */
  private readonly addTree: ((output: number) => void) | undefined;

  constructor({ common, lanes }: Input, trees: TreeList, round: Round, seed: number) {
    const { rows, scores, stride, weights } = common;
    this.space = common;
    this.trees = trees;
    this.round = round;
    this.random = new Random(seed, 1);
    this.addTree = lanes.length === 1 ? treeAdder(common, lanes[0], round) : undefined;
    let weight = 0;
    for (let row = 0; row < rows; row++) weight += weights[row];
    common.weightScale[0] = scaleFor(weight);
    this.baseline(weight).forEach((score, output) => {
      scores.fill(score, output * stride, (output + 1) * stride);
      trees.addConstant(output, score, weight);
    });
    this.derive();
  }

  /** Adds a tree for each output, and returns the loss of the watched rows. */
  addRound(randomCuts: boolean): number {
    const { stage, rules } = this.space;
    stage[DRAW_KEY] = this.random.bits();
    stage[CUT_KEY] = randomCuts ? this.random.bits() | 1 : 0;
    stage[TASK] = this.addTree ? FOLLOW_ORDER : GROW;
    if (this.addTree) for (let output = 0; output < rules.outputs; output++) this.addTree(output);
    else this.round(rules.outputs);
    for (let output = 0; output < rules.outputs; output++) this.trees.add(output);
    return this.derive();
  }

  private derive(): number {
    const { stage, losses, lossSums, firstWatched, stride, rules } = this.space;
    stage[TASK] = DERIVE;
    stage[PARTS] = 2 * stride * rules.outputs < SMALLEST_SHARED_STEP ? 1 : lossSums.length;
    this.round(stage[PARTS]);
    let watched = 0;
    for (let block = 0; block < losses.length; block++) {
      if (block * BLOCK >= firstWatched) watched += losses[block];
      else if (!Number.isFinite(losses[block])) {
        throw new LernwerkError(
          "FIT_FAILED",
          `Boosting diverged with a learningRate of ${rules.learningRate}. Use a smaller one.`,
        );
      }
    }
    return watched;
  }

  /** The best constant score for each output. */
  private baseline(weight: number): number[] {
    const { rows, targets, weights, rules } = this.space;
    if (rules.logLoss) {
      const totals = new Array<number>(Math.max(2, rules.outputs)).fill(LEAST_CLASS_WEIGHT);
      for (let row = 0; row < rows; row++) totals[targets[row]] += weights[row];
      return rules.outputs === 1 ? [Math.log(totals[1] / totals[0])] : totals.map((total) => Math.log(total / weight));
    }
    if (rules.quantile > 0) {
      const [values, shares] = [targets, weights].map((array) => new Float64Array(array.subarray(0, rows)));
      return [weightedQuantile(values, shares, rows, rules.quantile)];
    }
    let sum = 0;
    for (let row = 0; row < rows; row++) sum += weights[row] * (targets[row] - targets[0]);
    return [targets[0] + sum / weight];
  }
}
