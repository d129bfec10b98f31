import type { Matrix } from "../../core/matrix.ts";
import { arrayOf, check, choiceOf, numberOf, type Part } from "../../core/part.ts";
import type { ModelKind, Query } from "../../core/predictor.ts";
import { sampledShares } from "../../core/sampled-shares.ts";
import { throughLink, throughSoftmax } from "../../core/shares.ts";
import { softmax } from "../../core/softmax.ts";
import type { AnyRow } from "../../data/table.ts";
import type { PredictionData, PredictOptions } from "../base/model-types.ts";
import { checkedScores, type LogisticDetails, openScores } from "./linear-kind.ts";
import { scoreShares, writeScores } from "./scores.ts";

export interface LinearSvcDetails extends LogisticDetails {
  /** In the data's own units: a row per class, or with two classes one row that is positive for the second. */
  readonly coefficients: Matrix;
  /** A column per row of `coefficients`. The margins are at −1 and 1. */
  decisionFunction(data: PredictionData<AnyRow>, options?: PredictOptions): Matrix;
}

/** Turns a margin per class into probabilities, in place. */
type Link = (values: Float64Array, start: number) => void;

export const linearSvcKind: ModelKind<LinearSvcDetails> = {
  kind: "linear-svc",
  open(part, setting) {
    const classes = setting.outputs;
    check(part, setting.task === "classification" && classes >= 2, "task");
    const outputs = classes === 2 ? 1 : classes;
    const { scores, coefficients, intercept } = openScores(part, setting, outputs);
    const decisions: Query = { outputs, predict: (x, out) => writeScores(scores, x, out, outputs) };
    const logit = choiceOf(part, "probability", [true, false]) ? logits(part, classes) : undefined;
    const link = logit ? calibrated(logit, classes) : vote(classes);
    // With two classes the first has minus the score of the second, which comes to counting that one twice.
    const times = classes === 2 ? 2 : 1;
    return {
      explain: sampledShares,
      ...(logit && {
        explain: (question) =>
          throughSoftmax(throughLink(scoreShares(scores, setting, question), (score, k) => logit(times * score, k))),
      }),
      details: {
        coefficients,
        intercept,
        converged: choiceOf(part, "converged", [true, false]),
        iterations: numberOf(part, "iterations"),
        decisionFunction: (data, options) => setting.ask(data, decisions, options),
      },
      checksRows: true,
      predict(x, out) {
        checkedScores(scores, x, out, classes);
        for (let start = 0; start < x.rows * classes; start += classes) {
          if (classes === 2) out[start] = -out[start + 1];
          link(out, start);
        }
      },
    };
  },
};

type Logit = (score: number, output: number) => number;

function logits(part: Part, classes: number): Logit {
  const slope = numberOf(part, "slope");
  const biases = arrayOf(part, "biases", Float64Array, { length: classes });
  return (score, k) => slope * score + biases[k];
}

function calibrated(logit: Logit, classes: number): Link {
  return (values, start) => {
    for (let k = 0; k < classes; k++) values[start + k] = logit(values[start + k], k);
    softmax(values, start, classes);
  };
}

const vote =
  (classes: number): Link =>
  (values, start) => {
    let best = start;
    for (let at = start + 1; at < start + classes; at++) if (values[at] > values[best]) best = at;
    values.fill(0, start, start + classes)[best] = 1;
  };
