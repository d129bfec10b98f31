import type { Arena } from "../../compute/kernels/arena.ts";
import { layoutKernels } from "../../compute/kernels/layout.ts";
import { type Kernel, loadKernels, roundUp } from "../../compute/kernels/load.ts";
import { arrayOf, check, type Part } from "../../core/part.ts";
import { type Finder, GROUP, type Poll, pollBytes, pollKernels, type Staged } from "./finder.ts";
import type { Points } from "./points.ts";
import wasm from "./tree.as.ts?wasm";

/**
 * A k-d tree over points that are stored in its order. The root is node 1, node i has the children 2i and 2i + 1, and
 * each takes half of its groups of points, so the shape follows from their number. All leaves are equally deep.
 */
export type Tree = {
  readonly splitColumns: Int32Array;
  /** Per node, the greatest value on the left and the least on the right. */
  readonly splitValues: Float64Array;
};

/** A tree in a kernel's memory, with its arrays as addresses. Each group of `values` is column-major. */
export type StagedTree = Staged<Tree & Pick<Points, "values">> & Readonly<Record<"firstLeaf" | "boxes", number>>;

const DEEPEST = 32;
const LEAF_POINTS = 4 * GROUP;

/** The number of the first leaf: nodes below it have a split. */
export function firstLeaf(points: number): number {
  let leaves = 1;
  while (leaves * LEAF_POINTS < points) leaves *= 2;
  return leaves;
}

export function readTree(part: Part, { count, cols }: Points): Tree {
  const splitColumns = arrayOf(part, "splitColumns", Int32Array, { below: cols });
  const leaves = splitColumns.length;
  check(part, leaves > 0 && leaves <= count && (leaves & (leaves - 1)) === 0, "splitColumns");
  return {
    splitColumns,
    splitValues: arrayOf(part, "splitValues", Float64Array, { length: 2 * leaves }),
  };
}

export function stageTree(arena: Arena, tree: Tree, { values, count, cols }: Points): StagedTree {
  const grouped = arena.array(Float64Array, (roundUp(count, GROUP) + GROUP) * cols);
  const { transpose } = layoutKernels(arena.memory);
  const address = grouped.byteOffset;
  // The rows start a group late, so that each group moves to a place that has been read.
  grouped.set(values, GROUP * cols);
  const leaves = tree.splitColumns.length;
  const boxes = arena.array(Float64Array, 4 * leaves * roundUp(cols, 2)).byteOffset;
  const rows = address + 8 * GROUP * cols;
  const { fillBoxes } = loadKernels<{ fillBoxes: Kernel }>(wasm, arena.memory);
  fillBoxes(boxes, leaves, rows, count, cols, 1, 0, Math.ceil(count / GROUP));
  for (let to = address, end = address + 8 * count * cols; to < end; to += 8 * GROUP * cols)
    transpose(8, to, 8 * GROUP, to + 8 * GROUP * cols, 8 * cols, GROUP, cols);
  return {
    values: address,
    boxes,
    firstLeaf: leaves,
    splitColumns: arena.copy(tree.splitColumns).byteOffset,
    splitValues: arena.copy(tree.splitValues).byteOffset,
  };
}

/** What one thread needs for itself. */
export const treeSpaceBytes = ({ count }: Points): number => pollBytes(count) + 8 * GROUP + 24 * DEEPEST;

export function treeFinder(poll: Poll, tree: StagedTree, space: number): Finder {
  const { setTree, find } = pollKernels<Record<"setTree" | "find", Kernel>>(wasm, poll, space);
  setTree(tree.values, tree.boxes, tree.firstLeaf, tree.splitColumns, tree.splitValues, space + pollBytes(poll.count));
  return find;
}
