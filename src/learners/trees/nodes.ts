import { sharedArray } from "../../core/arrays.ts";

// A split's test is `feature << FEATURE_SHIFT`, plus these flags. The numbers are stored in model files.
export const GAP_GOES_RIGHT = 1;
export const ON_CATEGORY = 2;
export const FEATURE_SHIFT = 2;
/** A leaf's test is minus the number of outputs that it adds to. */
export const SINGLE_LEAF = -1;

/**
 * Trees as flat arrays; docs/trees.md describes the format. A node is a test, a link and a value:
 *
 * | Node               | test | link                        | value                                |
 * |--------------------|------|-----------------------------|--------------------------------------|
 * | split on a number  | ≥ 0  | distance to the left child  | the largest value that goes left     |
 * | split on a category| ≥ 0  | distance to the left child  | where its bits begin in `sets`       |
 * | leaf, one output   | −1   | the output                  | what it adds                         |
 * | leaf, k outputs    | −k   | its first entry             | 0                                    |
 *
 * The right child follows the left.
 */
export type Trees = {
  /** Each tree's first node. Its nodes run up to the next root. */
  readonly roots: Int32Array;
  /** Each node's test and link, side by side because a descent needs both. */
  readonly nodes: Int32Array;
  readonly values: Float64Array;
  /** The weight of the training rows that reached each node, in units of the part's `weightUnit`. */
  readonly weights: Float32Array;
  /** A bit per code of a category, set for those that go right. */
  readonly sets: Int32Array;
  readonly entryOutputs: Uint16Array;
  readonly entryValues: Float64Array;
};

export const setWords = (levels: number): number => (levels + 31) >> 5;

/** 1 if a value takes the right branch of a split, else 0. */
export function goesRight({ nodes, values, sets }: Trees, node: number, value: number): number {
  const test = nodes[2 * node];
  if (Number.isNaN(value)) return test & GAP_GOES_RIGHT;
  return test & ON_CATEGORY ? (sets[values[node] + (value >> 5)] >> value) & 1 : +(value > values[node]);
}

/** Visits what a leaf adds to each of its outputs. */
export function eachOutput(trees: Trees, leaf: number, visit: (output: number, value: number) => void): void {
  const test = trees.nodes[2 * leaf];
  const link = trees.nodes[2 * leaf + 1];
  if (test === SINGLE_LEAF) visit(link, trees.values[leaf]);
  else for (let entry = link; entry < link - test; entry++) visit(trees.entryOutputs[entry], trees.entryValues[entry]);
}

/** Each node's share of its parent's training weight; 1 at a root. */
export function branchShares({ nodes, weights }: Trees): Float64Array {
  const shares = new Float64Array(weights.length).fill(1);
  for (let node = 0; node < shares.length; node++) {
    if (nodes[2 * node] < 0) continue;
    const left = node + nodes[2 * node + 1];
    const total = weights[left] + weights[left + 1];
    // Weights far below the largest may have been stored as 0.
    for (let child = left; child < left + 2; child++) shares[child] = total > 0 ? weights[child] / total : 0.5;
  }
  return shares;
}

/** Puts trees one after another, in shared memory. */
export function joinTrees(list: readonly Trees[]): Trees {
  const lengths = { roots: 0, values: 0, sets: 0, entryValues: 0 };
  for (const { roots, values, sets, entryValues } of list) {
    lengths.roots += roots.length;
    lengths.values += values.length;
    lengths.sets += sets.length;
    lengths.entryValues += entryValues.length;
  }
  const all: Trees = {
    roots: sharedArray(Int32Array, lengths.roots),
    nodes: sharedArray(Int32Array, 2 * lengths.values),
    values: sharedArray(Float64Array, lengths.values),
    weights: sharedArray(Float32Array, lengths.values),
    sets: sharedArray(Int32Array, lengths.sets),
    entryOutputs: sharedArray(Uint16Array, lengths.entryValues),
    entryValues: sharedArray(Float64Array, lengths.entryValues),
  };
  const next = { root: 0, node: 0, word: 0, entry: 0 };
  for (const trees of list) {
    for (const root of trees.roots) all.roots[next.root++] = root + next.node;
    all.nodes.set(trees.nodes, 2 * next.node);
    all.values.set(trees.values, next.node);
    all.weights.set(trees.weights, next.node);
    all.sets.set(trees.sets, next.word);
    all.entryOutputs.set(trees.entryOutputs, next.entry);
    all.entryValues.set(trees.entryValues, next.entry);
    const end = next.node + trees.values.length;
    if (trees.sets.length + trees.entryValues.length > 0) shiftReferences(all, next.node, end, next.word, next.entry);
    next.node = end;
    next.word += trees.sets.length;
    next.entry += trees.entryValues.length;
  }
  return all;
}

function shiftReferences({ nodes, values }: Trees, start: number, end: number, words: number, entries: number): void {
  for (let node = start; node < end; node++) {
    const test = nodes[2 * node];
    if (test < SINGLE_LEAF) nodes[2 * node + 1] += entries;
    else if (test >= 0 && test & ON_CATEGORY) values[node] += words;
  }
}
