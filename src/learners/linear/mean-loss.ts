import { type Arena, withArena } from "../../compute/kernels/arena.ts";
import { type FloatArray, floatType, type Precision, roundUp } from "../../compute/kernels/load.ts";
import { copyTerms, termBytes } from "../../compute/kernels/sparse-rows.ts";
import {
  groupCount,
  laneCount,
  type RowSource,
  ringLength,
  rowStream,
  streamRows,
} from "../../compute/linalg/row-stream.ts";
import { lbfgsBytes } from "../../compute/optimise/lbfgs.ts";
import { type Round, withTeam } from "../../compute/team.ts";
import { threadsFor } from "../../compute/threads.ts";
import type { Scalings } from "../../core/predictor.ts";
import type { SparseRows } from "../../core/sparse.ts";
import { lossKernels } from "./loss-kernels.ts";
import { type LossJob, start } from "./mean-loss.task.ts";
import taskSource from "./mean-loss.task.ts?source";

/**
 * The mean loss of linear scores; it also writes the gradient. Both arrays lie in the job's arena, and have a
 * row per output: a slope per feature, then the offset. Under Huber's loss, its scale comes last.
 */
export type MeanLoss = (coefficients: Float64Array, gradient: Float64Array) => number;

export interface LossData {
  readonly source: RowSource;
  /** Further columns, which need a `density`. They are not centred. */
  readonly terms?: SparseRows | undefined;
  /** With it the loss is Huber's, which needs one output and float64. Else it is the log loss. */
  readonly epsilon?: number;
  /** Classes, or the target. */
  readonly labels: Float64Array;
  readonly weights: Float64Array | undefined;
  readonly totalWeight: number;
  /** 1 for two classes, else the number of classes. */
  readonly outputs: number;
  /** What the loss applies to each feature first. */
  readonly scalings: Scalings;
  /** The share of scaled values that are not 0, where skipping zeros pays. */
  readonly density: number | undefined;
  readonly precision: Precision;
  /** Scaled features may be rounded to multiples of this, and then fit an int16. */
  readonly step?: number | undefined;
  /** The most memory to spend on packed rows. Those that do not fit are read again on every pass. */
  readonly cacheBytes: number;
}

const LANE_BYTES = 16 << 20;
/** A lane is worth having from this many multiplications on, and more as its gradient takes longer to merge. */
const LEAST_LANE_WORK = 100_000;
/** A fit with less work in all its passes, some 40 ms, is over before a new helper has repaid its start. */
const LEAST_SHARED_WORK = 8e7;
/** From this many columns on, or twice as many for several outputs, dense blocks are row-major. */
const FEWEST_FOR_ROWS = 32;

