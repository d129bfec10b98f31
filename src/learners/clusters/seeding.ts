import type { Random } from "../../core/random.ts";
import type { CenterKernels } from "./centers.ts";
import { type Run, TRY_CANDIDATES, TRY_ROUGHLY, totalOf, trialsFor, type Workspace } from "./workspace.ts";

function placeCenter({ centers, x, cols }: Workspace, cluster: number, row: number): void {
  centers.set(x.subarray(row * cols, (row + 1) * cols), cluster * cols);
}

/** Draws rows in proportion to their weights, each at most once. A row that is left has 1 in the first column of `tried`. */
export function seedAtRandom(space: Workspace, { rowAt }: CenterKernels, random: Random): void {
  const { rows, weights, tried, width } = space;
  let total = totalWeight(space);
  tried.fill(1);
  for (let cluster = 0; cluster < space.clusters; cluster++) {
    const row = rowAt(random.uniform() * total, 0, rows, 0);
    total -= weights?.[row] ?? 1;
    tried[row * width] = 0;
    placeCenter(space, cluster, row);
  }
}

const totalWeight = ({ rows, weights }: Workspace): number => weights?.reduce((sum, weight) => sum + weight) ?? rows;

/**
 * Greedy k-means++ (Arthur and Vassilvitskii 2007): each centre is the best of a few rows, drawn in proportion to their
 * squared distances from the centres so far. Given the `error` of distances in int16, it measures in that, and gives up
 * when they grow too short for it. Tells whether it finished.
 */
export function seedFarApart(
  space: Workspace,
  { rowAt, setCandidate }: CenterKernels,
  random: Random,
  run: Run,
  error?: number,
): boolean {
  const { clusters, lanes, command } = space;
  const trials = trialsFor(clusters);
  const weight = totalWeight(space);
  const rows = [rowAt(random.uniform() * weight, 0, space.rows, -1)];
  command[1] = -1;
  for (let cluster = 0; cluster < clusters; cluster++) {
    let roughly = error !== undefined;
    for (let trial = 0; trial < rows.length; trial++) if (!setCandidate(trial, rows[trial])) roughly = false;
    run(roughly ? TRY_ROUGHLY : TRY_CANDIDATES);
    let best = 0;
    for (let trial = 1; trial < rows.length; trial++) if (totalOf(space, trial) < totalOf(space, best)) best = trial;
    placeCenter(space, cluster, rows[best]);
    command[1] = best;
    const total = totalOf(space, best);
    if (error !== undefined && !(Math.sqrt(total / weight) > 10 * error)) return false;
    for (let trial = 0; trial < trials; trial++) {
      let amount = random.uniform() * total;
      let lane = 0;
      for (; lane < lanes.length - 1 && amount >= lanes[lane].totals[best]; lane++) amount -= lanes[lane].totals[best];
      rows[trial] = rowAt(amount, lanes[lane].first, lanes[lane].end, best);
    }
  }
  return true;
}
