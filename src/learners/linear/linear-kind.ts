import { allFinite } from "../../compute/kernels/finite.ts";
import { dot } from "../../compute/linalg/vectors.ts";
import type { Matrix } from "../../core/matrix.ts";
import { arrayOf, check, choiceOf, numberOf, type Part, part } from "../../core/part.ts";
import type { Batch, ModelKind, Setting } from "../../core/predictor.ts";
import { throughSoftmax } from "../../core/shares.ts";
import { softmax } from "../../core/softmax.ts";
import { type LinearScores, scoreShares, writeScores } from "./scores.ts";

export interface LinearDetails {
  /** In the data's own units, in the order of `featureNames`. */
  readonly coefficients: Float64Array;
  readonly intercept: number;
}

export interface LogisticDetails {
  /** In the data's own units: a row per class, or with two classes one row for the log odds of the second. */
  readonly coefficients: Matrix;
  /** One per row of `coefficients`. */
  readonly intercept: Float64Array;
  /** Whether the fit reached `tol` within `maxIter` iterations. */
  readonly converged: boolean;
  readonly iterations: number;
}

export const linearPart = (arrays: LinearScores): Part => part("linear", { arrays });

export const logisticPart = (arrays: LinearScores, params: Pick<LogisticDetails, "converged" | "iterations">): Part =>
  part("logistic", { arrays, params });

export const linearKind: ModelKind<LinearDetails> = {
  kind: "linear",
  open(linear, setting) {
    check(linear, setting.task === "regression" && setting.outputs === 1, "task");
    const { scores, coefficients, intercept } = openScores(linear, setting, 1);
    return {
      details: { coefficients: coefficients.data, intercept: intercept[0] },
      checksRows: true,
      predict: (x, out) => checkedScores(scores, x, out, 1),
      explain: (question) => scoreShares(scores, setting, question),
    };
  },
};

export const logisticKind: ModelKind<LogisticDetails> = {
  kind: "logistic",
  open(logistic, setting) {
    const classes = setting.outputs;
    check(logistic, setting.task === "classification", "task");
    const { scores, coefficients, intercept } = openScores(logistic, setting, classes === 2 ? 1 : classes);
    const converged = choiceOf(logistic, "converged", [true, false]);
    return {
      details: { coefficients, intercept, converged, iterations: numberOf(logistic, "iterations") },
      explain: (question) => throughSoftmax(scoreShares(scores, setting, question)),
      checksRows: true,
      predict(x, out) {
        if (classes === 2) out.fill(0);
        checkedScores(scores, x, out, classes);
        for (let row = 0; row < x.rows; row++) softmax(out, row * classes, classes);
      },
    };
  },
};

/** A gap or an infinity in a row always shows in its scores. */
export function checkedScores(scores: LinearScores, x: Batch, out: Float64Array, outputs: number): void {
  writeScores(scores, x, out, outputs);
  if (x.recheck && !allFinite(out)) x.recheck();
}

/** Features reach these parts unscaled. */
export function openScores(part: Part, { features, sparse = 0 }: Setting, count: number) {
  const cols = features.length + sparse;
  const center = arrayOf(part, "center", Float64Array, { length: cols });
  const weights = arrayOf(part, "weights", Float64Array, { length: count * cols });
  const offsets = arrayOf(part, "offsets", Float64Array, { length: count });
  return {
    coefficients: { data: weights.slice(), rows: count, cols },
    intercept: offsets.map((offset, k) => offset - dot(center, weights, cols, 0, k * cols)),
    scores: { center, weights, offsets },
  };
}
