import { type Arena, withScratch } from "../../compute/kernels/arena.ts";
import { loadKernels, roundUp } from "../../compute/kernels/load.ts";
import type { Scalings } from "../../core/predictor.ts";
import type { Stats } from "../../prepare/column-stats.ts";
import { CODE, type Features, PHASE, readBlock } from "../../prepare/features.ts";
import wasm from "./columns.as.ts?wasm";
import { BERNOULLI, GAUSSIAN, MULTINOMIAL } from "./layout.ts";
import { ASKED, CATEGORY, CYCLE, DATE, MEASUREMENT, MORE, TWO } from "./roles.as.ts";
import type { Tallies } from "./tally.ts";

/** What a learner takes numbers to be. "fitting" is Bernoulli for a column with two values, and else Gaussian. */
export interface Numbers {
  readonly kind: "gaussian" | "multinomial" | "bernoulli" | "fitting";
  readonly threshold: number | "auto";
}

/** A value per dense feature in each array. */
export interface Columns extends Scalings {
  readonly distributions: Uint8Array;
  /** Whether a gap in it is evidence: training saw some, and no other feature of its input counts them. */
  readonly countsGaps: Uint8Array;
  readonly stats: Stats;
  /** The greatest standard deviation of a Gaussian feature. */
  readonly widest: number;
}

type Kernels = Record<"decide" | "fitsAll", (...sizesAndAddresses: number[]) => number>;

const kernelsOf = ({ memory }: Arena): Kernels => loadKernels(wasm, memory);

/** What a learner takes a number to be, as far as the data allows. */
export const wantedBy = ({ kind }: Numbers): number =>
  kind === "multinomial" ? MULTINOMIAL : kind === "bernoulli" ? BERNOULLI : GAUSSIAN;

const BLOCK_ROWS = 256;
/** A number that is nearly always above 0 is a measurement: that it is present says nothing. */
const LEAST_ABSENT_SHARE = 0.1;

/**
 * Gives each dense feature its distribution. Whatever the learner, a category is categorical and a date Gaussian. The
 * threshold "auto" is 0 wherever that splits a column, but for those in `measurements`.
 */
export function planColumns(
  features: Features,
  stats: Stats,
  numbers: Numbers,
  measurements: readonly number[] = [],
): Columns {
  const { cols } = features;
  return withScratch((arena) => {
    // columns.as.ts describes the layout.
    const flags = arena.array(Uint8Array, 4 * cols);
    const values = arena.array(Float64Array, 8 * cols, 8 * cols);
    writeRoles(features, flags);
    for (const j of measurements) flags[j] = MEASUREMENT;
    [stats.mean, stats.sd, stats.factor, stats.min, stats.max, stats.gaps].forEach((some, i) => {
      values.set(some, i * cols);
    });
    const threshold = numbers.threshold === "auto" ? Number.NaN : numbers.threshold;
    const decide = (): number =>
      kernelsOf(arena).decide(
        flags.byteOffset,
        values.byteOffset,
        cols,
        wantedBy(numbers),
        +(numbers.kind === "fitting"),
        threshold,
      );
    let widest = decide();
    const counted = flags.subarray(cols, 2 * cols);
    if (counted.includes(ASKED)) {
      for (let j = 0; j < cols; j++)
        if (counted[j] === ASKED) counted[j] = hasTwoValues(features, stats, j) ? TWO : MORE;
      widest = decide();
    }
    const [distributions, countsGaps] = [flags.slice(2 * cols, 3 * cols), flags.slice(3 * cols)];
    const [center, factor] = [values.slice(6 * cols, 7 * cols), values.slice(7 * cols)];
    return { distributions, center, factor, countsGaps, stats, widest };
  });
}

/** A matrix holds only numbers, whose role is 0. */
function writeRoles({ cols, encoding: { operation, input }, sourceTypes }: Features, roles: Uint8Array): void {
  if (!sourceTypes && !operation.includes(CODE) && !operation.includes(PHASE)) return;
  for (let j = 0; j < cols; j++) {
    if (operation[j] === CODE) roles[j] = CATEGORY;
    else if (operation[j] === PHASE) roles[j] = CYCLE;
    else if (sourceTypes?.[input[j]] === "date") roles[j] = DATE;
  }
}

/** Whether tallies of the distribution that the learner wants, around these origins, serve all columns. */
export const areAsWanted = (
  { distributions, center, factor, countsGaps }: Columns,
  numbers: Numbers,
  origin: Float64Array,
): boolean =>
  !countsGaps.includes(1) &&
  withScratch((arena) => {
    const addresses = [distributions, center, factor, origin].map((array) => arena.copy(array).byteOffset);
    return kernelsOf(arena).fitsAll(...addresses, center.length, wantedBy(numbers)) !== 0;
  });

/** Of the columns that were cut at 0, those that turned out to be nearly always above it. */
export function findMeasurements(
  { distributions, center, stats }: Columns,
  { sums, depth, totals }: Tallies,
): number[] {
  const stride = roundUp(center.length, 2);
  const total = totals.reduce((sum, weight) => sum + weight);
  const found: number[] = [];
  for (let j = 0; j < center.length; j++) {
    if (distributions[j] !== BERNOULLI || center[j] !== 0 || stats.factor[j] === 0) continue;
    let absent = 0;
    for (let k = 0, at = j; k < totals.length && absent < LEAST_ABSENT_SHARE * total; k++, at += depth * stride)
      absent += totals[k] - sums[at] - (depth === 3 ? sums[at + 2 * stride] : 0);
    if (absent < LEAST_ABSENT_SHARE * total) found.push(j);
  }
  return found;
}

/** The first few values decide most columns. */
function hasTwoValues(features: Features, { min, max }: Stats, j: number): boolean {
  const block = new Float64Array(8);
  const isBetween = (value: number): boolean => value > min[j] && value < max[j];
  for (let rowStart = 0, values = block; rowStart < features.rows; ) {
    const rowEnd = Math.min(features.rows, rowStart + values.length);
    readBlock(
      features,
      { rowStart, rowEnd, colStart: j, colEnd: j + 1, offset: 0, rowStride: 1, colStride: 0 },
      values,
    );
    if (values.subarray(0, rowEnd - rowStart).some(isBetween)) return false;
    rowStart = rowEnd;
    if (values === block) values = new Float64Array(BLOCK_ROWS);
  }
  return true;
}
