import { withArena } from "../../compute/kernels/arena.ts";
import { loadKernels } from "../../compute/kernels/load.ts";
import { largestTree } from "./adders.ts";
import wasm from "./batch.as.ts?wasm";
import type { Trees } from "./nodes.ts";

/** Small trees are copied several at a time. */
const TILE_NODES = 4096;

/** Whether each tree passes `isTree`. The roots must rise from 0. */
export function areSound(trees: Trees, featureLevels: Int32Array, outputs: number): boolean {
  const { roots, values, sets, entryValues } = trees;
  const room = Math.max(largestTree(trees), Math.min(TILE_NODES, values.length));
  return withArena(21 * room + featureLevels.byteLength, (arena) => {
    const { isTree } = loadKernels<{ isTree(...sizesAndAddresses: number[]): number }>(wasm, arena.memory);
    const levels = arena.copy(featureLevels).byteOffset;
    const ownNodes = arena.array(Int32Array, 2 * room, 2 * room);
    const ownValues = arena.array(Float64Array, room, room);
    const ownWeights = arena.array(Float32Array, room, room);
    const parents = arena.array(Uint8Array, room).byteOffset;
    for (let tree = 0, first = 0, copied = 0; tree < roots.length; tree++) {
      const end = roots[tree + 1] ?? values.length;
      if (end > copied) {
        first = roots[tree];
        copied = first + room;
        ownNodes.set(trees.nodes.subarray(2 * first, 2 * copied));
        ownValues.set(values.subarray(first, copied));
        ownWeights.set(trees.weights.subarray(first, copied));
      }
      const at = roots[tree] - first;
      const nodesAt = ownNodes.byteOffset + 8 * at;
      const valuesAt = ownValues.byteOffset + 8 * at;
      const weightsAt = ownWeights.byteOffset + 4 * at;
      const size = end - roots[tree];
      if (
        !isTree(
          nodesAt,
          valuesAt,
          weightsAt,
          size,
          parents,
          levels,
          featureLevels.length,
          outputs,
          sets.length,
          entryValues.length,
        )
      )
        return false;
    }
    return true;
  });
}
