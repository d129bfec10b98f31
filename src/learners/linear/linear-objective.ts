import type { Arena } from "../../compute/kernels/arena.ts";
import type { Objective } from "../../compute/optimise/descent.ts";
import { joined } from "../../core/arrays.ts";
import type { Scalings } from "../../core/predictor.ts";
import type { Stats } from "../../prepare/column-stats.ts";
import { type Encoding, VALUE } from "../../prepare/features.ts";
import { solverScalings } from "./feature-scaling.ts";
import type { LogisticRegressionOptions } from "./logistic-regression.ts";
import { lossKernels } from "./loss-kernels.ts";
import type { MeanLoss } from "./mean-loss.ts";

/** About the curvature of the log loss in a model that has learnt something; it is never above 1/4. */
const TYPICAL_CURVATURE = 0.05;

/**
 * The units that the solvers work in. They change the path, never the optimum: features are centred, and scaled so that
 * loss and penalty together curve alike along each. The unknowns are a row per output: the slopes, then the offset.
 */
export interface SolverSpace {
  readonly outputs: number;
  readonly intercept: boolean;
  readonly scalings: Scalings;
  /** The mean square of each scaled feature. */
  readonly squares: Float64Array;
  /** The penalty on an unknown u is ½·l2·u² + l1·|u|. Both have one row. */
  readonly l2: Float64Array;
  readonly l1: Float64Array | undefined;
}

/** scikit-learn's objective, C × Σ loss + penalty, divided by C × the total weight. */
export function solverSpace(
  stats: Stats,
  { operation }: Encoding,
  { outputs, totalWeight }: { outputs: number; totalWeight: number },
  {
    C,
    penalty,
    l1Ratio,
    fitIntercept,
    standardize,
  }: Pick<LogisticRegressionOptions, "C" | "penalty" | "l1Ratio" | "fitIntercept" | "standardize">,
): SolverSpace {
  const strength = penalty === null ? 0 : 1 / (C * totalWeight);
  const l1Share = penalty === "l1" ? 1 : (l1Ratio ?? (penalty === "elasticnet" ? 0.5 : 0));
  const { center, factor: factors } = solverScalings(stats, fitIntercept);
  const squares = new Float64Array(factors.length);
  const l2 = new Float64Array(factors.length + 1);
  const l1 = new Float64Array(factors.length + 1);
  const damped = new Float64Array(factors.length);
  const standardised = standardize ? operation.length : 0;
  const rootPerUnit = Math.sqrt(strength * (1 - l1Share));
  for (let j = 0; j < factors.length; j++) {
    // The coefficient that the penalty sees, per unit of the coefficient of the standardised feature.
    const unit = j < standardised && operation[j] === VALUE ? 1 : factors[j];
    const root = rootPerUnit * unit;
    const ratio = root / Math.sqrt(TYPICAL_CURVATURE);
    const damping = 1 / (ratio < 1e100 ? Math.sqrt(1 + ratio * ratio) : ratio);
    squares[j] = factors[j] && damping * damping;
    l2[j] = root * damping * (root * damping);
    l1[j] = strength * l1Share * unit * damping;
    damped[j] = factors[j] * damping;
  }
  return {
    outputs,
    intercept: fitIntercept,
    scalings: { center, factor: damped },
    squares,
    l2,
    l1: strength * l1Share > 0 ? l1 : undefined,
  };
}

/** `loss` may see the features with other centres, `origins`, so that their zeros stay zero. */
export function linearObjective(
  arena: Arena,
  space: SolverSpace,
  origins: Float64Array,
  loss: MeanLoss,
  noise: number,
): Objective {
  const { outputs, intercept, scalings, l1 } = space;
  const { scaleRows, shift, penalise } = lossKernels(arena.memory);
  const cols = origins.length;
  const [shifts, center, factor, l2] = [origins, scalings.center, scalings.factor, space.l2].map(
    (values) => arena.copy(values).byteOffset,
  );
  scaleRows(shifts, 0, shifts, 1, cols, center, factor);
  const shifted = arena.array(Float64Array, outputs * (cols + 1) + 1);
  return {
    arena,
    noise,
    l1: l1 && joined(Array(outputs).fill(l1)),
    evaluate(x, gradient) {
      shift(shifted.byteOffset, x.byteOffset, shifts, outputs, cols);
      // Huber's scale, if there is one.
      shifted[shifted.length - 1] = x[x.length - 1];
      return (
        loss(shifted, gradient) + penalise(gradient.byteOffset, x.byteOffset, shifts, l2, outputs, cols, +intercept)
      );
    },
  };
}
