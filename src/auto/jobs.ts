import type { Part } from "../core/part.ts";
import type { Dataset } from "../learners/base/dataset.ts";
import { columnStats } from "../prepare/column-stats.ts";
import { type InputColumn, withStats } from "../prepare/inputs.ts";
import { type Catalog, definitionOf, fitRecipe } from "./fit-recipe.ts";
import { fitSpreads } from "./fit-spread.ts";
import { forgetFolds, prepare } from "./folds.ts";
import type { Spread } from "./interval.ts";
import { runTrial } from "./run-trial.ts";
import type { Recipe, Trial, TrialResult, Workload } from "./trial.ts";

/** Each kind of work that `autoFit` hands to a worker: what it takes, and what it gives. */
interface Jobs {
  trial: [{ workload: Workload; trial: Trial }, TrialResult];
  /** Members of one model must read the same inputs, so those are given. They come back with their ranges and gaps. */
  fit: [{ recipe: Recipe; dataset: Dataset; inputs: InputColumn[] }, { part: Part; inputs: readonly InputColumn[] }];
  spread: [{ errors: Dataset; inputLists: InputColumn[][] }, Spread[]];
}

export type JobName = keyof Jobs;
export type Job<Name extends JobName = JobName> = {
  [N in Name]: { readonly name: N; readonly threads: number } & Readonly<Jobs[N][0]>;
}[Name];
export type JobResult<Name extends JobName> = Jobs[Name][1];

/** Runs jobs off the calling thread, in the order in which they are handed in. */
export type Workshop = <Name extends JobName>(
  job: Job<Name>,
  signal: AbortSignal | undefined,
) => Promise<JobResult<Name>>;

export function runJob(catalog: Catalog, job: Job): JobResult<JobName> {
  if (job.name === "trial") return runTrial(catalog, job.workload, job.trial);
  forgetFolds();
  if (job.name === "spread") return fitSpreads(catalog, job.errors, job.inputLists);
  const { recipe } = job;
  const prepared = prepare(job.dataset, job.inputs, recipe.steps);
  // Before the steps overwrite the values.
  const inputs = withStats(job.inputs, prepared.values, columnStats(prepared.values)).all();
  return { part: fitRecipe(definitionOf(catalog, recipe), recipe, prepared, job.threads).part, inputs };
}
