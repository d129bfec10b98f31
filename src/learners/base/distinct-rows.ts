import { withArena } from "../../compute/kernels/arena.ts";
import { loadKernels } from "../../compute/kernels/load.ts";
import { indicesWhere, range } from "../../core/arrays.ts";
import type { SparseRows } from "../../core/sparse.ts";
import type { TrainingData } from "./definition.ts";
import wasm from "./distinct-rows.as.ts?wasm";

export interface DistinctRows {
  /** The first copy of each, in order. */
  readonly rows: Int32Array;
  /** Per row of the data: the total weight of its copies if it is the first of them, else 0. */
  readonly weights: Float64Array;
}

type Kernels = Record<"hashRows" | "findFirsts", (...sizesAndAddresses: number[]) => number>;

const TILE_VALUES = 8192;

/** For each of the first `rows`, the first row that agrees with it in every input and the target. Nothing if all differ. */
export function originals(data: TrainingData, rows = data.features.rows): Int32Array | undefined {
  const { source, sparse } = data.features;
  const { cols } = source;
  const places = 2 ** (33 - Math.clz32(rows));
  return withArena(13 * rows + 4 * places, (arena) => {
    const { hashRows, findFirsts } = loadKernels<Kernels>(wasm, arena.memory);
    const hashes = arena.copy(data.y.subarray(0, rows));
    const firsts = arena.array(Int32Array, rows, rows);
    const isRepeated = arena.array(Uint8Array, rows);
    const table = arena.array(Int32Array, places);
    const hasRepeats = (): boolean =>
      findFirsts(firsts.byteOffset, isRepeated.byteOffset, hashes.byteOffset, rows, table.byteOffset, places) > 0;
    // A target that no other row has settles it without a look at the inputs.
    if (!hasRepeats()) return undefined;
    if (sparse) hashTerms({ ...sparse, rows }, new Int32Array(hashes.buffer, hashes.byteOffset, 2 * rows));
    const height = Math.min(rows, Math.ceil(TILE_VALUES / cols));
    const tile = arena.array(Float64Array, height * cols, height * cols);
    for (let first = isRepeated.indexOf(1); first >= 0; first = isRepeated.indexOf(1, first + height)) {
      const count = Math.min(height, rows - first);
      tile.set(source.data.subarray(first * cols, (first + count) * cols));
      hashRows(hashes.byteOffset + 8 * first, isRepeated.byteOffset + first, tile.byteOffset, count, cols);
    }
    table.fill(0);
    if (!hasRepeats()) return undefined;
    for (let row = 0; row < rows; row++)
      if (firsts[row] !== row && !areCopies(data, firsts[row], row)) firsts[row] = row;
    return firsts.slice();
  });
}

/**
 * Merges copies. A machine's optimum stays the same, the problem shrinks, and no held-out row has a copy among those
 * that judge it.
 */
export function distinctRows(data: TrainingData): DistinctRows {
  const { rows } = data.features;
  const weights = data.weights?.slice() ?? new Float64Array(rows).fill(1);
  const firsts = originals(data);
  if (!firsts) return { rows: range(rows), weights };
  for (let row = 0; row < rows; row++) {
    if (firsts[row] === row) continue;
    weights[firsts[row]] += weights[row];
    weights[row] = 0;
  }
  return { rows: indicesWhere(rows, (row) => weights[row] > 0), weights };
}

function hashTerms({ rows, starts, columns }: SparseRows, hashWords: Int32Array): void {
  for (let row = 0; row < rows; row++) {
    for (let at = starts[row]; at < starts[row + 1]; at++)
      hashWords[2 * row] = Math.imul(hashWords[2 * row] + columns[at] + 1, 0x9e3779b1);
  }
}

function areCopies({ features: { source, sparse }, y }: TrainingData, a: number, b: number): boolean {
  const { data, cols } = source;
  if (y[a] !== y[b] || !agree(data, a * cols, b * cols, cols)) return false;
  if (!sparse) return true;
  const { starts, columns, values } = sparse;
  const length = starts[a + 1] - starts[a];
  return (
    length === starts[b + 1] - starts[b] &&
    agree(columns, starts[a], starts[b], length) &&
    agree(values, starts[a], starts[b], length)
  );
}

function agree(values: Float64Array | Int32Array, a: number, b: number, length: number): boolean {
  for (let j = 0; j < length; j++) if (!Object.is(values[a + j], values[b + j])) return false;
  return true;
}
