import type { SparseRows } from "../../core/sparse.ts";
import { withArena } from "../kernels/arena.ts";
import type { Problem } from "../linalg/least-squares.ts";
import { targetScaling } from "../linalg/reduce.ts";
import { sparseDesign } from "../linalg/sparse-design.ts";
import { columnSampler } from "./column-sampler.ts";
import { denseColumns } from "./columns.ts";
import { gramSampler } from "./gram-sampler.ts";
import type { Sampler } from "./sample.ts";
import { sparseColumns } from "./sparse-columns.ts";

interface PenalisedProblem extends Problem {
  readonly sparse?: SparseRows | undefined;
  /** That of its samples. */
  readonly span?: number;
}

/** Picks the form whose square matrices are the smaller. `samples` is how many will be in use at once. */
export function withSampler<Result>(
  problem: PenalisedProblem,
  samples: number,
  threads: number,
  use: (sampler: Sampler) => Result,
): Result {
  const { source, sparse, scalings, intercept = false, span = 1 } = problem;
  const { rows, cols } = source;
  if (!sparse && cols <= rows)
    return withArena(8 * samples * cols * cols, (arena) => use(gramSampler(problem, span, arena, threads)));
  const { center, factor } = targetScaling(scalings);
  const y = problem.y.map((value) => (value - center) * factor);
  const x = sparse && scalings && sparseDesign(source, sparse, scalings);
  return withArena(x ? 12 * x.values.length + 48 * samples * (rows + x.cols) : 8 * rows * cols, (arena) =>
    use(columnSampler(x ? sparseColumns(x, arena) : denseColumns(problem, arena, threads), y, intercept, span)),
  );
}
