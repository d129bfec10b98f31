// Grows one tree at a time, the best split first, building only the smaller child's histogram (Ke et al. 2017).
import { addCandidate, clearCandidates, DEPTH, freeSlot, LEAF, SLOT, takeBest, takeSlot } from "./candidates.as";
import { bestFeature, drawFeatures, startDraws } from "./choice.as";
import { sumBins } from "./histogram.as";
import { BAND, FEATURE_BYTES, SMALLEST_SHARED_STEP } from "./layout.as";
import * as order from "./order.as";
import { command, histogramIn, indexOf, leftAt, ordered, sumsOf } from "./order.as";
import { describe } from "./scan.as";
import {
  cols,
  cuts,
  features,
  gains,
  isCategory,
  maxDepth,
  minLeafRows,
  nodes,
  rows,
  shardCount,
  share,
  sizes,
  stride,
} from "./settings.as";
import { SCRATCH, shardAt } from "./shard.as";
import { histogramOfPart, step } from "./steps.as";

// Exported so that they stay functions of their own, which engines can optimise in the middle of a tree.
export { addRows } from "./histogram.as";
export { partition } from "./lists.as";
export { step };

/** A gain below this share of the node's own G²/H is rounding. */
const NOISE = 1e-11;

/** The number of nodes. */
let size: i32 = 0;
/** Of all features. */
let bins: f64 = 0;

/** Needs the gradients and the scales. Returns the number of nodes. */
export function grow(output: i32): i32 {
  command(order.OUTPUT, output);
  bins = 0;
  for (let col: usize = 0; col < cols; col++) bins += load<i32>(sizes + (col << 2));
  startDraws(output);
  clearCandidates();
  size = 1;
  store<i32>(leftAt(0), 0);
  build(order.PLANT, 0, takeSlot(), i32(rows), i32(rows));
  // The search needs the root's sums before it has joined the parts.
  let total = i32x4.splat(0);
  for (let part = 0; part < ordered(order.BUILT_PARTS); part++)
    total = i32x4.add(total, sumBins(histogramOfPart(part), load<u32>(sizes)));
  v128.store(sumsOf(0), total);
  search(0, 0, -1);
  for (let best = takeBest(); best !== 0 && hasRoom(); best = takeBest()) split(best);
  return size;
}

/** Needs the leaves' values. */
export function addLeaves(): void {
  command(order.NODE, size);
  run(order.ADD_LEAVES, 2 * f64(stride));
}

function hasRoom(): bool {
  return size < i32(nodes) - 1;
}

function rowsOf(node: i32): i32 {
  return load<i32>(sumsOf(node), 8);
}

function canSplit(node: i32, depth: i32): bool {
  return depth < maxDepth && rowsOf(node) >= 2 * minLeafRows;
}

/** Runs an action, on all threads if it is `work` enough. Returns the number of its parts. */
function run(action: i32, work: f64): i32 {
  const parts = work < SMALLEST_SHARED_STEP ? 1 : i32(shardCount);
  command(order.ACTION, action);
  command(order.PARTS, parts);
  if (parts === 1) step(0);
  else share(parts);
  return parts;
}

function split(candidate: usize): void {
  const node = load<i32>(candidate, LEAF);
  const depth = load<i32>(candidate, DEPTH) + 1;
  let slot = load<i32>(candidate, SLOT);
  const left = size;
  size += 2;
  store<i32>(leftAt(node), left);
  store<u64>(leftAt(left), 0);
  v128.store(sumsOf(left), v128.load(candidate));
  v128.store(sumsOf(left + 1), i32x4.sub(v128.load(sumsOf(node)), v128.load(candidate)));
  const smaller = left + i32(rowsOf(left) > rowsOf(left + 1));
  const larger = 2 * left + 1 - smaller;
  const goesOn = hasRoom() && canSplit(larger, depth);
  if (goesOn && slot < 0) {
    slot = takeSlot();
    build(order.BUILD, node, slot, rowsOf(node), 0);
    drawFeatures(gains, false);
    command(order.SIBLING_SLOT, -1);
    run(order.SEARCH, 0);
  }
  command(order.NODE, node);
  command(order.FEATURE, load<i32>(features + (indexOf(node) << 2)));
  build(order.SPLIT, smaller, goesOn ? takeSlot() : -1, goesOn ? rowsOf(smaller) : 0, rowsOf(node));
  if (goesOn) search(depth, larger, slot);
  else if (slot >= 0) freeSlot(slot);
}

function build(action: i32, node: i32, slot: i32, added: i32, moved: i32): void {
  command(order.BUILT, node);
  command(order.BUILT_SLOT, slot);
  // With a band of features for each thread, a histogram is built, subtracted and scanned in one thread's cache.
  const leftToSearch = action === order.SPLIT && (slot < 0 || cols >= BAND * shardCount);
  command(order.BUILT_PARTS, i32(!leftToSearch));
  // Each further part is a histogram more to clear and to join.
  const parts = run(action, 2 * f64(moved) + (leftToSearch ? 0 : f64(added) * f64(cols) - 4 * bins));
  if (!leftToSearch) command(order.BUILT_PARTS, parts);
}

/** Finds the best splits of the node that was just built and, if it has a slot, of its sibling. */
function search(depth: i32, sibling: i32, siblingSlot: i32): void {
  const built = ordered(order.BUILT);
  const siblingGains = gains + (cols << 2);
  command(order.SIBLING, sibling);
  command(order.SIBLING_SLOT, siblingSlot);
  drawFeatures(gains, canSplit(built, depth));
  if (siblingSlot >= 0) drawFeatures(siblingGains, true);
  const added = ordered(order.BUILT_PARTS) === 0 ? rowsOf(built) : 0;
  run(order.SEARCH, 3 * bins + f64(added) * f64(cols));
  consider(built, depth, ordered(order.BUILT_SLOT), gains);
  if (siblingSlot >= 0) consider(sibling, depth, siblingSlot, siblingGains);
}

function consider(node: i32, depth: i32, slot: i32, ownGains: usize): void {
  const feature = bestFeature(ownGains);
  const penalty = order.penalty();
  const gradient = f64(load<i32>(sumsOf(node)));
  const square = gradient * gradient;
  const own = f64(load<i32>(sumsOf(node), 4)) + penalty;
  const gain =
    f64(load<f32>(ownGains + (feature << 2))) * (own + penalty) - (square * penalty) / (own * (own + penalty));
  if (!(gain > (NOISE * square) / own)) {
    freeSlot(slot);
    return;
  }
  order.limitCuts();
  const cut = describe(
    histogramIn(slot) + feature * FEATURE_BYTES,
    load<usize>(sizes + (feature << 2)),
    load<bool>(isCategory + feature),
    sumsOf(node),
    load<usize>(shardAt(0), SCRATCH),
    order.setOf(node),
    addCandidate(node, depth, gain, slot),
  );
  store<usize>(features + (indexOf(node) << 2), feature);
  store<usize>(cuts + (indexOf(node) << 2), cut);
}
