// Carries out the best cut. Gaps and levels that the node has not seen go with the heavier child.
import {
  bestFeature,
  bestKeys,
  gapSide,
  LEFT,
  leftSlot,
  leftWeight,
  limit,
  NO_GAPS,
  RIGHT,
  rightSlot,
} from "./best.as";
import { between } from "./between.as";
import { append, WORDS } from "./draft.as";
import { slots } from "./gather.as";
import { partition, size, weight } from "./node.as";
import { partsOnlyGaps } from "./search.as";
import { levels, nodes, randomCuts, sets, sides, values } from "./settings.as";
import { FEATURE_SHIFT, ON_CATEGORY } from "./tests.as";
import { edgeOf, gatherValues, isCoarse, keyBySide, leftHigh, rightLow } from "./values.as";

/** Writes the node's test and value, and returns how many rows went left. */
export function applyBest(node: usize): usize {
  const heavier = i32(2 * leftWeight < weight);
  const levelCount = u32(load<u8>(levels + bestFeature));
  const gapsRight = (gapSide === NO_GAPS ? heavier : gapSide) === RIGHT;
  store<u32>(nodes + (node << 3), (bestFeature << FEATURE_SHIFT) | (levelCount > 0 ? ON_CATEGORY : 0) | u32(gapsRight));
  const value = values + (node << 3);
  if (levelCount > 0) {
    store<f64>(value, f64(writeSet(levelCount, heavier)));
    for (let key = bestKeys; key < bestKeys + size; key++) store<u8>(key, load<u8>(sides + load<u8>(key)));
    return partition(bestKeys, 0, LEFT);
  }
  if (bestKeys === 0) {
    gatherValues(bestFeature);
    const next = keyBySide(limit);
    store<f64>(value, randomCuts ? limit : between(limit, next, 0.5));
    return partition(slots, 0, LEFT);
  }
  store<f64>(value, thresholdOfSlots());
  const turn = u32(gapSide === LEFT);
  return partition(bestKeys, turn, leftSlot + turn);
}

function thresholdOfSlots(): f64 {
  if (randomCuts) return limit;
  if (partsOnlyGaps()) return Infinity;
  if (isCoarse(bestFeature)) return between(leftHigh, rightLow, 0.5);
  return between(edgeOf(bestFeature, leftSlot), edgeOf(bestFeature, rightSlot), 0.5);
}

function writeSet(levelCount: u32, heavier: i32): usize {
  const start = append(WORDS, (levelCount + 31) >> 5);
  let word = 0;
  for (let code: u32 = 0; code < levelCount; code++) {
    const side = i32(load<i8>(sides + code));
    word = (code & 31 ? word : 0) | ((side < 0 ? heavier : side) << code);
    store<i32>(sets + ((start + (code >> 5)) << 2), word);
  }
  return start;
}
