import { type Arena, LARGEST_ARENA, withArena } from "../../compute/kernels/arena.ts";
import { forEachTile } from "../../compute/linalg/row-tiles.ts";
import { indicesWhere } from "../../core/arrays.ts";
import { type Part, part } from "../../core/part.ts";
import { count } from "../../core/wording.ts";
import { featureRows } from "../../prepare/feature-rows.ts";
import { type Features, readRows } from "../../prepare/features.ts";
import type { TrainingData, TrainingRun } from "../base/definition.ts";
import { distinctRows } from "../base/distinct-rows.ts";
import { requireMemory } from "../base/memory.ts";
import { calibrate, drawFolds, type HeldOutMargins } from "./calibration.ts";
import { decide } from "./decisions.ts";
import { type Machine, packMachine } from "./machine.ts";
import type { SvcOptions, SvrOptions } from "./options.ts";
import { pairCount, pairWithRival, rivalCount } from "./pairs.ts";
import { allocateQueries, groupStarts, queryWriter, type Space } from "./points.ts";
import type { Job, TrainingPoints } from "./solve.task.ts";
import { planSolvers, solveAll } from "./solve-all.ts";
import { chooseSpace } from "./space.ts";
import { keepSupport, machineContents, supportKernels } from "./support.ts";

/** A slope and a bias per class are well known from this many rows, so large data needs fewer folds. */
const ENOUGH_ROWS = 5000;
const BYTES_PER_PAIR = 17;

export function train(data: TrainingData, options: SvcOptions | SvrOptions, run: TrainingRun): Part {
  const { features, y, outputs: groups } = data;
  const { cols } = features;
  const { rows, weights } = distinctRows(data);
  const counts = new Int32Array(groups);
  if (groups === 1) counts[0] = rows.length;
  else for (let i = 0; i < rows.length; i++) counts[y[rows[i]]]++;
  const starts = groupStarts(counts);
  const size = starts[groups];
  const { space, lengths, entries } = chooseSpace(features, rows, data.weights, options);
  const plan = planSolvers(starts, cols, entries / rows.length, options.cacheSize, run.threads);
  const probability = "probability" in options && options.probability;

  const pairs = pairCount(groups);
  const results = rivalCount(groups) * size;
  const solving = Math.max(plan.bytes, 5 * size * cols + 4 * results);
  const arenaBytes = 4 * size * (cols + 9) + 8 * (entries + results) + BYTES_PER_PAIR * pairs + solving;
  const [name, instead] = groups === 1 ? ["svr", "ridge"] : ["svc", "linearSvc"];
  const task = `${name} on ${count(features.rows, "row")} of ${count(cols, "feature")}`;
  requireMemory(arenaBytes, task, instead, LARGEST_ARENA);
  requireMemory(arenaBytes + 4 * size * cols + 12 * results, task, instead);

  return withArena(arenaBytes, (arena) => {
    const drawn = probability ? drawFolds(starts, counts, ENOUGH_ROWS, options.seed) : undefined;
    const job: Job = {
      groups,
      starts: arena.copy(starts),
      counts: arena.copy(counts),
      costs: arena.array(Float64Array, size),
      targets: arena.array(Float64Array, size),
      folds: drawn?.folds ?? 0,
      foldOf: arena.copy(drawn?.foldOf ?? new Int32Array(0)),
      epsilon: "epsilon" in options ? options.epsilon : 0,
      tol: options.tol,
      maxIter: options.maxIter ?? 0,
      coefficients: arena.array(Float32Array, results),
      heldOut: arena.array(Float32Array, probability ? results : 0),
      intercepts: arena.array(Float64Array, pairs),
      iterations: arena.array(Float64Array, pairs),
      converged: arena.array(Uint8Array, pairs),
    };
    const rowOf = new Int32Array(size).fill(-1);
    for (let i = 0, next = starts.slice(); i < rows.length; i++) {
      const row = rows[i];
      const point = next[groups === 1 ? 0 : y[row]]++;
      rowOf[point] = row;
      job.costs[point] = options.C * weights[row];
      job.targets[point] = y[row];
    }
    const points = writePoints(arena, features, space, rowOf, lengths, entries);
    solveAll(points, job, plan, arena, run.progress);
    const { machine, support } = keepSupport(arena, points, job);
    const { params, arrays } = machineContents(arena, machine);
    const link = drawn && calibrate(heldOutMargins(job, machine, data, rowOf, run.threads), groups);
    return part("support-vectors", {
      params: {
        ...params,
        probability,
        ...(link && { slope: link.slope }),
        converged: !job.converged.includes(0),
        iterations: job.iterations.reduce((most, steps) => Math.max(most, steps)),
      },
      arrays: {
        ...arrays,
        indices: support.map((point) => data.origins?.[rowOf[point]] ?? rowOf[point]),
        ...(link && { biases: link.biases }),
      },
    });
  });
}

/** `rowOf` has each point's row, or −1 for padding, and `lengths` the number of entries for each row. */
function writePoints(
  arena: Arena,
  features: Features,
  space: Space,
  rowOf: Int32Array,
  lengths: Int32Array,
  entries: number,
): TrainingPoints {
  const { writeQueries, fillPanels } = supportKernels(arena.memory);
  const size = rowOf.length;
  const queries = allocateQueries(arena, size, entries);
  const pointOf = arena.array(Int32Array, features.rows).fill(-1);
  for (let point = 0, end = 0; point < size; point++) {
    const row = rowOf[point];
    if (row >= 0) {
      pointOf[row] = point;
      end += lengths[row];
    }
    queries.starts[point + 1] = end;
  }
  const write = queryWriter(arena, writeQueries, space, queries);
  forEachTile(arena, featureRows(features), (tile, first, rows) => write(pointOf.byteOffset + 4 * first, tile, rows));
  const panels = arena.array(Float32Array, size * features.cols);
  fillPanels(panels.byteOffset, size, features.cols, queries.starts.byteOffset, queries.entries.byteOffset);
  return { memory: arena.memory, space, queries, panels };
}

/** The pairs of a row's own class give their held-out decisions. The other pairs have never seen the row. */
function heldOutMargins(
  { groups: classes, foldOf, costs, heldOut }: Job,
  machine: Machine,
  { features, y }: TrainingData,
  rowOf: Int32Array,
  threads: number,
): HeldOutMargins {
  const { cols } = features;
  const held = indicesWhere(foldOf.length, (point) => foldOf[point] >= 0);
  const labels = new Float64Array(held).map((point) => y[rowOf[point]]);
  const margins = new Float64Array(held.length * classes);
  const read = (start: number, end: number, out: Float64Array): void => {
    for (let i = start; i < end; i++)
      readRows(features, rowOf[held[i]], rowOf[held[i]] + 1, out.subarray((i - start) * cols));
  };
  const amend = (i: number, decisions: Float64Array, at: number): void => {
    for (let rival = 0, label = labels[i] | 0; rival < classes - 1; rival++)
      decisions[at + pairWithRival(label, rival, classes)] = heldOut[rival * costs.length + held[i]];
  };
  if (classes === 2) {
    for (let i = 0; i < held.length; i++) {
      margins[2 * i] = heldOut[held[i]];
      margins[2 * i + 1] = -heldOut[held[i]];
    }
  } else if (held.length > 0)
    decide(packMachine(machine), { rows: held.length, cols, read }, "writeMargins", margins, threads, amend);
  return { margins, labels, weights: new Float64Array(held).map((point) => costs[point]) };
}
