import { withArena } from "../../compute/kernels/arena.ts";
import { type Part, part } from "../../core/part.ts";
import { count } from "../../core/wording.ts";
import { readRows } from "../../prepare/features.ts";
import type { TrainingData, TrainingRun } from "../base/definition.ts";
import { requireMemory } from "../base/memory.ts";
import { planSketch, sketcher } from "./build-sketch.ts";
import { buildTree, type PerPoint, treeBytes } from "./build-tree.ts";
import { indexOf, metricOf, type NeighbourOptions } from "./options.ts";
import { codesLength } from "./sketch.ts";
import { planStorage } from "./store-points.ts";
import { surveyRows } from "./survey.ts";
import { rowNumbers } from "./voters.ts";

/** For a block of rows in several forms, and for the samples, which grow with the rows. */
const surveyBytes = (rows: number, cols: number): number => cols * Math.min(4000, 600 + rows);
const ARENA_LIMIT = 3.5e9;

type Index = Pick<Part, "params" | "arrays">;

export function train(data: TrainingData, options: NeighbourOptions, run: TrainingRun): Part {
  const { features, y, weights, origins } = data;
  const metric = metricOf(options);
  const index = indexOf(options, features.rows, features.cols);
  if (index === "tree") {
    requireRoom(data, treeBytes(features), ARENA_LIMIT);
    requireRoom(data, 2 * treeBytes(features));
  }
  const voters = {
    rows: origins?.slice() ?? rowNumbers(features.rows),
    targets: y.slice(),
    ...(weights && { weights: weights.slice() }),
  };
  const { params, arrays } =
    index === "sketch"
      ? sketchIndex(data, metric === "euclidean", run)
      : index === "tree"
        ? treeIndex(data, voters)
        : leafIndex(data);
  return part("neighbours", {
    params: { ...params, k: options.nNeighbors, weighting: options.weights, metric },
    arrays: { ...voters, ...arrays },
  });
}

/** A tree has the voters again, in its own order. */
function treeIndex(data: TrainingData, voters: PerPoint): Index {
  return { params: { index: "tree" }, arrays: buildTree(data.features, voters) };
}

function leafIndex({ features }: TrainingData): Index {
  const values = new Float64Array(features.rows * features.cols);
  readRows(features, 0, features.rows, values);
  return {
    params: { index: "tree" },
    arrays: { splitColumns: new Int32Array(1), splitValues: new Float64Array(2), values },
  };
}

function sketchIndex(data: TrainingData, squared: boolean, run: TrainingRun): Index {
  const { features } = data;
  const { rows, cols } = features;
  return withArena(surveyBytes(rows, cols), (arena) => {
    const survey = surveyRows(features, arena);
    const storage = planStorage(features, survey, arena);
    const recipe = planSketch(features, survey, squared, storage.entries, arena);
    const sketch = sketcher(recipe, cols, squared, storage.blockRows, arena);
    const length = codesLength(recipe, rows);
    const allow = (bytes: number): void => {
      requireRoom(data, 4 * length + bytes, ARENA_LIMIT);
      requireRoom(data, 8 * length + bytes);
    };
    const stored = storage.store(length, allow, (block, row, height, codes) => {
      sketch.read(block, row, height, codes);
      run.progress(row / rows);
    });
    const rounding = sketch.rounding();
    const { scale, picked, ...arrays } = recipe;
    return {
      params: { index: "sketch", scale, rounding },
      arrays: { ...arrays, ...(picked && { picked }), ...stored },
    };
  });
}

function requireRoom({ task, features }: TrainingData, bytes: number, limit?: number): void {
  const job = `A nearest-neighbour model of ${count(features.rows, "row")} and ${count(features.cols, "feature")}`;
  requireMemory(bytes, job, `fewer rows, or ${task === "regression" ? "ridge" : "logisticRegression"}`, limit);
}
