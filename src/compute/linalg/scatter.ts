import type { Matrix } from "../../core/matrix.ts";
import type { Scalings } from "../../core/predictor.ts";
import { type Arena, withArena, withScratch } from "../kernels/arena.ts";
import { basisKernels } from "../kernels/basis.ts";
import { loadKernels, type Precision, roundUp } from "../kernels/load.ts";
import { withTeam } from "../team.ts";
import { threadsFor } from "../threads.ts";
import type { Design } from "./reduce.ts";
import { laneCount, type RowSource } from "./row-stream.ts";
import { BLOCK_ROWS, type ScatterJob, scatterKernels, start } from "./scatter.task.ts";
import taskSource from "./scatter.task.ts?source";
import wasm from "./scatter-ends.as.ts?wasm";

type Kernels = Record<"unpack" | "findMedians", (...sizesAndAddresses: number[]) => number>;

const PROBED_ROWS = 32;
/** Beyond this share of cells, listing them costs more than skipping the others saves. */
const DENSEST = 0.4;
/** Of a column whose mean is farther than this many standard deviations from its origin, digits would be lost. */
const FARTHEST = 3;
/** The rows that are packed at a time stay in the nearest cache. */
const TILE_VALUES = 3072;
/** What the lanes' sums may take together, unless two alone are larger. */
const LANE_BYTES = 16 << 20;
/** Fresh memory for a lane takes a millisecond or more. */
const LEAST_LANE_WORK = 2e7;
const MOST_COLS = 4000;
/** A block's products of such whole numbers, rounded either way, sum to less than 2³¹. */
const LARGEST_WHOLE = Math.floor(Math.sqrt(2 ** 31 / BLOCK_ROWS)) - 1;
/** The limits of a whole number's step, in standard deviations: as it is, and divided by the root of the rows. */
const LONGEST_STEP = 5e-3;
const LONGEST_AVERAGED_STEP = 1e-5;

export interface CentredDesign extends Design {
  readonly scalings: Scalings;
  /** Each column's standard deviation, or 0 for a constant. */
  readonly spreads: Float64Array;
  /** How far each column's values are from its mean at most. */
  readonly reaches?: Float64Array;
}

/**
 * The Gram matrix of a design that is centred on its means, where that can be had faster than from `gramMatrix`: with
 * rough products, or for pixels and indicators. Those it sums around each column's usual value, which most cells
 * hold and so add nothing, and moves to the mean afterwards.
 */
export function scatterMatrix(design: CentredDesign, precision: Precision, threads: number): Matrix | undefined {
  const { rows, cols } = design.source;
  const usual = cols >= 64 && rows >= 1000 ? usualValues(design.source) : undefined;
  if (!usual && precision === 8) return undefined;
  const wholeFactors = usual ? undefined : toWholeNumbers(design);
  return sumProducts(design, { usual, precision, wholeFactors, centres: !wholeFactors }, threads);
}

/** Whole numbers multiply twice as fast as float32. They do where many rows of equal weight average their rounding out. */
function toWholeNumbers({ source, weights, spreads, reaches }: CentredDesign): Float64Array | undefined {
  const farthest = LARGEST_WHOLE * Math.min(LONGEST_STEP, LONGEST_AVERAGED_STEP * Math.sqrt(source.rows));
  if (weights || !reaches || spreads.some((spread, j) => spread > 0 && !(reaches[j] <= farthest * spread)))
    return undefined;
  return spreads.map((spread, j) => spread && LARGEST_WHOLE / reaches[j]);
}

/** AᵀA with products in float32. Values out of its range give nonsense, so check what comes of it. */
export function roughGram(source: RowSource, threads: number): Matrix | undefined {
  const ones = new Float64Array(source.cols).fill(1);
  const design = { source, scalings: { center: new Float64Array(source.cols), factor: ones }, spreads: ones };
  return sumProducts(design, { precision: 4, centres: false }, threads);
}

interface Method {
  readonly usual?: Float64Array;
  readonly precision: Precision;
  /** What turns each column into whole numbers. */
  readonly wholeFactors?: Float64Array;
  /** Whether the sums are to be moved to the means. */
  readonly centres: boolean;
}

