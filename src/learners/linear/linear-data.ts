import type { Problem } from "../../compute/linalg/least-squares.ts";
import type { RowSource } from "../../compute/linalg/row-stream.ts";
import { dot } from "../../compute/linalg/vectors.ts";
import type { Sample } from "../../compute/penalised/sample.ts";
import type { Scalings } from "../../core/predictor.ts";
import type { SparseRows } from "../../core/sparse.ts";
import { columnStats, joinStats, type Stats } from "../../prepare/column-stats.ts";
import { featureRows, featureStats } from "../../prepare/feature-rows.ts";
import { type Features, VALUE } from "../../prepare/features.ts";
import type { TrainingData } from "../base/definition.ts";
import { keepingZeros, solverScalings } from "./feature-scaling.ts";
import type { LinearScores } from "./scores.ts";

export interface LinearData {
  readonly source: RowSource;
  /** Further columns, after those of `source`. */
  readonly sparse?: SparseRows | undefined;
  readonly y: Float64Array;
  readonly weights: Float64Array | undefined;
  /** Of each column, and then of the target. */
  readonly stats: Stats;
}

export type ScaledProblem = Problem &
  Pick<LinearData, "sparse"> &
  Partial<Pick<Sample, "span">> & { readonly scalings: Scalings };

export function linearData({ features, y, weights }: TrainingData): LinearData {
  const target = columnStats({ data: y, rows: y.length, cols: 1 }, weights);
  return {
    source: featureRows(features),
    sparse: features.sparse,
    y,
    weights,
    stats: joinStats(featureStats(features, weights), target),
  };
}

export const totalWeight = ({ y, weights }: Pick<Problem, "y" | "weights">): number =>
  weights ? weights.reduce((sum, weight) => sum + weight) : y.length;

/** Whether `standardize` covers column j, where the one after the features is the target. */
export const standardised =
  ({ cols, sparse, encoding }: Features, standardize: boolean) =>
  (j: number): boolean =>
    standardize && (j === cols + (sparse?.cols ?? 0) || encoding.operation[j] === VALUE);

/** The data in the units in which a penalty applies. */
export function penalisedProblem(
  { stats, ...data }: LinearData,
  intercept: boolean,
  isStandardised: (j: number) => boolean,
): ScaledProblem {
  const centred = solverScalings(stats, intercept);
  const { center, factor } = data.sparse ? keepingZeros(centred, stats) : centred;
  const scalings = { center, factor: factor.map((value, j) => (isStandardised(j) ? value : value && 1)) };
  return { ...data, scalings, intercept };
}

export const offsetOf = ({ means }: Sample, slopes: Float64Array): number => means[slopes.length] - dot(slopes, means);

/** From the solver's units back to the data's. `scalings` ends with the target's. */
export function unscaledScores({ center, factor }: Scalings, slopes: Float64Array, offset: number): LinearScores {
  const cols = slopes.length;
  const spread = factor[cols] && 1 / factor[cols];
  const weights = new Float64Array(cols);
  for (let j = 0; j < cols; j++) weights[j] = slopes[j] * spread * factor[j] + 0;
  return { center: center.slice(0, cols), weights, offsets: Float64Array.of(center[cols] + offset * spread) };
}
