import { matrixRows } from "../../compute/linalg/row-stream.ts";
import { indicesWhere } from "../../core/arrays.ts";
import type { Matrix } from "../../core/matrix.ts";
import { type Stats, streamedStats } from "../../prepare/column-stats.ts";
import { levelsOf, readRows } from "../../prepare/features.ts";
import type { EncodingNeeds } from "../../prepare/plan-encoding.ts";
import type { TrainingData } from "../base/definition.ts";
import { areAsWanted, type Columns, type Numbers } from "./columns.ts";
import { BERNOULLI, CATEGORICAL } from "./layout.ts";
import { COUNTS, columnMeans, type Labelled, MIXED, MOMENTS, PRESENCES, type Tallies, tally } from "./tally.ts";

/** 64 kB: a tile is still in cache when the kernel reads it. */
const TILE_VALUES = 8192;
/** The mean of √rows / 3 rows is near enough to that of all, even if one of them is the only outlier. */
const originRows = (rows: number): number => Math.min(32, Math.max(8, Math.ceil(Math.sqrt(rows) / 3)));

/** How a learner expects to tally every column, before their statistics are known. */
function expectation({ data, rows, cols }: Matrix, { kind, threshold }: Numbers) {
  if (kind === "multinomial") return { mode: COUNTS, origin: new Float64Array(cols) };
  if (kind === "bernoulli")
    return { mode: PRESENCES, origin: new Float64Array(cols).fill(threshold === "auto" ? 0 : threshold) };
  return { mode: MOMENTS, origin: columnMeans(data.subarray(0, originRows(rows) * cols), cols) };
}

/** Tallies that were taken along with a matrix's statistics. Without them, a pass of its own gives the same bits. */
const early = /* @__PURE__ */ new WeakMap<Stats, Numbers & Labelled & { tallies: Tallies }>();

/** Reading the data is most of a fit's time, so the pass that measures the columns tallies them too. */
export const measureAndTally =
  (numbers: Numbers): EncodingNeeds["measure"] =>
  (source, weights, target) => {
    const rows = matrixRows(source);
    if (!target || target.classes.length * source.cols > source.data.length) return streamedStats(rows, weights);
    const labelled = { cols: source.cols, classes: target.classes.length, y: target.y.data, weights };
    const expected = expectation(source, numbers);
    let stats!: Stats;
    const tallies = tally(labelled, expected.mode, expected, (add) => {
      const read = (start: number, end: number, tile: Float64Array): void => {
        rows.read(start, end, tile);
        add(start, end, tile);
      };
      stats = streamedStats({ ...rows, read }, weights);
    });
    early.set(stats, { ...numbers, ...labelled, tallies });
    return stats;
  };

/** Of the dense features. `levels` has, for each category, its weight per level and class. */
export function tallyColumns(
  { features, y, outputs: classes, weights }: TrainingData,
  columns: Columns,
  numbers: Numbers,
  progress: (fraction: number) => void,
): Tallies & { levels: Map<number, Float64Array> } {
  const { rows, cols, source, verbatim, encoding } = features;
  const { distributions, center, factor, stats } = columns;
  const levels = new Map<number, Float64Array>();
  const known = early.get(stats);
  const isKnown =
    known?.y === y && known.weights === weights && known.kind === numbers.kind && known.threshold === numbers.threshold;
  if (verbatim && isKnown && areAsWanted(columns, numbers, known.tallies.origin)) return { ...known.tallies, levels };
  const expected = verbatim && !isKnown && expectation(source, numbers);
  const isPlain = expected && areAsWanted(columns, numbers, expected.origin);

  for (const j of indicesWhere(cols, (j) => distributions[j] === CATEGORICAL))
    levels.set(j, new Float64Array(levelsOf(encoding, j) * classes));
  const scalings = isPlain
    ? expected
    : { origin: center, scale: factor, binary: distributions.map((own) => +(own === BERNOULLI)) };
  const tallies = tally({ cols, classes, y, weights }, isPlain ? expected.mode : MIXED, scalings, (add, arena) => {
    const tileRows = Math.min(rows, Math.max(16, Math.ceil(TILE_VALUES / cols)));
    const tile = arena.array(Float64Array, tileRows * cols);
    for (let start = 0; start < rows; start += tileRows) {
      const end = Math.min(rows, start + tileRows);
      readRows(features, start, end, tile);
      add(start, end, tile);
      for (const [j, counts] of levels) {
        for (let row = start, at = j; row < end; row++, at += cols)
          if (!Number.isNaN(tile[at])) counts[tile[at] * classes + y[row]] += weights ? weights[row] : 1;
      }
      progress(end / rows);
    }
  });
  return { ...tallies, levels };
}

/** Each term's weighted sum per class, in the layout of the table. */
export function tallyTerms({ features: { sparse }, y, outputs: classes, weights }: TrainingData): Float64Array {
  if (!sparse) return new Float64Array(0);
  const { rows, cols, starts, columns, values } = sparse;
  const sums = new Float64Array(cols * classes);
  for (let row = 0; row < rows; row++) {
    const weight = weights?.[row] ?? 1;
    for (let at = starts[row]; at < starts[row + 1]; at++) sums[columns[at] * classes + y[row]] += weight * values[at];
  }
  return sums;
}
