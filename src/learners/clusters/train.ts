import { LARGEST_ARENA, withArena } from "../../compute/kernels/arena.ts";
import { dotKernels } from "../../compute/kernels/dots.ts";
import { tile } from "../../compute/kernels/tile.ts";
import { withTeam } from "../../compute/team.ts";
import { threadsFor } from "../../compute/threads.ts";
import { range } from "../../core/arrays.ts";
import { LernwerkError } from "../../core/errors.ts";
import { type Part, part } from "../../core/part.ts";
import { Random } from "../../core/random.ts";
import { count } from "../../core/wording.ts";
import { featureStats } from "../../prepare/feature-rows.ts";
import { type Features, readRows } from "../../prepare/features.ts";
import type { TrainingData, TrainingRun } from "../base/definition.ts";
import { requireMemory } from "../base/memory.ts";
import { centerKernels } from "./centers.ts";
import { lloyd, type Solution } from "./lloyd.ts";
import type { KMeansOptions } from "./options.ts";
import { seedAtRandom, seedFarApart } from "./seeding.ts";
import { start } from "./steps.task.ts";
import source from "./steps.task.ts?source";
import { makeWorkspace, ROUND, type Run, TOUCH, workspaceBytes } from "./workspace.ts";

/** A later start must win by more than rounding, so that the same clusters keep their first numbering. */
const CLEARLY_LESS = 1 - 1e-12;

/** Below this, int16 rows make seeding no faster. */
const FEW_COLUMNS = 8;

export function train({ features, weights }: TrainingData, options: KMeansOptions, job: TrainingRun): Part {
  const { rows, cols } = features;
  const { nClusters, init, nInit } = options;
  if (nClusters > rows) {
    const message = `${count(nClusters, "cluster")} need as many rows, but the data has ${count(rows, "row")}. Ask for fewer.`;
    throw new LernwerkError("BAD_OPTION", message, { value: nClusters });
  }
  const given = typeof init === "string" ? undefined : scaledCenters(init, nClusters, features);
  const starts = given ? 1 : nInit !== "auto" ? nInit : init === "random" ? 10 : 1;
  const bytes = workspaceBytes(rows, cols, nClusters);
  const size = `kMeans on ${count(rows, "row")} and ${count(cols, "feature")}`;
  requireMemory(bytes, size, "a sample of the rows, or pca first", LARGEST_ARENA);
  const stats = featureStats(features, weights);
  const meanSquare = stats.sd.reduce((sum, sd) => sum + sd * sd, 0);
  const tolerance = (options.tol * meanSquare) / cols;

  return withArena(bytes, (arena) => {
    const space = makeWorkspace(arena, rows, cols, nClusters, weights !== undefined);
    if (weights) space.weights?.set(weights);
    // Around their mean, sums of rows lose no digits to a large offset.
    const origin = arena.array(Float64Array, cols);
    origin.set(stats.mean);

    const kernels = centerKernels(arena, space);
    const error = kernels.setScale(meanSquare);
    const threads = Math.min(space.lanes.length, threadsFor(2 * starts * rows * cols * nClusters, job.threads));
    const best = withTeam({ start, source }, space, threads, (round) => {
      const run: Run = (action) => {
        space.command[0] = action;
        round(space.lanes.length);
      };
      run(TOUCH);
      readRows(features, 0, rows, space.x);
      dotKernels(arena.memory, 8).centre(tile(space.x.byteOffset, rows, cols), space.x.byteOffset, origin.byteOffset);
      run(ROUND);
      const solve = (attempt: number): Solution => {
        const random = new Random(options.seed, attempt);
        if (given) space.centers.set(given.map((value, at) => value - origin[at % cols]));
        else if (init === "random") seedAtRandom(space, kernels, random);
        else if (cols < FEW_COLUMNS || !seedFarApart(space, kernels, random, run, error))
          seedFarApart(space, kernels, random, run);
        return lloyd(space, kernels, run, options.maxIter, tolerance, (done) =>
          job.progress((attempt + done) / starts),
        );
      };
      let least = solve(0);
      for (let attempt = 1; attempt < starts; attempt++) {
        const solution = solve(attempt);
        if (solution.inertia < CLEARLY_LESS * least.inertia) least = solution;
      }
      return least;
    });

    const { inertia, iterations, sizes } = best;
    const order = given ? range(nClusters) : range(nClusters).sort((a, b) => sizes[b] - sizes[a]);
    const centers = new Float64Array(nClusters * cols);
    for (let k = 0; k < nClusters; k++) {
      for (let j = 0, from = order[k] * cols; j < cols; j++) centers[k * cols + j] = best.centers[from + j] + origin[j];
    }
    return part("centers", { params: { inertia, iterations }, arrays: { centers } });
  });
}

function scaledCenters(init: readonly (readonly number[])[], clusters: number, features: Features): Float64Array {
  const { cols, encoding } = features;
  if (init.length !== clusters || init.some((center) => center.length !== cols)) {
    const message = `kMeans: init must hold ${count(clusters, "centre")}, as nClusters says, with ${count(cols, "number")} each.`;
    throw new LernwerkError("BAD_OPTION", message);
  }
  return Float64Array.from(
    init.flatMap((row) => row.map((value, j) => (value - encoding.center[j]) * encoding.factor[j])),
  );
}
