import { LernwerkError } from "../../core/errors.ts";
import { type Part, part } from "../../core/part.ts";
import { count } from "../../core/wording.ts";
import { featureStats } from "../../prepare/feature-rows.ts";
import type { TrainingData, TrainingRun } from "../base/definition.ts";
import { requireMemory } from "../base/memory.ts";
import { findMeasurements, type Numbers, planColumns } from "./columns.ts";
import { type BayesArrays, BERNOULLI, MULTINOMIAL } from "./layout.ts";
import { tallyColumns, tallyTerms } from "./passes.ts";
import { writeTable } from "./table.ts";

/** The options of all four learners. Each has one that the others lack, but for `multinomialNb`. */
export interface BayesOptions {
  readonly alpha?: number;
  readonly fitPrior?: boolean;
  readonly classPrior?: readonly number[] | null;
  readonly priors?: readonly number[] | null;
  readonly varSmoothing?: number;
  readonly standardize?: boolean;
  readonly binarize?: number | "auto" | null;
  readonly varPrior?: number;
}

/** Without any smoothing, a value that a class never had would rule it out, and two such values every class. */
const LEAST_ALPHA = 1e-10;
/** The table, the tallies and the model's details. */
const BYTES_PER_CELL = 64;

const kindOf = (options: BayesOptions): Numbers["kind"] =>
  "varPrior" in options
    ? "fitting"
    : "varSmoothing" in options
      ? "gaussian"
      : "binarize" in options
        ? "bernoulli"
        : "multinomial";

export const numbersOf = (options: BayesOptions): Numbers => ({
  kind: kindOf(options),
  threshold: options.binarize ?? 0,
});

const total = (values: Float64Array): number => values.reduce((sum, value) => sum + value, 0);

export function train(data: TrainingData, options: BayesOptions, run: TrainingRun): Part {
  const { features, weights, outputs: classes } = data;
  const width = features.cols + (features.sparse?.cols ?? 0);
  const job = `Naive Bayes on ${count(width, "feature")} and ${classes} classes`;
  requireMemory(BYTES_PER_CELL * width * classes, job, "a lower maxTerms, or decisionTreeClassifier");
  const numbers = numbersOf(options);
  const stats = featureStats({ ...features, sparse: undefined }, weights);
  let columns = planColumns(features, stats, numbers);
  let tallies = tallyColumns(data, columns, numbers, run.progress);
  const measurements = numbers.threshold === "auto" && findMeasurements(columns, tallies);
  if (measurements && measurements.length > 0) {
    columns = planColumns(features, stats, numbers, measurements);
    tallies = tallyColumns(data, columns, numbers, () => {});
  }
  const priors = priorsOf(tallies.totals, options);
  const binaryTerms = numbers.kind === "bernoulli";
  const setting = { ...options, alpha: (options.alpha ?? 1) || LEAST_ALPHA, priors, binaryTerms };
  const written = writeTable(features.encoding, columns, { ...tallies, terms: tallyTerms(data) }, setting);
  const { distributions, center, factor } = columns;
  const arrays: BayesArrays = { distributions, center, factor, ...written, priors };
  return part("naive-bayes", { arrays, params: { terms: binaryTerms ? BERNOULLI : MULTINOMIAL } });
}

function priorsOf(classWeights: Float64Array, { priors, classPrior, fitPrior = true }: BayesOptions): Float64Array {
  const given = priors ?? classPrior;
  if (given && given.length !== classWeights.length) {
    const message = `${priors ? "priors" : "classPrior"} has ${count(given.length, "number")}, but there are ${classWeights.length} classes. Give one for each, in the sorted order of their labels.`;
    throw new LernwerkError("BAD_OPTION", message);
  }
  const shares = classWeights.map((weight, k) => given?.[k] ?? (fitPrior ? weight : 1));
  const sum = total(shares);
  return shares.map((share) => share / sum);
}
