import type { Matrix } from "./matrix.ts";
import type { Part } from "./part.ts";
import type { Shares } from "./shares.ts";
import type { SparseRows } from "./sparse.ts";

export type Task = "regression" | "classification";

export const TARGETLESS_TASKS = ["clustering", "projection", "outliers"] as const;
export type TargetlessTask = (typeof TARGETLESS_TASKS)[number];

/** A value is `(original − center) × factor`. A factor of 0 marks a constant. */
export interface Scaling {
  readonly center: number;
  readonly factor: number;
}

/** A `Scaling` per column. */
export interface Scalings {
  readonly center: Float64Array;
  readonly factor: Float64Array;
}

/** One column of the matrix that a predictor receives. */
export interface Feature extends Scaling {
  readonly name: string;
  /** The index of the model's input column that it comes from. */
  readonly input: number;
  /** For a category passed as codes, how many codes there are; else 0. */
  readonly levels: number;
  /** What each code of the feature's input stands for. */
  readonly labels?: readonly string[];
  /** Whether it is an input of free text, which only an encoder can read. */
  readonly text?: boolean;
  /** What a value is, unless a plain number: a moment, a whole day, whether a term occurs, or a share of a cycle of so many milliseconds. */
  readonly unit?: "time" | "day" | "term" | number | undefined;
  /** Whether training saw a gap in its input. */
  readonly gaps?: boolean | undefined;
}

/** Describing thousands of features takes longer than many a fit, so it waits until `all` is called. */
export interface FeatureList {
  readonly length: number;
  /** Each feature's `levels`. */
  readonly levels: Int32Array;
  all(): readonly Feature[];
}

export const featureList = (features: readonly Feature[]): FeatureList => ({
  length: features.length,
  levels: Int32Array.from(features, ({ levels }) => levels),
  all: () => features,
});

/** What the model would tell its user. */
export interface Outcome {
  readonly prediction: string | number | boolean;
  /** Of the predicted class, and of every class. */
  readonly probability?: number;
  readonly probabilities?: readonly number[];
}

/** What surrounds a part. A part that wraps another passes on a changed copy. */
export interface Setting {
  readonly task: Task | TargetlessTask;
  readonly features: FeatureList;
  /** How many sparse features follow those. Only a learner that asks for them gets any. */
  readonly sparse?: number;
  /** Values per row of the answer: the number of classes, or of targets. */
  readonly outputs: number;
  /** How each regression target was scaled for this part. */
  readonly targets: readonly Scaling[];
  readonly kinds: readonly ModelKind[];
  /** What becomes of one answer of this part. A part that changes its child's answers must wrap this too. */
  outcome(answer: Float64Array): Outcome;
  /**
   * For details that take a caller's data, such as `transform`: checks the data and the options, and gives the query
   * this part's features in batches. A part that changes the features for its child must wrap this too.
   */
  ask(data: unknown, query: Query, options?: { readonly threads?: number }): Matrix;
}

/** Any answer of `outputs` numbers per row. */
export interface Query extends Pick<Predictor, "predict"> {
  readonly outputs: number;
}

/** Rows for a predictor: a column per feature of its setting, and their sparse features if it has any. */
export interface Batch extends Matrix {
  readonly sparse?: SparseRows | undefined;
  /** Set where a pass has already shown that there is no gap or infinity. */
  readonly finite?: boolean;
  /** Comes with rows that nothing has checked, and must be called if they may hold an infinity or an unexpected gap. */
  readonly recheck?: () => void;
}

/** A row to explain. */
export interface Question {
  readonly row: Batch;
  /** The features of a row of which nothing is known. */
  readonly reference: Float64Array;
  /** How many inputs the features come from. */
  readonly inputs: number;
  /** The input of each sparse feature. */
  readonly termInputs?: readonly number[] | undefined;
}

export interface Predictor<Details extends object = object> {
  /** Overwrites `out` with `outputs` values per row: predictions, or class probabilities. Keeps no hold on `x`. */
  predict(x: Batch, out: Float64Array, threads: number): void;
  /** Whether `predict` notices gaps and infinities itself and calls `recheck`, which saves a pass over the rows. */
  readonly checksRows?: boolean | undefined;
  /** What `predict` would give for each of these values of the learner's `sweeps` option. */
  sweep?(x: Batch, values: readonly number[], threads: number): Float64Array[];
  /** Takes a row's answers apart by input. `sampledShares` does so for any predictor, through `predict`. */
  explain(question: Question, setting: Setting): Shares;
  /** Properties that the model shows its user, such as `coefficients`, in the data's own units. A costly one is a getter. */
  readonly details: Details;
}

export interface OpenPredictor extends Predictor {
  explain(question: Question): Shares;
}

/** The code that gives meaning to parts of one kind. It never imports a trainer. */
export interface ModelKind<Details extends object = object> {
  readonly kind: string;
  /** Checks the part's sizes and indices, so that `predict` cannot hang or read out of bounds. */
  open(part: Part, setting: Setting): Predictor<Details>;
}
