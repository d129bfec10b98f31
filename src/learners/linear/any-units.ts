import { targetScaling } from "../../compute/linalg/reduce.ts";
import { withRowSpace } from "../../compute/linalg/row-space.ts";
import { matrixRows, type RowSource } from "../../compute/linalg/row-stream.ts";
import { dot } from "../../compute/linalg/vectors.ts";
import { MOST_DIRECT_ROWS } from "../../compute/penalised/column-sampler.ts";
import { isGraded } from "../../compute/penalised/sample.ts";
import { addRow, type SparseRows } from "../../core/sparse.ts";
import type { Stats } from "../../prepare/column-stats.ts";
import type { ScaledProblem } from "./linear-data.ts";
import type { LinearScores } from "./scores.ts";

/** Up to this ratio, columns count as being in like units. */
const LIKE_UNITS = 10;
/** This bounds the length of a path of penalties. */
const LARGEST_SPAN = 1e40;

/** Readies the solvers for columns that were not standardised. */
export function inAnyUnits<Fit extends { readonly scores: LinearScores }>(
  given: ScaledProblem,
  stats: Stats,
  penalisesSquares: boolean,
  fit: (problem: ScaledProblem) => Fit,
): Fit {
  const problem = { ...given, span: unitSpan(given, stats) };
  // Many sparse rows are solved by iterating, which does not mind the columns' units.
  const iterates = problem.sparse && problem.source.rows > MOST_DIRECT_ROWS;
  return isGraded(problem) && penalisesSquares && !iterates ? withUnknownPerColumn(problem, fit) : fit(problem);
}

/**
 * A penalty on squares alone is the same in any orthonormal basis. In that of its rows, wide data has an unknown per
 * column. So small columns are never added to large ones, and rows that repeat need no penalty to tell them apart.
 */
export function withUnknownPerColumn<Fit extends { readonly scores: LinearScores }>(
  problem: ScaledProblem,
  fit: (problem: ScaledProblem) => Fit,
): Fit {
  const { sparse, scalings, intercept } = problem;
  const { rows } = problem.source;
  const cols = scalings.center.length - 1;
  const source = sparse ? joinedRows(problem.source, sparse) : problem.source;
  const dense = { ...problem, source, sparse: undefined };
  if (cols <= rows) return fit(dense);
  const target = targetScaling(scalings);
  const center = new Float64Array(rows + 1).fill(target.center, rows);
  const factor = new Float64Array(rows + 1).fill(1).fill(target.factor, rows);
  // Heavy rows must lead the basis as large columns do. The solvers will weigh them again.
  const sizes = problem.weights?.map((weight) => weight || 1);
  return withRowSpace({ source, scalings, weights: sizes, intercept }, ({ coordinates, mean, expand }) => {
    const data = coordinates.data.map((value, at) => value / Math.sqrt(sizes?.[Math.floor(at / rows)] ?? 1));
    const found = fit({ ...dense, source: matrixRows({ ...coordinates, data }), scalings: { center, factor } });
    const slopes = expand({ data: found.scores.weights, rows: 1, cols: rows }).data;
    const weights = slopes.map((slope, j) => slope * scalings.factor[j] + 0);
    const offsets = found.scores.offsets.map((offset) => offset - dot(slopes, mean));
    return { ...found, scores: { center: scalings.center.slice(0, cols), weights, offsets } };
  });
}

function joinedRows(dense: RowSource, sparse: SparseRows): RowSource {
  const cols = dense.cols + sparse.cols;
  const read: RowSource["read"] = (start, end, out) => {
    for (let row = start, at = 0; row < end; row++, at += cols) {
      dense.read(row, row + 1, out.subarray(at));
      addRow(sparse, row, 1, out.fill(0, at + dense.cols, at + cols), at + dense.cols);
    }
  };
  return { rows: dense.rows, cols, read };
}

/** Small columns do not count beside so many large ones that these suffice for any fit. */
function unitSpan({ source, sparse, scalings, intercept }: ScaledProblem, { min, max }: Stats): number {
  const { rows, cols } = source;
  const { factor } = scalings;
  // The terms of a text count as one column, with values up to 1.
  let least = sparse ? 1 : Infinity;
  let largest = sparse ? 1 : 0;
  for (let j = 0; j < cols; j++) {
    if (factor[j] === 0) continue;
    const range = max[j] - min[j];
    if (range > 0 && range < least) least = range;
    if (range > largest) largest = range;
    if (!intercept) largest = Math.max(largest, Math.abs(max[j]));
  }
  if (largest <= LIKE_UNITS * least) return 1;
  let large = 0;
  for (let j = 0; j < cols; j++) if (LIKE_UNITS * (max[j] - min[j]) >= largest) large++;
  return large < 2 * rows ? Math.min(LARGEST_SPAN, largest / least) : 1;
}
