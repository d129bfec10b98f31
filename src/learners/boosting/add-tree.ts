import type { Round } from "../../compute/team.ts";
import { bindGrower } from "./grower.ts";
import { weightedQuantile } from "./quantile.ts";
import { BLOCK, type Common, GRADIENT, HESSIAN, type Lane, ROWS } from "./workspace.ts";

/** Newton's step overshoots by far where a class is rare, so no leaf moves the log odds further than this. */
const LONGEST_LOG_ODDS_STEP = 4;

/** A power of two that brings `total` to at most 2³⁰, which leaves room in 32 bits for each term's rounding. */
export const scaleFor = (total: number): number => 2 ** Math.min(120, Math.floor(30 - Math.log2(total)));

/** Grows an output's tree, which takes a Newton step on the loss (Friedman 2001), and adds it to the rows' scores. */
export function treeAdder(space: Common, lane: Lane, round: Round): (output: number) => void {
  const { rules, rows, measures, firstWatched, targets, scores, weights } = space;
  const { shards, scales } = lane;
  const grower = bindGrower(space, lane, round);
  const longest = rules.logLoss ? LONGEST_LOG_ODDS_STEP : Infinity;
  const residuals = new Float64Array(rules.quantile > 0 ? rows : 0);
  const shares = new Float64Array(residuals.length);

  function setScale(output: number, kind: number): void {
    let total = 0;
    for (let block = 0; block < firstWatched / BLOCK; block++)
      total += measures[2 * (block * rules.outputs + output) + kind];
    scales[kind] = scaleFor(total);
  }

  /** The pinball loss has no curvature, so its best step is found directly. */
  function leafQuantile(node: number): number {
    let count = 0;
    for (const drawn of shards) {
      for (let i = drawn.ranges[2 * node]; i < drawn.ranges[2 * node + 1]; i++, count++) {
        const row = drawn.rows[i];
        residuals[count] = targets[row] - scores[row];
        shares[count] = weights[row];
      }
    }
    return weightedQuantile(residuals, shares, count, rules.quantile);
  }

  return (output) => {
    const { lefts, values, sums } = space.grown;
    const root = output * space.nodes;
    setScale(output, GRADIENT);
    setScale(output, HESSIAN);
    scales[2] = space.weightScale[0];
    const size = grower.grow(output);
    for (let node = root; node < root + size; node++) {
      if (lefts[node] > 0) continue;
      const gradient = sums[4 * node + GRADIENT] / scales[GRADIENT];
      const hessian = sums[4 * node + HESSIAN] / scales[HESSIAN] + rules.l2;
      let step = 0;
      // A draw may leave the root without rows.
      if (sums[4 * node + ROWS] > 0) step = rules.quantile > 0 ? leafQuantile(node - root) : -gradient / hessian;
      values[node] = Math.max(-longest, Math.min(longest, rules.learningRate * step));
    }
    space.grownSizes[output] = size;
    grower.addLeaves();
  };
}
