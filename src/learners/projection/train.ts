import { LARGEST_ARENA } from "../../compute/kernels/arena.ts";
import { symmetricEigen } from "../../compute/linalg/eigen.ts";
import { leadingEigen } from "../../compute/linalg/leading-eigen.ts";
import { orthonormalise } from "../../compute/linalg/orthonormalise.ts";
import { LernwerkError } from "../../core/errors.ts";
import { type Part, part } from "../../core/part.ts";
import { Random } from "../../core/random.ts";
import { count } from "../../core/wording.ts";
import { streamedStats } from "../../prepare/column-stats.ts";
import { featureRows, featureStats } from "../../prepare/feature-rows.ts";
import type { TrainingData, TrainingRun } from "../base/definition.ts";
import { requireMemory } from "../base/memory.ts";
import type { PcaOptions } from "./options.ts";
import { type Axes, byColumns, byRows, bySubspace, type Problem } from "./solvers.ts";

/** An exact solution holds about this many square matrices. */
const SQUARES = 6;
/** Up to this many multiplications, float64 takes a moment. Wide data is multiplied twice. */
const LEAST_ROUGH_WORK = 6e7;
/** Within this and its inverse, coordinates are far from the ends of float32's range. */
const FLOAT32_VARIANCE = 1e40;

export function train({ features, weights }: TrainingData, options: PcaOptions, run: TrainingRun): Part {
  const { rows, cols } = features;
  const most = Math.min(rows, cols);
  const asked = options.nComponents ?? most;
  if (rows < 2) throw new LernwerkError("EMPTY_DATA", "pca needs at least 2 rows, since one has no variance.");
  if (asked > most) {
    const message = `pca: ${count(rows, "row")} and ${count(cols, "feature")} have at most ${count(most, "component")}, not ${asked}.`;
    throw new LernwerkError("BAD_OPTION", message, { value: asked });
  }
  const solve = chooseSolver(rows, cols, asked, options);
  // A filled gap adds a row but no spread, so the inputs' own statistics would overstate the variance.
  const hasGaps = features.sourceStats?.gaps.some(Boolean);
  const stats = hasGaps ? streamedStats(featureRows(features), weights) : featureStats(features, weights);
  const weight = weights?.reduce((sum, value) => sum + value) ?? rows;
  const spreads = stats.sd.map((sd, j) => stats.factor[j] && sd);
  const squares = weight * spreads.reduce((sum, spread) => sum + spread ** 2, 0);
  // The solvers see a matrix of length about 1, so that no power of it overflows.
  const factor = squares > 0 ? 2 ** -Math.round(Math.log2(squares) / 2) : 1;
  const random = new Random(options.seed);
  const wanted = (found: Float64Array): number => countExceeding(found, asked * squares * factor * factor);
  const { values, vectors, trusted, isRough } = solve({
    ...run,
    features,
    weights,
    weight,
    scalings: { center: stats.mean, factor: stats.factor.map((own) => own && factor) },
    spreads,
    reaches: stats.mean.map((mean, j) => Math.max(stats.max[j] - mean, mean - stats.min[j])),
    random,
    decompose: (gram) =>
      asked >= 1 ? leadingEigen(gram, asked, random, run.threads) : symmetricEigen(gram, wanted, run.threads),
  });
  // As in scikit-learn, this also makes a component's largest entry positive.
  orthonormalise(vectors, random, trusted);
  // Weights count rows, unless they sum to fewer than there are.
  const freedom = weight * (1 - 1 / Math.max(weight, rows));
  const totalVariance = squares / freedom;
  const variances = values.slice(0, vectors.rows).map((value) => value / factor / factor / freedom);
  const fitsFloat32 =
    totalVariance < FLOAT32_VARIANCE && variances.every((variance) => variance > 1 / FLOAT32_VARIANCE);
  return part("components", {
    params: { whiten: options.whiten, totalVariance, ...(isRough && fitsFloat32 && { float32: true }) },
    arrays: {
      mean: stats.mean.slice(),
      variances,
      components: vectors.data,
    },
  });
}

function chooseSolver(rows: number, cols: number, asked: number, options: PcaOptions): (problem: Problem) => Axes {
  const { svdSolver, iteratedPower, nOversamples } = options;
  const [short, long] = [Math.min(rows, cols), Math.max(rows, cols)];
  const directions = Math.min(short, asked + nOversamples);
  const iterations = iteratedPower !== "auto" ? iteratedPower : asked < 0.1 * short ? 7 : 4;
  const exactWork = short * short * (long + 4 * short);
  const subspaceWork = (4 * iterations + 6) * rows * cols * (directions + 16);
  const isWorthIt = asked >= 1 && short > 500 && exactWork > 3 * subspaceWork;
  const size = `pca on ${count(rows, "row")} and ${count(cols, "feature")}`;
  if (svdSolver === "randomized" || (svdSolver === "auto" && isWorthIt)) {
    if (asked < 1)
      throw new LernwerkError("BAD_OPTION", 'pca: the "randomized" solver needs nComponents as a count, not a share.');
    requireMemory(8 * (rows * cols + 4 * long * directions), size, "a sample of the rows", LARGEST_ARENA);
    return (problem) => bySubspace(problem, directions, iterations);
  }
  const instead = 'a small nComponents with svdSolver "randomized"';
  const squareBytes = 8 * SQUARES * short * short;
  requireMemory(squareBytes, size, instead, LARGEST_ARENA);
  const work = long * short * short * (rows < cols ? 2 : 1);
  const precision = svdSolver === "auto" && asked < short && work > LEAST_ROUGH_WORK ? 4 : 8;
  if (rows >= cols) return (problem) => byColumns(problem, precision);
  requireMemory(
    squareBytes + 8 * (rows + (asked < 1 ? rows : asked)) * cols,
    size,
    "a sample of the rows",
    LARGEST_ARENA,
  );
  return (problem) => byRows(problem, precision);
}

/** The fewest leading values whose sum is above `goal`. */
function countExceeding(values: Float64Array, goal: number): number {
  let kept = 1;
  for (let sum = values[0]; sum <= goal && values[kept] > 0; kept++) sum += values[kept];
  return kept;
}
