import { LernwerkError } from "../../core/errors.ts";
import { count } from "../../core/wording.ts";
import type { TrainingData } from "../base/definition.ts";
import { requireMemory } from "../base/memory.ts";
import type { TreeOptions } from "./options.ts";

/** Beyond any tree's depth and leaves, and still a small integer to the engine. */
const UNLIMITED = 2 ** 30 - 1;

/** What a fit may take of a WebAssembly memory. */
export const MOST_BYTES = 2 ** 32 - 2 ** 26;

/** Beyond this many bytes of exact values, a thread holds only a window's at a time. */
export const LARGEST_WHOLE_COPY = 32 << 20;

/** The options, as they apply to one data set. */
export interface Rules {
  /** 0 for regression. */
  readonly classes: number;
  /** Targets and weights are divided by these powers of two, so that their squares neither overflow nor vanish. */
  readonly targetUnit: number;
  readonly weightUnit: number;
  readonly seed: number;
  /** How many rows each tree draws, with replacement; 0 takes every row once. */
  readonly draws: number;
  readonly entropy: boolean;
  /** One cut at random per feature, in place of the best. */
  readonly randomCuts: boolean;
  /** Whether every cut is moved to the best place within its bins, and not only those that no later cut can mend. */
  readonly polish: boolean;
  readonly maxFeatures: number;
  readonly maxDepth: number;
  readonly maxLeaves: number;
  readonly minRowsToSplit: number;
  readonly minLeafRows: number;
  readonly minLeafShare: number;
  /** These two are per unit of the tree's weight, and in squared `targetUnit`s. */
  readonly minGain: number;
  readonly leafCost: number;
}

export function rulesFor({ task, features, y, outputs, weights }: TrainingData, options: TreeOptions): Rules {
  const { rows, cols } = features;
  const { nEstimators = 1, bootstrap = false, maxSamples = null, oobScore, minSamplesLeaf, minSamplesSplit } = options;
  if (!bootstrap && (oobScore || maxSamples !== null)) {
    throw new LernwerkError("BAD_OPTION", `${oobScore ? "oobScore" : "maxSamples"} needs bootstrap: true.`);
  }
  const classes = task === "classification" ? outputs : 0;
  const targetUnit = classes ? 1 : unitOf(y);
  const minLeafRows = minSamplesLeaf < 1 ? Math.ceil(minSamplesLeaf * rows) : minSamplesLeaf;
  const minRowsToSplit = minSamplesSplit <= 1 ? Math.ceil(minSamplesSplit * rows) : minSamplesSplit;
  return {
    classes,
    targetUnit,
    weightUnit: weights ? unitOf(weights) : 1,
    seed: options.seed,
    draws: bootstrap ? portion(maxSamples ?? 1, rows) : 0,
    entropy: options.criterion === "entropy" || options.criterion === "logLoss",
    randomCuts: options.splitter === "random",
    polish: nEstimators === 1 || options.maxLeafNodes !== null,
    maxFeatures: featuresPerSplit(options.maxFeatures, cols),
    maxDepth: Math.min(options.maxDepth ?? UNLIMITED, UNLIMITED),
    maxLeaves: Math.min(options.maxLeafNodes ?? UNLIMITED, UNLIMITED),
    minRowsToSplit: Math.max(2 * minLeafRows, minRowsToSplit),
    minLeafRows,
    minLeafShare: options.minWeightFractionLeaf,
    minGain: options.minImpurityDecrease / targetUnit / targetUnit,
    leafCost: options.ccpAlpha / targetUnit / targetUnit,
  };
}

/** Refuses a fit whose bins and workspaces do not fit in one WebAssembly memory. */
export function requireRoom(bytes: number, what: string, { task, features }: TrainingData): void {
  const job = `${what} on ${count(features.rows, "row")} and ${count(features.cols, "feature")}`;
  const instead = task === "classification" ? "logisticRegression" : "ridge";
  requireMemory(bytes, job, `${instead}, or fewer rows or columns`, MOST_BYTES);
}

/** Up to 1 it is a share of `all`, and above that a count. */
export const portion = (amount: number, all: number): number =>
  amount <= 1 ? Math.max(1, Math.floor(amount * all)) : Math.min(amount, all);

export function featuresPerSplit(maxFeatures: TreeOptions["maxFeatures"], cols: number): number {
  if (maxFeatures === "sqrt") return Math.floor(Math.sqrt(cols));
  if (maxFeatures === "log2") return Math.max(1, Math.floor(Math.log2(cols)));
  return portion(maxFeatures ?? 1, cols);
}

/** A power of two near the largest value, or 1 if that is less than `ordinary` doublings away. */
export function unitOf(values: Float64Array, ordinary = 32): number {
  let largest = 0;
  let least = 0;
  for (let i = 0, { length } = values; i < length; i++) {
    const value = values[i];
    if (value > largest || value < least) {
      largest = Math.abs(value);
      least = -largest;
    }
  }
  const exponent = Math.min(1023, Math.floor(Math.log2(largest)));
  return largest === 0 || Math.abs(exponent) < ordinary ? 1 : 2 ** exponent;
}
