import { withArena } from "../../compute/kernels/arena.ts";
import type { Precision } from "../../compute/kernels/load.ts";
import type { Tile } from "../../compute/kernels/tile.ts";
import type { Eigen } from "../../compute/linalg/eigen.ts";
import { jacobiEigen } from "../../compute/linalg/jacobi.ts";
import { orthonormalise } from "../../compute/linalg/orthonormalise.ts";
import { gramMatrix } from "../../compute/linalg/reduce.ts";
import { withRowSpace } from "../../compute/linalg/row-space.ts";
import { matrixRows } from "../../compute/linalg/row-stream.ts";
import { scatterMatrix } from "../../compute/linalg/scatter.ts";
import { dot, largestMagnitude } from "../../compute/linalg/vectors.ts";
import { Workspace } from "../../compute/linalg/workspace.ts";
import type { Matrix } from "../../core/matrix.ts";
import type { Scalings } from "../../core/predictor.ts";
import type { Random } from "../../core/random.ts";
import { featureRows } from "../../prepare/feature-rows.ts";
import type { Features } from "../../prepare/features.ts";
import type { TrainingRun } from "../base/definition.ts";

/** The matrix A to decompose: the features under `scalings`, with each row times the root of its weight. */
export interface Problem extends TrainingRun {
  readonly features: Features;
  readonly weights: Float64Array | undefined;
  /** Of all rows together. */
  readonly weight: number;
  readonly scalings: Scalings;
  /** Each feature's standard deviation, or 0 for a constant. */
  readonly spreads: Float64Array;
  /** How far each is from its mean at most. */
  readonly reaches: Float64Array;
  readonly random: Random;
  /** Of a matrix with the eigenvalues of AᵀA, the vectors that are to be kept. */
  decompose(gram: Matrix): Eigen;
}

/**
 * The leading eigenvalues of AᵀA, with 0 for those that are rounding noise, and their vectors as rows of any length. The
 * first `trusted` are orthogonal already.
 */
export interface Axes extends Eigen {
  readonly trusted: number;
  /** Whether they come from rough products, and so coordinates may too. */
  readonly isRough?: boolean;
}

/** Of the numbers that it was computed from, an eigenvalue below this share is rounding noise. */
const NOISE = 64 * Number.EPSILON;
/** A decomposition leaves eight digits or more of an eigenvalue down to this share of the largest. */
const LEAST_SHARE = 1e-8;
/** Up to this ratio of their squares, the cells of A count as alike. */
const LIKE_SQUARES = 1e5;
/** Float32 products leave five digits or more of an eigenvalue down to this share of its columns' squares. */
const LEAST_ROUGH_SHARE = 1e-2;

/** The sum of `diagonal`, weighted by the squares or magnitudes of vector k's entries. */
function alongDiagonal({ data, cols }: Matrix, k: number, diagonal: Float64Array, squared: boolean): number {
  let sum = 0;
  for (let j = 0, at = k * cols; j < cols; j++, at++)
    sum += (squared ? data[at] * data[at] : Math.abs(data[at])) * diagonal[j];
  return sum;
}

/** Whether one of the first `count` eigenvalues is faint, and small columns or weights may be why. Dependent rows leave only noise. */
function losesDigits({ spreads, weights }: Problem, values: Float64Array, count: number): boolean {
  const spanOf = (sizes: Float64Array): number =>
    largestMagnitude(sizes) / sizes.reduce((least, size) => (size > 0 && size < least ? size : least), Infinity);
  return (
    values[count - 1] < LEAST_SHARE * values[0] && spanOf(spreads) ** 2 * (weights ? spanOf(weights) : 1) > LIKE_SQUARES
  );
}

const diagonalOf = ({ data, cols }: Matrix): Float64Array => new Float64Array(cols).map((_, j) => data[j * cols + j]);

/** Whether a kept eigenvalue is too small for float32. No unit vector draws on more than the largest square. */
function hasFaint({ values, vectors }: Eigen, gram: Matrix): boolean {
  const diagonal = diagonalOf(gram);
  const safe = LEAST_ROUGH_SHARE * diagonal.reduce((most, square) => Math.max(most, square));
  return values.some(
    (value, k) =>
      k < vectors.rows && value <= safe && value <= LEAST_ROUGH_SHARE * alongDiagonal(vectors, k, diagonal, true),
  );
}

