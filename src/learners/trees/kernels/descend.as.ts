// Takes many rows down trees, all a level at a time. No branch depends on the way, so cache misses overlap.
import { FEATURE_SHIFT, GAP_GOES_RIGHT, levelGoesRight, ON_CATEGORY, SINGLE_LEAF } from "./tests.as";

/** As in batch.ts. A lane is one row in one tree: the offset of its node, the address of its row, and where its leaf is noted. */
const LANES: usize = 256;
const LANE_BYTES: usize = 16;
/** Lanes that have arrived are dropped only now and then, since that costs as much as a step. */
const STEPS_PER_SORTING = 4;

function step(nodes: usize, values: usize, nodeBytes: usize, sets: usize, lanes: usize, end: usize): void {
  for (; lanes < end; lanes += LANE_BYTES) {
    const node = load<usize>(lanes);
    const atSplit = ~(load<i32>(nodes + node) >> 31);
    const test = load<i32>(nodes + node) & atSplit;
    const value = load<f64>(load<usize>(lanes, 4) + ((test >> FEATURE_SHIFT) << 3));
    const threshold = load<f64>(values + node);
    let right = i32(threshold < value);
    if (test & ON_CATEGORY) right = levelGoesRight(test, sets + (i32(threshold) << 2), value);
    else if (Number.isNaN(value)) right = test & GAP_GOES_RIGHT;
    store<usize>(lanes, node + ((load<i32>(nodes + node, 4) + right) & atSplit) * nodeBytes);
  }
}

/** WebAssembly has no prefetch. A loop this short keeps several times as many cache misses in flight as a step does. */
function touch(nodes: usize, lanes: usize, end: usize): void {
  let any = 0;
  for (let lane = lanes; lane < end; lane += LANE_BYTES) any |= load<i32>(nodes + load<usize>(lane));
  store<i32>(lanes, any, 12);
}

function addLeaf(nodes: usize, values: usize, entryOutputs: usize, entryValues: usize, leaf: usize, sums: usize): void {
  const test = load<i32>(nodes + leaf);
  const link = load<i32>(nodes + leaf, 4);
  if (test === SINGLE_LEAF) store<f64>(sums + (link << 3), load<f64>(sums + (link << 3)) + load<f64>(values + leaf));
  else {
    for (let entry = link; entry < link - test; entry++) {
      const at = sums + (usize(load<u16>(entryOutputs + (entry << 1))) << 3);
      store<f64>(at, load<f64>(at) + load<f64>(entryValues + (entry << 3)));
    }
  }
}

/**
 * Adds the leaves that the rows reach to their sums, in the trees' order. Both are row-major. Entries of `nodes` and of
 * `values` are `nodeBytes` apart, and `lanes` has room for `LANES` and then a u32 for each row in each tree.
 */
export function descend(
  roots: usize,
  trees: usize,
  nodes: usize,
  values: usize,
  nodeBytes: usize,
  sets: usize,
  entryOutputs: usize,
  entryValues: usize,
  x: usize,
  cols: usize,
  sums: usize,
  outputs: usize,
  lanes: usize,
  rows: usize,
): void {
  const leaves = lanes + LANES * LANE_BYTES;
  const lastLeaf = leaves + ((trees * rows) << 2);
  for (let row: usize = 0, leaf = leaves, end = lanes; leaf < lastLeaf || end > lanes; ) {
    for (; end < leaves && leaf < lastLeaf; end += LANE_BYTES, leaf += 4) {
      v128.store(end, i32x4(load<usize>(roots) * nodeBytes, x + ((row * cols) << 3), leaf, 0));
      if (++row < rows) continue;
      row = 0;
      roots += 4;
    }
    for (let i = 0; i < STEPS_PER_SORTING; i++) {
      step(nodes, values, nodeBytes, sets, lanes, end);
      if (trees > 1) touch(nodes, lanes, end);
    }
    let kept = lanes;
    for (let lane = lanes; lane < end; lane += LANE_BYTES) {
      const node = load<usize>(lane);
      const atSplit = ~(load<i32>(nodes + node) >> 31);
      store<usize>(load<usize>(lane, 8), node);
      v128.store(kept, v128.load(lane));
      kept += atSplit & LANE_BYTES;
    }
    end = kept;
  }
  for (let leaf = leaves; leaf < lastLeaf; ) {
    for (let row: usize = 0; row < rows; row++, leaf += 4)
      addLeaf(nodes, values, entryOutputs, entryValues, load<usize>(leaf), sums + ((row * outputs) << 3));
  }
}
