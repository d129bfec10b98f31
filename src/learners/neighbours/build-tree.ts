import { withArena } from "../../compute/kernels/arena.ts";
import { type Kernel, loadKernels } from "../../compute/kernels/load.ts";
import { type Features, readRows } from "../../prepare/features.ts";
import wasm from "./build-tree.as.ts?wasm";
import { firstLeaf, type Tree } from "./tree.ts";

const BLOCK_VALUES = 4096;

export const treeBytes = ({ rows, cols }: Features): number => 8 * rows * (cols + 3);

/** A value or a row of them for each point. */
export type PerPoint = Readonly<Record<string, Float64Array | Int32Array>>;

/** Splits each node at the median of its most spread column. The rows, as `values`, and `others` come in the tree's order. */
export function buildTree(features: Features, others: PerPoint): Tree & PerPoint {
  const { rows, cols } = features;
  return withArena(treeBytes(features), (arena) => {
    const data = arena.array(Float64Array, rows * cols, rows * cols);
    const columns = arena.array(Int32Array, firstLeaf(rows));
    const splits = arena.array(Float64Array, 2 * columns.length);
    const order = arena.array(Int32Array, rows, rows).byteOffset;
    const { top } = arena;
    const entries = arena.array(Float64Array, 2 * rows, 2 * rows).byteOffset;
    readRows(features, 0, rows, data);
    const { build, takeRows } = loadKernels<Record<"build" | "takeRows", Kernel>>(wasm, arena.memory);
    build(data.byteOffset, rows, cols, entries, columns.length, columns.byteOffset, splits.byteOffset, order);

    /** Of an array in the arena. It frees what has been allocated since `top`. */
    function ordered(array: PerPoint[string]): PerPoint[string] {
      const type = array instanceof Int32Array ? Int32Array : Float64Array;
      const width = array.length / rows;
      const result = new type(array.length);
      const blockRows = Math.min(rows, Math.ceil(BLOCK_VALUES / width));
      const block = arena.array<PerPoint[string]>(type, blockRows * width + 3, blockRows * width);
      for (let first = 0; first < rows; first += blockRows) {
        const count = Math.min(blockRows, rows - first);
        takeRows(block.byteOffset, array.byteOffset, array.byteLength / rows, order + 4 * first, count);
        result.set(block.subarray(0, count * width), first * width);
      }
      arena.top = top;
      return result;
    }
    arena.top = top;
    const arrays: Record<string, PerPoint[string]> = { values: ordered(data) };
    for (const name in others) arrays[name] = ordered(arena.copy(others[name]));
    return { ...arrays, splitColumns: columns.slice(), splitValues: splits.slice() };
  });
}
