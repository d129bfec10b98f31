import { withArena } from "../../compute/kernels/arena.ts";
import { parallelMap } from "../../compute/team.ts";
import { threadsFor } from "../../compute/threads.ts";
import { sharedArray } from "../../core/arrays.ts";
import { type Part, part } from "../../core/part.ts";
import { binFeatures, edgeRoom } from "../../prepare/bins.ts";
import { denseFeatures } from "../../prepare/features.ts";
import type { TrainingData, TrainingRun } from "../base/definition.ts";
import { budget, likelyBytes } from "./budget.ts";
import { copyExact, layOutExact } from "./exact.ts";
import { start } from "./grow.task.ts";
import source from "./grow.task.ts?source";
import { joinTrees, setWords } from "./nodes.ts";
import type { TreeOptions } from "./options.ts";
import { outOfBagScore } from "./out-of-bag.ts";
import type { Plan } from "./plan.ts";
import { rulesFor } from "./rules.ts";
import { makeWindow, makeWorkspace } from "./workspace.ts";

/** About a dozen levels, at a few operations each. */
const OPERATIONS_PER_VALUE = 40;

/** A single tree is a forest of one that draws no rows. */
export function train(data: TrainingData, options: TreeOptions, run: TrainingRun): Part {
  const { features, y, weights } = data;
  const { rows, cols } = features;
  const { nEstimators = 1 } = options;
  const rules = rulesFor(data, options);
  const work = nEstimators * rows * rules.maxFeatures * OPERATIONS_PER_VALUE;
  const wanted = threadsFor(work, Math.min(run.threads, nEstimators));
  return withArena(likelyBytes(data, rules, wanted), (arena) => {
    const codes = arena.array(Uint8Array, rows * cols);
    const bins = binFeatures(features, { arena, codes, edges: edgeRoom(arena, cols) }, run.threads);
    const layout = layOutExact(bins.coarse);
    const { exactCols } = layout;
    const extent = { rows, cols, exactCols, setWords: setWords(bins.levels.reduce((a, b) => Math.max(a, b), 0)) };
    const { windowRows, threads } = budget(data, extent, rules, nEstimators, wanted);
    const isWhole = windowRows === rows;
    const common = {
      rowCount: rows,
      colCount: cols,
      windowRows,
      codes,
      edges: bins.edges,
      coarse: arena.copy(bins.coarse),
      gaps: arena.copy(bins.gaps),
      levels: arena.copy(bins.levels),
      exactCols,
      exactPlaces: arena.copy(layout.exactPlaces),
      targets: arena.copy(y),
      rowWeights: weights ? arena.copy(weights) : 0,
      entropyTerms: arena.array(Float64Array, rules.entropy ? rows + 1 : 0),
    };
    const whole = isWhole ? makeWindow(arena, rows, extent) : undefined;
    const plan: Plan = {
      memory: arena.memory,
      rules,
      common,
      features: isWhole ? undefined : features,
      workspaces: Array.from({ length: threads }, () => ({
        ...makeWorkspace(arena, extent, rules),
        ...(whole ?? makeWindow(arena, windowRows, extent)),
      })),
      workspacesTaken: sharedArray(Int32Array, 1),
    };
    // Reading past a node in a window may take a row's number in the data for one in the window.
    if (!isWhole) arena.reserve(rows * cols);
    if (whole) copyExact(features, layout, whole.exact);
    const trees = joinTrees(
      parallelMap({ start, source }, plan, nEstimators, threads, (finished) => run.progress(finished / nEstimators)),
    );
    const oobScore = options.oobScore ? outOfBagScore(rules, trees, denseFeatures(features), y) : undefined;
    const params = { link: "identity", divisor: nEstimators, weightUnit: rules.weightUnit, oobScore };
    return part("trees", { params, arrays: trees });
  });
}
