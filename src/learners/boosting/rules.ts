import { range } from "../../core/arrays.ts";
import { LernwerkError } from "../../core/errors.ts";
import { holdOut, type Split } from "../../core/splits.ts";
import type { TrainingData } from "../base/definition.ts";
import { featuresPerSplit, unitOf } from "../trees/rules.ts";
import type { BoostingOptions } from "./options.ts";

const ROWS_FOR_EARLY_STOPPING = 10_000;

/** The options, as they apply to one data set. */
export interface Rules {
  /** Trees a round: one, or with more than two classes one for each. */
  readonly outputs: number;
  readonly logLoss: boolean;
  /** 0 unless the loss is the absolute error or a quantile's. */
  readonly quantile: number;
  /** Targets and weights are divided by these powers of two, so that float32 holds their products. */
  readonly targetUnit: number;
  readonly weightUnit: number;
  readonly learningRate: number;
  readonly subsample: number;
  readonly maxFeatures: number;
  readonly maxDepth: number;
  readonly maxLeaves: number;
  readonly minLeafRows: number;
  /** In a node, the levels of a category that have fewer rows stay together. */
  readonly minLevelRows: number;
  /** These three are in `weightUnit`s. */
  readonly minHessian: number;
  readonly l2: number;
  readonly smoothing: number;
}

export function rulesFor(
  { task, features, y, outputs, weights }: TrainingData,
  options: BoostingOptions,
  rows: number,
): Rules {
  const logLoss = task === "classification";
  const weightUnit = weights ? unitOf(weights, 0) : 1;
  // Limits that are on by default shrink with light weights, or weights that sum to 1 would allow no split.
  const lightness = weights
    ? Math.min(
        1,
        weights.reduce((sum, weight) => sum + weight / weights.length, 0),
      )
    : 1;
  const minLeafRows = leafRows(options.minSamplesLeaf, rows);
  const maxDepth = options.maxDepth ?? Infinity;
  return {
    outputs: outputs > 2 ? outputs : 1,
    logLoss,
    quantile: quantileOf(options),
    targetUnit: logLoss ? 1 : unitOf(y, 0),
    weightUnit,
    learningRate: options.learningRate,
    subsample: options.subsample,
    maxFeatures: featuresPerSplit(options.maxFeatures, features.cols),
    maxDepth,
    maxLeaves: Math.min(options.maxLeafNodes ?? Infinity, 2 ** maxDepth, Math.ceil(rows / minLeafRows)),
    minLeafRows,
    minLevelRows: Math.max(1, Math.min(minLeafRows, Math.ceil(options.categorySmoothing))),
    minHessian: (options.minChildWeight * lightness) / weightUnit,
    l2: options.l2Regularization / weightUnit,
    smoothing: (options.categorySmoothing * lightness) / weightUnit,
  };
}

export const leafRows = (option: BoostingOptions["minSamplesLeaf"], rows: number): number =>
  option === "auto" ? Math.max(1, Math.min(20, Math.floor(rows / 10))) : Math.min(option, rows);

function quantileOf({ loss, quantile = 0.5 }: BoostingOptions): number {
  if (quantile === 1) throw new LernwerkError("BAD_OPTION", "quantile must be below 1.", { value: quantile });
  if (loss !== "quantile" && quantile !== 0.5)
    throw new LernwerkError("BAD_OPTION", 'quantile needs loss: "quantile".');
  return loss === "quantile" || loss === "absoluteError" ? quantile : 0;
}

/** The rows to learn from, and those of its own that the fit holds out to stop early. */
export function splitRows({ task, features: { rows }, y, validation }: TrainingData, options: BoostingOptions): Split {
  const stops = options.earlyStopping === "auto" ? rows > ROWS_FOR_EARLY_STOPPING : options.earlyStopping;
  if (validation || !stops) return { train: range(rows), test: new Int32Array(0) };
  const strata = task === "classification" ? y : undefined;
  return holdOut(rows, Math.ceil(rows * options.validationFraction), { seed: options.seed, strata });
}
