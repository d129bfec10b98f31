// A cut that is uniform over the range of a feature's exact values in the node (Geurts, Ernst and Wehenkel 2006).
import { keepLimit, keepSlots, LEFT, NO_GAPS, RIGHT, setLimit } from "./best.as";
import { between } from "./between.as";
import { keysHaveGaps, putGapsFirst, tryCuts } from "./cut-keys.as";
import { randomBits } from "./feature-draw.as";
import { gatherKeys, hasGaps, highKey, lowKey, measureKeys, pick, SMALL_NODE, slots } from "./gather.as";
import { fill, used } from "./histogram.as";
import { size, width } from "./node.as";
import { entropy, minLeafRows, picked, rowValues, terms } from "./settings.as";
import { rateSums, TINY_NODE } from "./value-scan.as";
import { edgeOf, gatherValues, high, isCoarse, keyBySide, low, measureSlots, valueAt } from "./values.as";

/** Returns whether the feature varies in the node. Codes give the same cut as values, from an eighth of the memory. */
export function cutAtRandom(feature: usize): bool {
  const fewRows = inline.always(isCoarse(feature)) ? SMALL_NODE : TINY_NODE;
  return size <= fewRows || inline.always(hasGaps(feature)) ? cutOnValues(feature) : cutOnCodes(feature);
}

function drawLimit(from: f64, to: f64): f64 {
  return inline.always(between(from, to, f64(i32(inline.always(randomBits()) >> 1)) / 2147483648.0));
}

function needsHistogram(): bool {
  return width > 2 || entropy || minLeafRows > 1;
}

function cutOnValues(feature: usize): bool {
  gatherValues(feature);
  const varies = low < high;
  if (!varies && !hasGaps(feature)) return false;
  const limit = varies ? inline.always(drawLimit(low, high)) : Infinity;
  if (inline.always(needsHistogram()) || inline.always(hasGaps(feature))) {
    keyBySide(limit);
    return cutSides(feature, limit);
  }
  const limits = f64x2.splat(limit);
  let even = f64x2.splat(0);
  let odd = even;
  for (let at = rowValues, term = terms, stop = term + (size << 4); term < stop; at += 16, term += 32) {
    even = f64x2.add(even, v128.and(v128.load(term), f64x2.le(v128.load_splat<f64>(at), limits)));
    odd = f64x2.add(odd, v128.and(v128.load(term, 16), f64x2.le(v128.load_splat<f64>(at, 8), limits)));
  }
  if (inline.always(rateSums(f64x2.add(even, odd)))) keepLimit(feature, limit);
  return true;
}

/** Only the rows in the outermost bins, and those in the limit's own, need their exact values. */
function cutOnCodes(feature: usize): bool {
  gatherKeys(feature);
  const keys = slots;
  const hides = isCoarse(feature);
  if (hides) measureSlots(feature, keys, lowKey, highKey);
  if (hides && lowKey === highKey) return cutOnValues(feature);
  if (lowKey === highKey) return false;
  const limit = hides ? drawLimit(low, high) : drawLimit(edgeOf(feature, lowKey), edgeOf(feature, highKey));
  // The first bin that ends above the limit.
  let bin = lowKey;
  for (let count = highKey - lowKey + 1; count > 1; ) {
    const step = count >> 1;
    bin += step & -u32(inline.always(edgeOf(feature, bin + step - 1)) <= limit);
    count -= step;
  }
  const end = hides ? pick(keys, bin, bin) : picked;
  const firstRight = i8x16.splat(i8(bin));
  for (let at = keys, stop = keys + size; at < stop; at += 16)
    v128.store(at, v128.and(i8x16.ge_u(v128.load(at), firstRight), i8x16.splat(1)));
  for (let at = picked; at < end; at += 4)
    store<u8>(keys + load<usize>(at), inline.always(valueAt(feature, load<usize>(at))) > limit);
  if (needsHistogram()) return cutSides(feature, limit);
  if (rateSums(sumLeftKeys(keys))) {
    keepSlots(feature, keys, 0, 1, NO_GAPS);
    setLimit(limit);
  }
  return true;
}

/** Of the rows whose key is 0 and not 1. */
function sumLeftKeys(keys: usize): v128 {
  let even = f64x2.splat(0);
  let odd = even;
  for (let term = terms, stop = term + (size << 4); term < stop; keys += 4, term += 64) {
    const masks = i32x4.eq(v128.and(v128.load32_splat(keys), i32x4(1, 1 << 8, 1 << 16, 1 << 24)), i32x4.splat(0));
    const a = v128.and(v128.load(term), v128.shuffle<i32>(masks, masks, 0, 0, 0, 0));
    const b = v128.and(v128.load(term, 16), v128.shuffle<i32>(masks, masks, 1, 1, 1, 1));
    const c = v128.and(v128.load(term, 32), v128.shuffle<i32>(masks, masks, 2, 2, 2, 2));
    const d = v128.and(v128.load(term, 48), v128.shuffle<i32>(masks, masks, 3, 3, 3, 3));
    even = f64x2.add(even, f64x2.add(a, b));
    odd = f64x2.add(odd, f64x2.add(c, d));
  }
  return f64x2.add(even, odd);
}

/** Rates the keys in hand, which are sides. Gaps join one of them at random. */
function cutSides(feature: usize, limit: f64): bool {
  measureKeys();
  if (lowKey === highKey) return false;
  fill();
  const gapsLeft = used > 2 && randomBits() >> 31 === 1;
  if (gapsLeft) putGapsFirst();
  const gapSide = gapsLeft ? LEFT : keysHaveGaps(feature) ? RIGHT : NO_GAPS;
  if (tryCuts(feature, i32(gapsLeft), i32(gapsLeft) + 1, gapSide)) setLimit(limit);
  return true;
}
