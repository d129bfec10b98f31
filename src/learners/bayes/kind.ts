import { once } from "../../core/lazy.ts";
import type { Matrix } from "../../core/matrix.ts";
import { arrayOf, check, choiceOf } from "../../core/part.ts";
import type { ModelKind } from "../../core/predictor.ts";
import { sampledShares } from "../../core/sampled-shares.ts";
import { finiteArrayOf } from "../base/finite-array.ts";
import { BERNOULLI, DISTRIBUTIONS, GAUSSIAN, MULTINOMIAL, type Opened, startsOf } from "./layout.ts";
import { predictor } from "./scores.ts";

/** Each matrix has a row per class and a column per entry of `featureNames`, with NaN for other distributions. */
export interface NaiveBayesDetails {
  readonly classPriors: Float64Array;
  /** One per entry of `featureNames`. */
  readonly distributions: readonly (typeof DISTRIBUTIONS)[number][];
  /** Of Gaussian features, in the data's own units. */
  readonly means: Matrix;
  readonly variances: Matrix;
  /** A multinomial feature's share of the counts, or how likely a Bernoulli feature is to be above its threshold. */
  readonly probabilities: Matrix;
}

export const naiveBayesKind: ModelKind<NaiveBayesDetails> = {
  kind: "naive-bayes",
  open(part, { task, features, sparse = 0, outputs: classes }) {
    check(part, task === "classification", "task");
    const { length } = features;
    const distributions = arrayOf(part, "distributions", Uint8Array, { length, below: DISTRIBUTIONS.length });
    const starts = startsOf(distributions, features.levels, classes);
    const model: Opened = {
      classes,
      starts,
      distributions,
      center: arrayOf(part, "center", Float64Array, { length }),
      factor: arrayOf(part, "factor", Float64Array, { length }),
      table: finiteArrayOf(part, "table", starts[length] + sparse * classes),
      offsets: arrayOf(part, "offsets", Float64Array, { length: classes }),
      priors: arrayOf(part, "priors", Float64Array, { length: classes }),
    };
    const terms = choiceOf(part, "terms", [MULTINOMIAL, BERNOULLI]);
    const described = once(() => describe(model, [...distributions].concat(Array(sparse).fill(terms))));
    return {
      explain: sampledShares,
      predict: predictor(model),
      checksRows: true,
      details: {
        classPriors: model.priors.slice(),
        get distributions() {
          return described().distributions;
        },
        get means() {
          return described().means;
        },
        get variances() {
          return described().variances;
        },
        get probabilities() {
          return described().probabilities;
        },
      },
    };
  },
};

function describe(
  { classes, starts, center, factor, table }: Opened,
  all: readonly number[],
): Omit<NaiveBayesDetails, "classPriors"> {
  const cols = all.length;
  const dense = center.length;
  const [means, variances, probabilities] = [0, 1, 2].map(() => new Float64Array(classes * cols).fill(Number.NaN));
  for (let j = 0; j < cols; j++) {
    const first = j < dense ? starts[j] + classes : starts[dense] + (j - dense) * classes;
    if (all[j] !== GAUSSIAN) writeProbabilities(all[j], table, first, probabilities, j, cols);
    else {
      for (let k = 0, to = j; k < classes; k++, to += cols) {
        means[to] = center[j] + table[first + k] / factor[j];
        variances[to] = 0.5 / table[first + classes + k] / factor[j] ** 2;
      }
    }
  }
  const perClass = (data: Float64Array): Matrix => ({ data, rows: classes, cols });
  return {
    distributions: all.map((distribution) => DISTRIBUTIONS[distribution]),
    means: perClass(means),
    variances: perClass(variances),
    probabilities: perClass(probabilities),
  };
}

function writeProbabilities(
  distribution: number,
  table: Float64Array,
  first: number,
  out: Float64Array,
  j: number,
  cols: number,
): void {
  if (distribution !== MULTINOMIAL && distribution !== BERNOULLI) return;
  for (let from = first, to = j; to < out.length; from++, to += cols)
    out[to] = distribution === MULTINOMIAL ? Math.exp(table[from]) : 1 / (1 + Math.exp(-table[from]));
}