function sumProducts(
  { source, weights, scalings, spreads }: CentredDesign,
  { usual, precision, wholeFactors, centres }: Method,
  threads: number,
): Matrix | undefined {
  const { rows, cols } = source;
  if (cols > MOST_COLS) return undefined;
  const width = (usual ? 96 : 32) / precision;
  const stride = roundUp(cols + 1, width);
  const sumCount = (stride * (stride + width)) / 2;
  const work = (rows * (sumCount + 32 * cols) * precision) / (usual ? 160 : 64);
  const blockBytes = BLOCK_ROWS * stride * precision;
  const laneBytes = 8 * sumCount + (usual ? 4 : 2) * blockBytes;
  const count = laneCount(
    rows / (4 * BLOCK_ROWS),
    Math.max(2, work / LEAST_LANE_WORK),
    Math.max(2, LANE_BYTES / laneBytes),
  );
  const meanWeight = weights ? weights.reduce((sum, weight) => sum + weight) / rows : 1;
  return withArena(count * laneBytes + 8 * (rows + cols * cols), (arena) => {
    const floats = (length: number): Float64Array => arena.array(Float64Array, length);
    const bytes = (length: number): number => arena.array(Uint8Array, length).byteOffset;
    const lanes = Array.from({ length: count }, () => ({
      sums: bytes(8 * sumCount),
      panels: [bytes(blockBytes), bytes(blockBytes)],
      cells: usual ? bytes(BLOCK_ROWS * stride * (4 + precision)) : 0,
      ends: bytes(4 * cols),
    }));
    const job: ScatterJob = {
      memory: arena.memory,
      precision,
      isWhole: !!wholeFactors,
      rows,
      cols,
      lanes,
      cursor: arena.array(Int32Array, 1),
    };
    const roots = weights
      ? arena.copy(weights.map((weight) => Math.sqrt(weight / meanWeight)))
      : floats(BLOCK_ROWS).fill(1);
    // Values near 1 keep their products within the range of float32.
    const factor = arena.copy(wholeFactors ?? spreads.map((spread) => spread && 2 ** -Math.round(Math.log2(spread))));
    const packGroup = packer(
      job,
      source,
      width * precision,
      [arena.copy(usual ?? scalings.center), factor, roots],
      arena,
    );
    withTeam({ start, source: taskSource }, job, Math.min(count, threadsFor(work, threads)), (round) => {
      packGroup(0);
      for (let group = 0; group * count * BLOCK_ROWS < rows; group++) {
        job.cursor[0] = group;
        round(count, { meanwhile: () => packGroup(group + 1) });
      }
    });
    const [{ sums }, ...others] = lanes;
    for (const other of others) basisKernels(arena.memory).addScaled(sums, 1, other.sums, sumCount);
    const undo = spreads.map((spread, j) => spread && (scalings.factor[j] / factor[j]) * Math.sqrt(meanWeight));
    const [gram, means] = [floats(cols * cols), floats(cols)];
    const { unpack } = loadKernels<Kernels>(wasm, arena.memory);
    const undoAt = arena.copy(undo).byteOffset;
    const isNear = unpack(gram.byteOffset, sums, width, cols, centres ? rows : 0, undoAt, means.byteOffset, FARTHEST);
    // Rounding adds a sixth of a squared step to each square, on average.
    if (wholeFactors) for (let j = 0; j < cols; j++) gram[j * cols + j] -= (rows * undo[j] ** 2) / 6;
    return isNear ? { data: gram.slice(), rows: cols, cols } : undefined;
  });
}

/** Only the calling thread can read the rows. It packs them while they are in its cache, which halves what helpers fetch. */
function packer(
  { memory, precision, isWhole, rows, cols, lanes }: ScatterJob,
  { read }: RowSource,
  panelRow: number,
  [origin, factor, roots]: readonly Float64Array[],
  arena: Arena,
): (group: number) => void {
  const { pack, packWhole } = scatterKernels(memory);
  const tileRows = Math.min(BLOCK_ROWS, roundUp(TILE_VALUES / cols, 8));
  const tile = arena.array(Float64Array, tileRows * cols);
  const [tileAt, originAt, factorAt, rootsAt] = [tile, origin, factor, roots].map((array) => array.byteOffset);
  return (group) => {
    for (let lane = 0; lane < lanes.length; lane++) {
      const first = (group * lanes.length + lane) * BLOCK_ROWS;
      const height = Math.min(BLOCK_ROWS, rows - first);
      for (let i = 0; i < height; i += tileRows) {
        const count = Math.min(tileRows, height - i);
        const to = lanes[lane].panels[group % 2] + (isWhole ? i / 2 : i) * panelRow;
        read(first + i, first + i + count, tile);
        if (isWhole) packWhole(to, Math.ceil(height / 2), tileAt, count, cols, originAt, factorAt, first + i);
        else
          pack(
            precision,
            to,
            panelRow,
            height,
            tileAt,
            count,
            cols,
            originAt,
            factorAt,
            rootsAt + 8 * ((first + i) % roots.length),
          );
      }
    }
  };
}

/** Each column's median among a few rows, if most of their cells hold it. */
function usualValues({ rows, cols, read }: RowSource): Float64Array | undefined {
  return withScratch((arena) => {
    const [probe, usual] = [PROBED_ROWS * cols, cols].map((length) => arena.array(Float64Array, length));
    for (let i = 0; i < PROBED_ROWS; i++) {
      const row = Math.floor((i * rows) / PROBED_ROWS);
      read(row, row + 1, probe.subarray(i * cols));
    }
    const { findMedians } = loadKernels<Kernels>(wasm, arena.memory);
    const others = findMedians(usual.byteOffset, probe.byteOffset, PROBED_ROWS, cols);
    return others <= DENSEST * probe.length ? usual.slice() : undefined;
  });
}
