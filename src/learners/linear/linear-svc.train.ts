import { LARGEST_ARENA, withArena } from "../../compute/kernels/arena.ts";
import { withTeam } from "../../compute/team.ts";
import { threadsFor } from "../../compute/threads.ts";
import { LernwerkError } from "../../core/errors.ts";
import { type Part, part } from "../../core/part.ts";
import type { Scalings } from "../../core/predictor.ts";
import { Random } from "../../core/random.ts";
import { count } from "../../core/wording.ts";
import { featureStats } from "../../prepare/feature-rows.ts";
import { VALUE } from "../../prepare/features.ts";
import type { TrainingData, TrainingRun } from "../base/definition.ts";
import { distinctRows } from "../base/distinct-rows.ts";
import { requireMemory } from "../base/memory.ts";
import { calibrate } from "../svm/calibration.ts";
import { solverScalings } from "./feature-scaling.ts";
import { start } from "./linear-svc.task.ts";
import source from "./linear-svc.task.ts?source";
import type { LinearSvcOptions } from "./linear-svc.ts";
import { designShape, writeDesign } from "./linear-svc-design.ts";
import { allocateWorkspace, type Job, workspaceBytes } from "./linear-svc-job.ts";
import { chooseJudges, planFit } from "./linear-svc-plan.ts";
import { planeScores } from "./plane-scores.ts";

export function train(data: TrainingData, options: LinearSvcOptions, run: TrainingRun): Part {
  const { features, y, outputs: classes } = data;
  const { C, tol, maxIter, probability } = options;
  if (options.multiClass === "ovr" && options.loss === "hinge" && options.penalty === "l1")
    throw new LernwerkError("BAD_OPTION", 'linearSvc: the penalty "l1" needs the loss "squaredHinge".');
  const scalings = penaltyScalings(data, options);
  const shape = designShape(features, scalings);
  const { rows, stride } = shape;
  // Copies count as one heavier row, so that they cannot vouch for each other.
  const distinct = probability ? distinctRows(data) : undefined;
  const plan = planFit(shape, features.sparse !== undefined, distinct?.rows.length, options);
  const { judges, foldOf, folds } = chooseJudges(data, distinct?.rows, plan, options.seed);
  const planes = classes === 2 ? 1 : classes;
  const steps = plan.solver === "joint" ? 1 : planes;
  const threads = Math.min(steps, threadsFor(planes * shape.entries * (2 + folds), run.threads));
  const results = 8 * (planes * stride + judges.length * (classes + 1));
  const bytes = shape.bytes + 16 * rows + results + threads * workspaceBytes(shape, plan, planes / steps);
  const instead = "logisticRegression, which needs no copy of them";
  requireMemory(bytes, `linearSvc on ${count(rows, "row")}`, instead, LARGEST_ARENA);

  return withArena(bytes, (arena) => {
    const one = options.fitIntercept ? options.interceptScaling : 0;
    const given = distinct?.weights ?? data.weights;
    const weights = given ? arena.copy(given) : arena.array(Float64Array, rows).fill(1);
    const job: Job = {
      ...writeDesign(arena, shape, features, scalings, one),
      classes,
      labels: arena.copy(y),
      weights,
      C,
      tol,
      maxIter: Math.min(maxIter, 2 ** 30),
      seed: new Random(options.seed).bits() >>> 0,
      judges: arena.copy(judges),
      judgeCount: judges.length,
      foldOf: arena.copy(foldOf),
      folds,
      planes: arena.array(Float64Array, planes * stride),
      outcomes: arena.array(Int32Array, steps),
      margins: arena.array(Float64Array, judges.length * classes),
    };
    const workspaces = Array.from({ length: threads }, () => allocateWorkspace(arena, shape, plan, planes / steps));
    const input = { memory: arena.memory, job, plan, workspaces, taken: arena.array(Int32Array, 1) };
    withTeam({ start, source }, input, threads, (round) =>
      round(steps, { onProgress: (done) => run.progress(done / steps) }),
    );

    const atJudges = (values: Float64Array): Float64Array => {
      const picked = new Float64Array(judges.length);
      for (let i = 0; i < judges.length; i++) picked[i] = values[judges[i]];
      return picked;
    };
    const link =
      distinct && calibrate({ margins: job.margins, labels: atJudges(y), weights: atJudges(weights) }, classes, true);
    const converged = job.outcomes.every((outcome) => outcome >= 0);
    const iterations = job.outcomes.reduce((most, outcome) => Math.max(most, outcome, ~outcome), 0);
    return part("linear-svc", {
      arrays: {
        ...planeScores(job.planes, planes, scalings, features.cols, one),
        ...(link && { biases: link.biases }),
      },
      params: { converged, iterations, probability, slope: link?.slope ?? null },
    });
  });
}

function penaltyScalings(
  { features, weights }: TrainingData,
  { standardize, fitIntercept }: LinearSvcOptions,
): Scalings {
  const { cols, sparse, encoding } = features;
  const center = new Float64Array(cols + (sparse?.cols ?? 0));
  const factor = new Float64Array(center.length).fill(1);
  if (!standardize) return { center, factor };
  const standard = solverScalings(featureStats({ ...features, sparse: undefined }, weights), fitIntercept);
  for (let j = 0; j < cols; j++) {
    if (encoding.operation[j] !== VALUE) continue;
    center[j] = standard.center[j];
    factor[j] = standard.factor[j];
  }
  return { center, factor };
}
