// The work on a tree that threads can share. Sums are whole numbers, so the division changes no bit.
import { addBins, clear, subtractBins } from "./histogram.as";
import { BAND, FEATURE_BYTES } from "./layout.as";
import {
  ACTION,
  ADD_LEAVES,
  BUILT,
  BUILT_PARTS,
  BUILT_SLOT,
  histogramIn,
  limitCuts,
  ordered,
  PARTS,
  PLANT,
  SEARCH,
  SIBLING,
  SIBLING_SLOT,
  SPLIT,
  sumsOf,
} from "./order.as";
import { bestGain } from "./scan.as";
import { cols, gains, isCategory, shardCount, sizes } from "./settings.as";
import {
  addLeaves,
  addShard,
  DRAWN,
  HISTOGRAM,
  PASSENGERS,
  plant,
  SCRATCH,
  SPARE,
  shardAt,
  splitList,
} from "./shard.as";

/** Where a part adds its rows. The first part's go straight to the node's histogram. */
export function histogramOfPart(part: usize): usize {
  return part === 0 ? histogramIn(ordered(BUILT_SLOT)) : load<usize>(shardAt(part), HISTOGRAM);
}

export function step(part: usize): void {
  const action = ordered(ACTION);
  if (action === SEARCH) {
    search(part);
    return;
  }
  const builds = action !== ADD_LEAVES && ordered(BUILT_PARTS) > 0;
  if (builds) clear(histogramOfPart(part), sizes, cols);
  for (let index = part; index < shardCount; index += ordered(PARTS)) {
    const shard = shardAt(index);
    if (action === PLANT) plant(shard);
    for (let list = shard + DRAWN; list <= shard + PASSENGERS; list += PASSENGERS - DRAWN) {
      if (action === SPLIT) splitList(list, load<usize>(shard, SPARE));
      else if (action === ADD_LEAVES) addLeaves(list);
    }
    for (let col: usize = 0; builds && col < cols; col += BAND)
      addShard(shard, histogramOfPart(part), col, min(cols, col + BAND), load<usize>(shard, SCRATCH));
  }
}

/** The first feature that a part searches. */
function boundary(part: usize): usize {
  return min(cols, ((cols * part) / ordered(PARTS) + 3) & ~3);
}

function search(part: usize): void {
  const scratch = load<usize>(shardAt(part), SCRATCH);
  const built = histogramOfPart(0);
  const parts = usize(ordered(BUILT_PARTS));
  limitCuts();
  for (let first = boundary(part), last = boundary(part + 1), end = first; first < last; first = end) {
    end = min(last, first - (first % BAND) + BAND);
    const offset = first * FEATURE_BYTES;
    if (parts === 0) {
      clear(built + offset, sizes + (first << 2), end - first);
      for (let index: usize = 0; index < shardCount; index++) addShard(shardAt(index), built, first, end, scratch);
    }
    for (let other: usize = 1; other < parts; other++)
      addBins(built + offset, histogramOfPart(other) + offset, sizes + (first << 2), end - first);
    rate(built, first, end, scratch);
  }
}

/** Takes the built histogram from its parent's, and scans both while a feature's bins are in cache. */
function rate(built: usize, first: usize, end: usize, scratch: usize): void {
  const builtSums = sumsOf(ordered(BUILT));
  const siblingSums = sumsOf(ordered(SIBLING));
  const sibling = ordered(SIBLING_SLOT) < 0 ? 0 : histogramIn(ordered(SIBLING_SLOT));
  for (let col = first; col < end; col++) {
    const offset = col * FEATURE_BYTES;
    const size = load<u32>(sizes + (col << 2));
    const byLevels = load<bool>(isCategory + col);
    const own = gains + (col << 2);
    const other = own + (cols << 2);
    if (load<f32>(own) > 0) store<f32>(own, bestGain(built + offset, size, byLevels, builtSums, scratch));
    if (sibling === 0) continue;
    subtractBins(sibling + offset, built + offset, size);
    if (load<f32>(other) > 0) store<f32>(other, bestGain(sibling + offset, size, byLevels, siblingSums, scratch));
  }
}