/** For tall data: one pass gives AᵀA, and no copy is made. Float32 gives way to float64 if a component is too faint. */
export function byColumns(problem: Problem, precision: Precision): Axes {
  const { features, weights, scalings, spreads, reaches, threads } = problem;
  const design = { source: featureRows(features), weights, scalings, spreads, reaches };
  const scatter = scatterMatrix(design, precision, threads);
  const gram = scatter ?? gramMatrix(design, threads);
  problem.progress(0.6);
  const { values, vectors } = problem.decompose(gram);
  const isRough = scatter !== undefined && precision === 4;
  if (isRough && hasFaint({ values, vectors }, gram)) return byColumns(problem, 8);
  return { ...withoutNoise({ values, vectors }, diagonalOf(gram).map(Math.sqrt), NOISE), isRough };
}

/** For wide data: A·Aᵀ is small and has the same eigenvalues, and its vectors times A are the components. */
export function byRows(problem: Problem, precision: Precision): Axes {
  // Centring leaves nothing for the last component.
  const last = problem.features.rows - 1;
  const axes = withMatrix(problem, precision, (space, a) => {
    const gram = space.take(space.dots(a, a));
    problem.progress(0.3);
    const { values, vectors: left } = problem.decompose(gram);
    if (precision === 4 && hasFaint({ values, vectors: left }, gram)) return undefined;
    if (losesDigits(problem, values, Math.min(left.rows, last))) return undefined;
    problem.progress(0.6);
    const kept = values.map((value, k) => (k < last && value > NOISE * values[0] ? value : 0));
    // The larger a vector's eigenvalue, the more nearly orthogonal it is already.
    const trusted = values.filter((value) => value > 1e-6 * values[0]).length;
    return {
      values: kept,
      vectors: space.take(space.product(space.put(left), a)),
      trusted,
      isRough: precision === 4,
    };
  });
  return axes ?? (precision === 4 ? byRows(problem, 8) : byRowSpace(problem));
}

/** For wide data with components too faint for A·Aᵀ, as where columns or weights differ greatly in size. */
function byRowSpace(problem: Problem): Axes {
  const { features, scalings, weights, spreads, threads } = problem;
  return withRowSpace({ source: featureRows(features), scalings, weights }, ({ coordinates, expand }) => {
    const { values, vectors } = problem.decompose(gramMatrix({ source: matrixRows(coordinates) }, threads));
    const sizes = spreads.map((spread, j) => Math.hypot(spread, scalings.center[j]));
    const eigen = { values: values.fill(0, features.rows - 1), vectors: expand(vectors) };
    // Nothing was squared before it was taken apart, so the noise is that of the values themselves.
    return withoutNoise(eigen, lengthsOf(problem, sizes), NOISE ** 2);
  });
}

/** Subspace iteration from `directions` random ones (Halko, Martinsson and Tropp 2011). */
export function bySubspace(problem: Problem, directions: number, iterations: number): Axes {
  const { random } = problem;
  return withMatrix(problem, 8, (space, a) => {
    const start = new Float64Array(directions * a.cols).map(() => random.uniform() - 0.5);
    let basis: Matrix = { data: start, rows: directions, cols: a.cols };
    for (let step = 0; step <= iterations; step++) {
      basis = space.briefly(() => space.take(space.product(space.dots(space.put(basis), a), a)));
      orthonormalise(basis, random, 0);
      problem.progress((step + 1) / (iterations + 2));
    }
    const last = space.put(basis);
    const coordinates = space.dots(last, a);
    const gram = space.take(space.dots(coordinates, coordinates));
    const first = problem.decompose(gram);
    const count = first.vectors.rows;
    const { values, vectors } = losesDigits(problem, first.values, count) ? jacobiEigen(gram, count) : first;
    const eigen = { values, vectors: space.take(space.product(space.put(vectors), last)) };
    return withoutNoise(eigen, lengthsOf(problem, problem.spreads), NOISE);
  });
}

function withMatrix<Result>(
  { features, scalings, weights, threads }: Problem,
  precision: Precision,
  work: (space: Workspace, a: Tile) => Result,
): Result {
  return withArena(precision * features.rows * features.cols, (arena) => {
    const space = new Workspace(arena, precision, threads);
    return work(space, space.scaled(featureRows(features), scalings, weights));
  });
}

/** The lengths of A's columns, if the features had these root mean squares. */
const lengthsOf = ({ scalings, weight }: Problem, sizes: Float64Array): Float64Array =>
  sizes.map((size, j) => size * scalings.factor[j] * Math.sqrt(weight));

/** Each unit vector is judged by the columns that it draws on, since a column in small units has a small but true variance. */
function withoutNoise({ values, vectors }: Eigen, lengths: Float64Array, share: number): Axes {
  const most = share * dot(lengths, lengths);
  for (let k = vectors.rows - 1; k >= 0 && values[k] <= most; k--)
    if (values[k] <= share * alongDiagonal(vectors, k, lengths, false) ** 2) values[k] = 0;
  return { values, vectors, trusted: vectors.rows };
}
