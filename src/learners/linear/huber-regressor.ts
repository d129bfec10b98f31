import type { Options } from "../../core/options.ts";
import { seed, standardize, textOptions } from "../base/common-options.ts";
import { regressor } from "../base/learner.ts";
import { train } from "./huber-regressor.train.ts";
import source from "./huber-regressor.train.ts?source";
import { fewTerms, fitIntercept } from "./linear-options.ts";
import { huberKind } from "./penalised-kind.ts";
import { penalisedNeeds } from "./penalised-options.ts";

const options = {
  epsilon: {
    type: "number",
    min: 1,
    default: 1.35,
    meaning: "Errors beyond this many times the scale count by their size, not their square. Smaller is more robust.",
    search: { from: 1.1, to: 3 },
  },
  alpha: {
    type: "number",
    min: 0,
    default: 1e-4,
    meaning: "The strength of the penalty on the coefficients' squares.",
    search: { from: 1e-4, to: 100, log: true },
  },
  tol: {
    type: "number",
    min: 0,
    default: 1e-5,
    meaning: "Stop once the fit and the scale are within about this share of the scale.",
  },
  maxIter: {
    type: "integer",
    min: 1,
    default: 100,
    meaning: "The most iterations of L-BFGS, and of the solvers after it.",
  },
  fitIntercept,
  standardize,
  ...textOptions,
  maxTerms: fewTerms,
  seed,
} as const;

export type HuberOptions = Options<typeof options>;

/** A linear fit that outliers in the target cannot drag far. */
export const huberRegressor = regressor({
  name: "huberRegressor",
  family: "linear",
  options,
  needs: penalisedNeeds,
  trainer: { train, source },
  kinds: [huberKind],
  variants: ({ rows, columns, texts }) => (texts === 0 && rows >= 3 * columns && columns <= 500 ? [{}] : []),
  seconds: ({ rows, features, texts }) => 4e-3 + rows * (features * (2e-7 + 2e-9 * features) + 2e-4 * texts),
});
