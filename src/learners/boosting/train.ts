import { withArena } from "../../compute/kernels/arena.ts";
import { withTeam } from "../../compute/team.ts";
import { threadsFor } from "../../compute/threads.ts";
import { type Part, part } from "../../core/part.ts";
import { binFeatures, edgeRoom } from "../../prepare/bins.ts";
import type { TrainingData, TrainingRun } from "../base/definition.ts";
import { requireRoom } from "../trees/rules.ts";
import { Booster } from "./booster.ts";
import { loadRows } from "./load.ts";
import type { BoostingOptions } from "./options.ts";
import { type Rules, rulesFor, splitRows } from "./rules.ts";
import { start } from "./team.task.ts";
import source from "./team.task.ts?source";
import { TreeList } from "./tree-list.ts";
import { codeCount, makeCommon, makeLane, workspaceBytes } from "./workspace.ts";

/** A thread needs this many values of its own to repay the several meetings that each split takes. */
const VALUES_PER_THREAD = 300_000;
const SHARD_EFFICIENCY = 0.8;

export function train(data: TrainingData, options: BoostingOptions, run: TrainingRun): Part {
  const { features, validation } = data;
  const { cols } = features;
  const split = splitRows(data, options);
  const rows = split.train.length;
  const watched = validation && options.earlyStopping !== false ? validation.features.rows : split.test.length;
  const rules = rulesFor(data, options, rows);
  const sizes = { rows, watched, cols, ...divideWork(rows, cols, rules, run.threads) };
  const bytes = workspaceBytes(sizes, rules);
  requireRoom(bytes, "Gradient boosting", data);

  return withArena(bytes, (arena) => {
    // The bins' codes have served their purpose by the time that the row-major ones take their place.
    const codes = arena.array(Uint8Array, codeCount(sizes, rules));
    const bins = binFeatures(
      features,
      { arena, codes: codes.subarray(0, features.rows * cols), edges: edgeRoom(arena, cols) },
      run.threads,
      {
        maxBins: options.maxBins,
        weights: data.weights,
      },
    );
    const common = makeCommon(arena, sizes, rules, codes);
    const trees = new TreeList(common, loadRows(arena, common, data, bins, split));
    const input = { common, lanes: Array.from({ length: sizes.lanes }, () => makeLane(arena, sizes, rules)) };
    const iterations = withTeam({ start, source }, input, sizes.lanes * sizes.shards, (round) =>
      boost(new Booster(input, trees, round, options.seed), watched > 0, options, run),
    );
    const params = {
      link: rules.logLoss ? "softmax" : "identity",
      divisor: 1,
      weightUnit: rules.weightUnit,
      iterations,
    };
    return part("trees", { params, arrays: trees.finish(iterations) });
  });
}

/** Whole trees need no meetings, but a round of few leaves some threads idle. */
function divideWork(rows: number, cols: number, { outputs, maxLeaves }: Rules, threads: number) {
  const shards = Math.max(1, Math.min(threads, Math.floor((rows * cols) / VALUES_PER_THREAD)));
  const perTree = 10 * (cols + 4) * (rows + maxLeaves * Math.min(rows, 255));
  const turns = Math.ceil(outputs / threadsFor(outputs > 1 ? outputs * perTree : 0, threads));
  const byLanes = outputs > turns && outputs / turns > SHARD_EFFICIENCY * shards;
  return byLanes ? { lanes: Math.ceil(outputs / turns), shards: 1 } : { lanes: 1, shards };
}

/** Returns the number of rounds to keep. */
function boost(
  booster: Booster,
  stops: boolean,
  { maxIter, nIterNoChange, tol, splitter }: BoostingOptions,
  run: TrainingRun,
): number {
  let best = 0;
  let bestLoss = 0;
  for (let round = 1; round <= Math.min(maxIter, best + nIterNoChange); round++) {
    const loss = booster.addRound(splitter === "mixed" ? round % 3 > 0 : splitter === "random");
    if (!stops || round === 1 || loss < bestLoss * (1 - tol)) {
      best = round;
      bestLoss = loss;
    }
    run.progress(round / maxIter);
  }
  return best;
}
