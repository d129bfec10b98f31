import type { Matrix } from "../../core/matrix.ts";
import { FEATURE_SHIFT, GAP_GOES_RIGHT, ON_CATEGORY, SINGLE_LEAF, type Trees } from "./nodes.ts";

/** Descents in flight. Their state stays in the first-level cache. */
const LANES = 1024;
/** Lanes that have arrived are dropped only now and then, since that costs as much as a step. */
const STEPS_PER_SWEEP = 4;
/** Trees with more nodes than this, all together, wait for memory at most steps. */
const MOST_CACHED_NODES = 1 << 17;

// Scratch space. No call outlives its turn, so all models of a thread share it.
const leaves = /* @__PURE__ */ new Int32Array(LANES);
// The lanes that are still moving: which they are, their nodes, and where their rows begin.
const lanes = /* @__PURE__ */ new Int32Array(LANES);
const laneNodes = /* @__PURE__ */ new Int32Array(LANES);
const laneOffsets = /* @__PURE__ */ new Int32Array(LANES);
/** Keeps the engine from dropping reads whose values nothing needs. */
const touched = /* @__PURE__ */ new Float64Array(1);

/**
 * Adds the leaves that the listed rows of `x` reach, in trees `first` up to `end`, to those rows of `out`. A lane is
 * one row in one tree: many rows share a tree, and a few rows take many trees at once. Either way a row's sum is taken
 * in the trees' order, so its bits do not depend on the other rows.
 */
export function addLeaves(trees: Trees, first: number, end: number, x: Matrix, rows: Int32Array, out: Matrix): void {
  const treesAtOnce = Math.max(1, Math.floor(LANES / rows.length));
  const isCold = treesAtOnce > 1 && trees.values.length > MOST_CACHED_NODES;
  for (let tree = first; tree < end; tree += treesAtOnce) {
    const lastTree = Math.min(tree + treesAtOnce, end);
    for (let from = 0; from < rows.length; from += LANES) {
      const to = Math.min(from + LANES, rows.length);
      descend(trees, x.data, startLanes(trees, tree, lastTree, rows, from, to, x.cols), isCold);
      collect(trees, lastTree - tree, rows, from, to, out);
    }
  }
}

function startLanes(trees: Trees, tree: number, end: number, rows: Int32Array, from: number, to: number, cols: number) {
  let lane = 0;
  for (; tree < end; tree++) {
    const root = trees.roots[tree];
    for (let i = from; i < to; i++, lane++) {
      lanes[lane] = lane;
      laneNodes[lane] = root;
      laneOffsets[lane] = rows[i] * cols;
    }
  }
  return lane;
}

function descend(trees: Trees, data: Float64Array, count: number, isCold: boolean): void {
  const { nodes } = trees;
  while (count > 0) {
    for (let i = 0; i < STEPS_PER_SWEEP; i++) {
      step(trees, data, count);
      if (isCold) touch(trees, count);
    }
    let kept = 0;
    for (let i = 0; i < count; i++) {
      const lane = lanes[i];
      const node = laneNodes[i];
      const offset = laneOffsets[i];
      const isSplit = ~nodes[node << 1] >>> 31;
      leaves[lane] = node;
      lanes[kept] = lane;
      laneNodes[kept] = node;
      laneOffsets[kept] = offset;
      kept = (kept + isSplit) | 0;
    }
    count = kept;
  }
}

/** Moves every lane down a level, or not at all at a leaf. No branch depends on the way, so cache misses overlap. */
function step({ nodes, values, sets }: Trees, data: Float64Array, count: number): void {
  for (let i = 0; i < count; i++) {
    const node = laneNodes[i];
    const atSplit = ~(nodes[node << 1] >> 31);
    const test = nodes[node << 1] & atSplit;
    const value = data[(laneOffsets[i] + (test >> FEATURE_SHIFT)) | 0];
    let right = +(value > values[node]);
    if (Number.isNaN(value)) right = test & GAP_GOES_RIGHT;
    else if (test & ON_CATEGORY) right = (sets[(values[node] | 0) + (value >> 5)] >> value) & 1;
    laneNodes[i] = node + ((nodes[(node << 1) | 1] + right) & atSplit);
  }
}

/** Fetches each lane's node. A loop this short keeps more cache misses in flight than a step does. */
function touch({ nodes, values }: Trees, count: number): void {
  let tests = 0;
  let sum = 0;
  for (let i = 0; i < count; i++) {
    const node = laneNodes[i];
    tests |= nodes[node << 1];
    sum += values[node];
  }
  touched[0] = tests + sum;
}

function collect(trees: Trees, treeCount: number, rows: Int32Array, from: number, to: number, out: Matrix): void {
  const { nodes, values, entryOutputs, entryValues } = trees;
  const { data, cols } = out;
  for (let tree = 0, lane = 0; tree < treeCount; tree++) {
    for (let i = from; i < to; i++, lane++) {
      const leaf = leaves[lane];
      const test = nodes[2 * leaf];
      const link = nodes[2 * leaf + 1];
      const offset = rows[i] * cols;
      if (test === SINGLE_LEAF) data[offset + link] += values[leaf];
      else
        for (let entry = link; entry < link - test; entry++) data[offset + entryOutputs[entry]] += entryValues[entry];
    }
  }
}
