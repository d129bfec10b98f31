import { refinedLeastSquares } from "../../compute/linalg/refined.ts";
import type { RowSource } from "../../compute/linalg/row-stream.ts";
import { LernwerkError } from "../../core/errors.ts";
import type { Part } from "../../core/part.ts";
import { joinStats, pickStats, streamedStats } from "../../prepare/column-stats.ts";
import { HAS_TERM, IS_GAP, IS_LEVEL } from "../../prepare/features.ts";
import type { TrainingData, TrainingRun } from "../base/definition.ts";
import { originals } from "../base/distinct-rows.ts";
import { solverScalings } from "./feature-scaling.ts";
import { type LinearData, linearData, penalisedProblem, type ScaledProblem, totalWeight } from "./linear-data.ts";
import { leastSquaresScores } from "./linear-regression.train.ts";
import { penalisedScores } from "./penalised.train.ts";
import { polynomialPart } from "./polynomial-kind.ts";
import type { PolynomialOptions } from "./polynomial-regression.ts";
import { type Basis, expand, listTerms, MOST_TERMS, type Terms } from "./polynomial-terms.ts";
import { rowFolds } from "./row-folds.ts";

/** With fewer distinct rows per unknown, least squares adds more error than the noise itself has. */
const FEWEST_ROWS_PER_UNKNOWN = 2;
const SHRINKING_PER_DEGREE = 0.5;
const FOLDS = 5;
const RIDGE = { l1Ratio: 0, positive: false, tol: 0, maxIter: 1 };

export function train(data: TrainingData, options: PolynomialOptions, run: TrainingRun): Part {
  const { degree, interactionOnly, fitIntercept } = options;
  const { cols, encoding } = data.features;
  const plain = linearData(data);
  const isIndicator = encoding.operation.map((operation) => +[IS_LEVEL, IS_GAP, HAS_TERM].includes(operation));
  const { center, factor } = solverScalings(plain.stats, fitIntercept);
  const basis: Basis = {
    center: center.slice(0, cols).map((value, j) => (isIndicator[j] ? 0 : value)),
    factor: factor.slice(0, cols).map((value, j) => (isIndicator[j] ? 1 : value)),
    input: encoding.input.slice(),
    isIndicator,
  };
  const terms = listTerms(basis, options);
  if (!terms) {
    const message = `polynomialRegression: degree ${degree} on ${cols} features gives more than ${MOST_TERMS} terms. Lower the degree, or use fewer columns.`;
    throw new LernwerkError("LIMIT_EXCEEDED", message, { value: degree });
  }
  const source = expandedRows(plain.source, basis, terms);
  const expanded = {
    ...plain,
    source,
    stats: joinStats(streamedStats(source, data.weights), pickStats(plain.stats, [cols])),
  };

  const penalty = penaltyFor(data, source.cols + 1, options);
  const { scores, lambda } =
    penalty === 0
      ? { scores: leastSquaresScores(expanded, { fitIntercept, positive: false }, run, refinedLeastSquares), lambda: 0 }
      : penalisedScores(byDegree(expanded, terms, fitIntercept), penalty, RIDGE, run);
  return polynomialPart(basis, { degree, interactionOnly, alpha: options.alpha ?? lambda * totalWeight(data) }, scores);
}

/** Shrinks a term for each further factor, so that the penalty leans towards the lower degrees. */
function byDegree(expanded: LinearData, { parent }: Terms, intercept: boolean): ScaledProblem {
  const problem = penalisedProblem(expanded, intercept, (t) => t === parent.length);
  const shrinking = (t: number): number => (parent[t] >= 0 ? SHRINKING_PER_DEGREE * shrinking(parent[t]) : 1);
  return {
    ...problem,
    scalings: { ...problem.scalings, factor: problem.scalings.factor.map((factor, t) => factor * shrinking(t)) },
  };
}

/** A penalty on the mean squared error, or the folds that are to choose one. A curve in one feature gets none unasked. */
function penaltyFor(data: TrainingData, unknowns: number, { alpha, seed }: PolynomialOptions) {
  if (alpha !== null) return alpha / totalWeight(data);
  if (data.features.cols === 1) return 0;
  const [rows, enough] = [data.y.length, FEWEST_ROWS_PER_UNKNOWN * unknowns];
  const distinctAmong = (some: number): number =>
    originals(data, some)?.filter((first, row) => first === row).length ?? some;
  // The first rows mostly settle it.
  if (rows >= enough && [Math.min(rows, Math.ceil(1.5 * enough)), rows].some((some) => distinctAmong(some) >= enough))
    return 0;
  return rowFolds(data, FOLDS, seed);
}

function expandedRows({ rows, cols, read }: RowSource, basis: Basis, terms: Terms): RowSource {
  let data = new Float64Array(0);
  return {
    rows,
    cols: terms.feature.length,
    read(start, end, out) {
      if (data.length < (end - start) * cols) data = new Float64Array((end - start) * cols);
      read(start, end, data);
      expand(basis, terms, { data, rows: end - start, cols }, out);
    },
  };
}
