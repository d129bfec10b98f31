import type { Arena } from "../../compute/kernels/arena.ts";
import { type Kernel, loadKernels } from "../../compute/kernels/load.ts";
import type { Matrix } from "../../core/matrix.ts";
import wasm from "./batch.as.ts?wasm";
import type { Trees } from "./nodes.ts";

// As in kernels/sweep.as.ts and kernels/descend.as.ts.
export const TILE_ROWS = 64;
const COLUMN = TILE_ROWS + 8;
const LANES = 256;

type Kernels = Record<"sweep" | "descend", Kernel>;

/** Copies trees into the arena of `x` and `sums`, and gives the call that adds the leaves of their first `rows`. */
export type Adder = (arena: Arena, trees: Trees, x: Matrix, sums: Matrix) => (rows: number) => void;

export function largestTree({ roots, values }: Trees): number {
  let largest = 0;
  for (let tree = 0; tree < roots.length; tree++)
    largest = Math.max(largest, (roots[tree + 1] ?? values.length) - roots[tree]);
  return largest;
}

export function sweeper(arena: Arena, trees: Trees, x: Matrix, sums: Matrix): (rows: number) => void {
  const { sweep } = loadKernels<Kernels>(wasm, arena.memory);
  const count = trees.roots.length;
  const roots = arena.array(Int32Array, count + 1).fill(trees.values.length, count);
  roots.set(trees.roots);
  const nodes = arena.copy(trees.nodes).byteOffset;
  const values = arena.copy(trees.values).byteOffset;
  const sets = arena.copy(trees.sets).byteOffset;
  const room = arena.array(Float64Array, (x.cols + sums.cols) * COLUMN + largestTree(trees)).byteOffset;
  return (rows) => {
    for (let first = 0; first < rows; first += TILE_ROWS) {
      const own = x.data.byteOffset + 8 * first * x.cols;
      const ownSums = sums.data.byteOffset + 8 * first * sums.cols;
      const length = Math.min(TILE_ROWS, rows - first);
      sweep(roots.byteOffset, count, nodes, values, sets, own, length, x.cols, ownSums, sums.cols, room);
    }
  };
}

/** One tree at a time. Copying it also brings it into cache, far faster than descents would. */
export function treeDescender(arena: Arena, trees: Trees, x: Matrix, sums: Matrix): (rows: number) => void {
  const largest = largestTree(trees);
  const nodes = arena.array(Int32Array, 2 * largest);
  const values = arena.array(Float64Array, largest);
  const descend = descender(arena, { ...trees, roots: new Int32Array(1), nodes, values }, 8, x, sums);
  return (rows) => {
    for (let tree = 0; tree < trees.roots.length; tree++) {
      const root = trees.roots[tree];
      const end = trees.roots[tree + 1] ?? trees.values.length;
      nodes.set(trees.nodes.subarray(2 * root, 2 * end));
      values.set(trees.values.subarray(root, end));
      descend(rows);
    }
  };
}

/** All trees at once. Few rows find little of them in cache, so each node's value goes beside its test and link. */
export function forestDescender(arena: Arena, trees: Trees, x: Matrix, sums: Matrix): (rows: number) => void {
  const count = trees.values.length;
  const nodes = arena.array(Int32Array, 4 * count);
  const values = new Float64Array(nodes.buffer, nodes.byteOffset + 8, 2 * count - 1);
  for (let node = 0; node < count; node++) {
    nodes[4 * node] = trees.nodes[2 * node];
    nodes[4 * node + 1] = trees.nodes[2 * node + 1];
    values[2 * node] = trees.values[node];
  }
  return descender(arena, { ...trees, nodes, values }, 16, x, sums);
}

/** The trees' `nodes` and `values` are in the arena already. */
function descender(arena: Arena, trees: Trees, nodeBytes: number, x: Matrix, sums: Matrix): (rows: number) => void {
  const [roots, ...sparse] = [trees.roots, trees.sets, trees.entryOutputs, trees.entryValues].map(
    (array) => arena.copy(array).byteOffset,
  );
  const lanes = arena.array(Int32Array, 4 * LANES + trees.roots.length * x.rows).byteOffset;
  const model = [roots, trees.roots.length, trees.nodes.byteOffset, trees.values.byteOffset, nodeBytes, ...sparse];
  const { descend } = loadKernels<Kernels>(wasm, arena.memory);
  return (rows) => descend(...model, x.data.byteOffset, x.cols, sums.data.byteOffset, sums.cols, lanes, rows);
}
