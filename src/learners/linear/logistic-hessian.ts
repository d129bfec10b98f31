import type { Arena } from "../../compute/kernels/arena.ts";
import { bindKernels } from "../../compute/kernels/bind.ts";
import { type Kernel, roundUp } from "../../compute/kernels/load.ts";
import { matrixRows } from "../../compute/linalg/row-stream.ts";
import { forEachTile, RUN, sampleRows } from "../../compute/linalg/row-tiles.ts";
import type { Hessian } from "../../compute/optimise/newton.ts";
import type { SolverSpace } from "./linear-objective.ts";
import wasm from "./logistic-hessian.as.ts?wasm";
import type { LossData } from "./mean-loss.ts";

/** With a sample of this size, a Newton step still gains about a digit. */
const LEAST_SAMPLE = 2000;
const ROWS_PER_UNKNOWN = 30;
/** The sample doubles after any step that leaves more than this share of the slope. */
const SLOW_PROGRESS = 0.4;
const BLOCK_ROWS = 32;
const USUAL_HESSIANS = 5;
const FEWEST_PASSES = 12;

type Rows = Pick<LossData, "source" | "weights" | "totalWeight">;

const firstSample = (unknowns: number): number => roundUp(LEAST_SAMPLE + ROWS_PER_UNKNOWN * unknowns, RUN);

/**
 * How many steps of L-BFGS cost what the Hessians of a whole fit would, or 0 if that is too few to get anywhere. Well
 * conditioned data needs no more, and other data at most doubles its time by trying. Costs are rough nanoseconds.
 */
export function passesWorthTrying({ source: { rows, cols }, outputs }: Pick<LossData, "source" | "outputs">): number {
  const unknowns = outputs * (cols + 1);
  const hessian = Math.min(rows, firstSample(unknowns)) * (100 + 3 * unknowns + unknowns ** 2 / 10);
  const pass = 1e5 + rows * outputs * (5 + 0.4 * cols);
  const passes = Math.floor((USUAL_HESSIANS * hessian) / pass);
  return passes >= FEWEST_PASSES ? passes : 0;
}

/** Estimates the Hessian from a sample of rows that grows when it must (Roosta-Khorasani and Mahoney 2019). */
export function sampledHessian(arena: Arena, { source, weights, totalWeight }: Rows, space: SolverSpace): Hessian {
  const { outputs, intercept, scalings } = space;
  const { rows, cols } = source;
  const stride = roundUp(outputs * (cols + 1), 4);
  const floats = (length: number): Float64Array => arena.array(Float64Array, length);
  const data = floats(stride * stride);
  const { begin, addRows, finish } = bindKernels<Record<"begin" | "addRows" | "finish", Kernel>>(wasm, arena.memory, {
    cols,
    outputs,
    intercept,
    center: arena.copy(scalings.center),
    factor: arena.copy(scalings.factor),
    squares: arena.copy(space.squares),
    l2: arena.copy(space.l2),
    hessian: data,
    stride,
    seenSquares: floats(cols),
    row: floats(cols + 1),
    shares: floats(outputs + 2),
    block: floats(BLOCK_ROWS * stride),
    blockRows: BLOCK_ROWS,
  });
  let size = firstSample(outputs * (cols + 1));
  let before = Infinity;
  return (x, steepest) => {
    if (steepest > SLOW_PROGRESS * before) size *= 2;
    before = steepest;
    const { top } = arena;
    const sample = sampleRows(source, size);
    const sampledWeights = weights && floats(sample.rows);
    if (sampledWeights)
      sampleRows(matrixRows({ data: weights, rows, cols: 1 }), size).read(0, sample.rows, sampledWeights);
    begin();
    forEachTile(arena, sample, (tile, first, count) => {
      const weightsAt = sampledWeights ? sampledWeights.byteOffset + 8 * first : 0;
      addRows(x.byteOffset, tile, weightsAt, rows / (sample.rows * totalWeight), count);
    });
    finish();
    arena.top = top;
    return { data, stride };
  };
}