/** Keeps a team on the rows for as long as `use` runs. */
export function withMeanLoss<Result>(
  data: LossData,
  threads: number,
  use: (loss: MeanLoss, arena: Arena) => Result,
): Result {
  const { source, terms, outputs, precision, density } = data;
  const { rows, cols } = source;
  const width = cols + (terms?.cols ?? 0);
  const termsPerRow = (terms?.values.length ?? 0) / rows;
  const sparse = density !== undefined;
  const isWide = cols >= (outputs > 1 ? 2 : 1) * FEWEST_FOR_ROWS;
  const step = isWide && !sparse && outputs === 1 && precision === 4 ? data.step : undefined;
  const layout = sparse ? "sparse" : step ? "rounded" : isWide ? "rows" : "columns";
  const stride = roundUp(cols, layout === "rounded" ? 8 : layout === "rows" ? 4 : 1);
  // A dense block is swept once per few outputs and should stay in the first cache. With one output, or
  // sparse, it is swept just twice.
  const blockRows = roundUp(
    Math.min(rows, 256, Math.max(32, (sparse ? 65_536 : outputs > 1 ? 8192 : 24_576) / cols)),
    16,
  );
  const blocks = Math.ceil(rows / blockRows);
  let mostTerms = 0;
  for (let first = 0; terms && first < rows; first += blockRows)
    mostTerms = Math.max(mostTerms, terms.starts[Math.min(rows, first + blockRows)] - terms.starts[first]);
  const blockBytes = (share: number, termCount = mostTerms): number =>
    roundUp(
      blockRows *
        (2 * precision + (sparse ? 4 + (cols * share + 1) * (4 + precision) : stride * (step ? 2 : precision))) +
        termCount * (4 + precision),
      64,
    );
  const slopeCount = sparse ? width * roundUp(outputs, 16 / precision) : stride * outputs;
  const laneBytes = blockBytes(1) + (slopeCount + outputs * blockRows) * precision;
  const work = rows * (cols * (density ?? 1) + termsPerRow + 16) * outputs;
  const lanes = laneCount(
    blocks,
    work / (LEAST_LANE_WORK + 100 * slopeCount),
    Math.max(2, LANE_BYTES / (laneBytes + 16 * blockRows * cols)),
  );
  const shape = { rows, cols, blockRows, lanes };
  const cacheBytes = Math.floor(
    Math.min(data.cacheBytes, blocks * blockBytes(Math.min(1, 2 * (density ?? 1)), termsPerRow * blockRows)),
  );

  const beside = termBytes(terms) + 16 * rows + lbfgsBytes(outputs * width);
  return withArena(beside + cacheBytes + (lanes + 1) * laneBytes + 8 * ringLength(shape), (arena) => {
    const floats = (length: number) => arena.array<FloatArray>(floatType(precision), length);
    const job: LossJob = {
      memory: arena.memory,
      stream: rowStream(arena, shape),
      terms: copyTerms(arena, terms),
      precision,
      layout,
      outputs,
      epsilon: data.epsilon,
      labels: arena.copy(data.labels),
      weights: data.weights && arena.copy(data.weights),
      weightFactor: rows / data.totalWeight,
      center: arena.copy(data.scalings.center),
      factor: arena.copy(step ? data.scalings.factor.map((value) => value / step) : data.scalings.factor),
      slopes: floats(slopeCount),
      offsets: arena.array(Float64Array, outputs + 1),
      lanes: Array.from({ length: lanes }, () => ({
        block: arena.array(Uint8Array, blockBytes(1)),
        scores: floats(outputs * blockRows),
        gradient: floats(slopeCount),
        sums: arena.array(Float64Array, outputs + 2),
        spare: arena.array(Uint8Array, 64),
      })),
      places: arena.array(Int32Array, blocks + 1),
      cache: arena.array(Uint8Array, cacheBytes, cacheBytes),
    };
    const passes = outputs > 1 || sparse ? 30 : 10;
    const team = work * passes < LEAST_SHARED_WORK ? 1 : Math.min(lanes, threadsFor(work * passes, threads));
    return withTeam({ start, source: taskSource }, job, team, (round) =>
      use(meanLoss(arena, job, source, round, step ? step / 2 ** 16 : 1), arena),
    );
  });
}

function meanLoss(arena: Arena, job: LossJob, source: RowSource, round: Round, unit: number): MeanLoss {
  const { stream, precision, outputs, slopes, offsets, lanes, places } = job;
  const { spread, gather } = lossKernels(arena.memory);
  const cols = job.center.length;
  const layout = [
    outputs,
    cols,
    ...(job.layout === "sparse" ? [1, slopes.length / cols] : [slopes.length / outputs, 1]),
    unit,
  ];
  return (coefficients, gradient) => {
    spread(precision, slopes.byteOffset, offsets.byteOffset, coefficients.byteOffset, ...layout);
    if (job.epsilon) {
      offsets[1] = coefficients[cols + 1];
      if (!(offsets[1] > 0)) return Infinity;
    }
    const firstUncached = places.indexOf(0, 1) - 1;
    const cachedGroups = firstUncached < 0 ? groupCount(stream) : Math.floor(firstUncached / lanes.length);
    stream.cursor.set([0, cachedGroups]);
    if (cachedGroups > 0) round(lanes.length);
    streamRows(stream, source, round, lanes.length, cachedGroups);
    let loss = 0;
    for (let lane = 0; lane < lanes.length; lane++) {
      const { gradient: own, sums } = lanes[lane];
      gather(precision, own.byteOffset, sums.byteOffset, gradient.byteOffset, ...layout, 1 / stream.rows, +(lane > 0));
      loss += sums[outputs];
    }
    if (job.epsilon) gradient[cols + 1] = lanes.reduce((sum, { sums }) => sum + sums[2], 0) / stream.rows;
    return loss / stream.rows;
  };
}
