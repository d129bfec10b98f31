// The order is what the next steps are to do. It lies in memory, where all threads that share the tree can read it.
import { FEATURE_BYTES } from "./layout.as";
import { setLimits } from "./scan.as";
import {
  cols,
  histograms,
  l2,
  lefts,
  minHessian,
  minLeafRows,
  minLevelRows,
  nodes,
  order,
  scales,
  sets,
  smoothing,
  stage,
  sums,
} from "./settings.as";

// Places in the order.
export const ACTION: usize = 0;
/** How many steps share the work: 1, or one for each shard. */
export const PARTS: usize = 4;
export const OUTPUT: usize = 8;
/** The node to split, and on which feature; for ADD_LEAVES, the number of nodes. */
export const NODE: usize = 12;
export const FEATURE: usize = 16;
/** The node whose rows are added up, the slot of its histogram (−1 for none), and in how many parts that was built (0 if SEARCH is to build it). */
export const BUILT: usize = 20;
export const BUILT_SLOT: usize = 24;
export const BUILT_PARTS: usize = 28;
/** Its sibling, and the slot in which their parent's histogram becomes the sibling's (−1 for none). */
export const SIBLING: usize = 32;
export const SIBLING_SLOT: usize = 36;

// Actions. SEARCH divides the features among the steps, and all others the rows.
export const PLANT = 0;
export const SPLIT = 1;
export const BUILD = 2;
export const SEARCH = 3;
export const ADD_LEAVES = 4;

// Places in `stage`, as in workspace.ts.
export const DRAW_KEY: usize = 8;
const CUT_KEY: usize = 12;

/** Keeps the product of two penalised hessians within float32. */
const LARGEST_PENALTY = 1e18;

export function ordered(place: usize): i32 {
  return load<i32>(order + place);
}

export function command(place: usize, value: i32): void {
  store<i32>(order + place, value);
}

/** Where a node of the tree in hand is in the arrays of all outputs' trees. */
export function indexOf(node: i32): usize {
  return load<usize>(order, OUTPUT) * nodes + node;
}

export function sumsOf(node: i32): usize {
  return sums + (inline.always(indexOf(node)) << 4);
}

export function setOf(node: i32): usize {
  return sets + (inline.always(indexOf(node)) << 5);
}

export function leftAt(node: i32): usize {
  return lefts + (inline.always(indexOf(node)) << 2);
}

export function histogramIn(slot: i32): usize {
  return histograms + slot * cols * FEATURE_BYTES;
}

function asHessian(value: f64): f64 {
  return value * load<f32>(scales, 4);
}

/** This tree's penalty, in the units of its terms. */
export function penalty(): f64 {
  return min(asHessian(l2), LARGEST_PENALTY);
}

export function limitCuts(): void {
  const least = i32(min(ceil(asHessian(minHessian)), i32.MAX_VALUE));
  const levelSmoothing = f32(min(asHessian(smoothing), LARGEST_PENALTY));
  setLimits(minLeafRows, least, f32(penalty()), levelSmoothing, minLevelRows, load<u32>(stage, CUT_KEY));
}
