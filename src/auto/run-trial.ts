import type { Matrix } from "../core/matrix.ts";
import { openPart } from "../core/open-part.ts";
import type { Part } from "../core/part.ts";
import { featureList } from "../core/predictor.ts";
import { answersFor, baselineAnswers, widenAnswers } from "../evaluate/held-out.ts";
import { asLoss, summarise } from "../evaluate/scoring.ts";
import type { Dataset } from "../learners/base/dataset.ts";
import type { Definition } from "../learners/base/definition.ts";
import { finishModel } from "../learners/base/fit.ts";
import { denseFeatures } from "../prepare/features.ts";
import { inputList } from "../prepare/inputs.ts";
import { type Catalog, definitionOf, fitRecipe } from "./fit-recipe.ts";
import { type Fold, foldOf } from "./folds.ts";
import { calibrated, pooledAnswers, pooledTargets, scorePooled } from "./pooled.ts";
import { isProbed, PROBES } from "./protocol/stages.ts";
import type { Recipe, Trial, TrialResult, Workload } from "./trial.ts";

const SWEPT_VALUES = [1, 2, 3, 5, 7, 10, 15, 20, 30, 45];

interface Answered {
  /** One set of answers, or one per swept value. */
  readonly answers: readonly Matrix[];
  readonly bytes: number;
  readonly rounds: number | undefined;
}

/** Fits and scores a recipe on the splits of one stage, on this thread alone. */
export function runTrial(catalog: Catalog, workload: Workload, { recipe: given, stage, sweep }: Trial): TrialResult {
  const started = performance.now();
  const { goal, fixed } = workload;
  const definition = definitionOf(catalog, given);
  const splits = workload.stages.splits[stage];
  const withOptions = (options: object): Recipe => ({ ...given, options: { ...given.options, ...options } });
  const { sweeps = "", withRounds } = definition;
  const isSwept = sweep && sweeps !== "" && !fixed.includes(sweeps) && !given.steps.logTarget;
  const values = isSwept
    ? SWEPT_VALUES.filter((value) => value === 1 || value < splits[0].train.length / 2)
    : undefined;
  const run = (recipe: Recipe, count: number, watching: boolean): Answered[] =>
    splits
      .slice(0, count)
      .map((_, index) =>
        answerFold(catalog, definition, recipe, foldOf(workload, stage, index, recipe.steps), watching, values),
      );
  const meanRounds = (runs: readonly Answered[]): number | undefined =>
    Math.ceil(summarise(runs.flatMap(({ rounds }) => rounds ?? [])).mean) || undefined;

  const stopsEarly = withRounds !== undefined && !Object.keys(withRounds(1)).some((name) => fixed.includes(name));
  const probed = stopsEarly && isProbed(splits) ? meanRounds(run(given, PROBES, true)) : undefined;
  const recipe = withOptions(probed ? { ...withRounds?.(probed) } : values ? { [sweeps]: values.at(-1) } : {});
  const runs = run(recipe, splits.length, stopsEarly && !probed);

  const y = pooledTargets(workload.train, splits);
  const scored = (values ?? [0]).map((value, k) => {
    const answers = pooledAnswers(runs.map((fold) => fold.answers[k]));
    return { value, answers, ...scorePooled(goal, calibrated(goal, answers, y).answers, y, splits) };
  });
  const loss = ({ scores }: { scores: readonly number[] }): number => asLoss(goal.metric, summarise(scores).mean);
  const { value, ...best } = scored.reduce((a, b) => (loss(b) < loss(a) ? b : a));
  const rounds = probed ?? (stopsEarly ? meanRounds(runs) : undefined);
  return {
    ...best,
    bytes: runs[0].bytes,
    rounds,
    swept: values && value,
    seconds: (performance.now() - started) / 1000,
  };
}

function answerFold(
  catalog: Catalog,
  definition: Definition,
  recipe: Recipe,
  fold: Fold,
  watching: boolean,
  values: readonly number[] | undefined,
): Answered {
  const { dataset, heldOut, held, inputs } = fold;
  const widened = (answers: Matrix): Matrix => widenAnswers(answers, dataset.classes, heldOut.classes);
  // A rare class may leave a fold with one class alone, which is then the answer.
  if (dataset.classes.length === 1)
    return {
      answers: (values ?? [0]).map(() => widened(baselineAnswers(dataset, held.rows))),
      bytes: 1,
      rounds: undefined,
    };

  const { part, trained, featuresFor } = fitRecipe(
    definition,
    recipe,
    fold,
    1,
    watching && fold.watch.y.length > 0 ? fold.watch : undefined,
  );
  const common = { bytes: bytesOf(part), rounds: roundsOf(trained) };
  if (values)
    return {
      ...common,
      answers: sweepAnswers(definition, trained, denseFeatures(featuresFor(held)), dataset, values).map(widened),
    };
  const model = finishModel(
    { name: recipe.learner, options: recipe.options, definition: { ...definition, kinds: catalog.kinds } },
    dataset,
    inputList(inputs),
    part,
  );
  return { ...common, answers: [answersFor(model, heldOut, 1)] };
}

function sweepAnswers(
  { kinds }: Definition,
  trained: Part,
  x: Matrix,
  { task, classes }: Dataset,
  values: readonly number[],
): Matrix[] {
  const unscaled = { center: 0, factor: 1 };
  const features = featureList(
    Array.from({ length: x.cols }, (_, input) => ({ ...unscaled, name: "", input, levels: 0 })),
  );
  const outputs = classes.length || 1;
  const unused = { ask: () => x, outcome: () => ({ prediction: 0 }) };
  const predictor = openPart(trained, { task, features, outputs, targets: [unscaled], kinds, ...unused });
  return (predictor.sweep?.(x, values, 1) ?? []).map((data) => ({ data, rows: x.rows, cols: outputs }));
}

const roundsOf = ({ params, children }: Part): number | undefined =>
  typeof params.iterations === "number" ? params.iterations : children[0] && roundsOf(children[0]);

function bytesOf({ params, arrays, children }: Part): number {
  const own = Object.values(arrays).reduce((sum, array) => sum + array.byteLength, JSON.stringify(params).length);
  return children.reduce((sum, child) => sum + bytesOf(child), own);
}
