import { FEATURE_SHIFT, ON_CATEGORY, SINGLE_LEAF } from "./tests.as";

/**
 * Each node but the root needs exactly one parent, which comes before it. `parents` has a zero byte for each node, and
 * after a sound tree again. `words` and `entries` are the lengths of `sets` and `entryValues`.
 */
export function isTree(
  nodes: usize,
  values: usize,
  weights: usize,
  size: i32,
  parents: usize,
  levels: usize,
  cols: i32,
  outputs: i32,
  words: i32,
  entries: i32,
): bool {
  for (let node = 0; node < size; node++) {
    const test = load<i32>(nodes + (node << 3));
    const link = load<i32>(nodes + (node << 3), 4);
    const value = load<f64>(values + (node << 3));
    if (load<f32>(weights + (node << 2)) * 0 !== 0 || load<bool>(parents + node) !== node > 0) return false;
    store<u8>(parents + node, 0);
    if (test < 0) {
      const fits = test === SINGLE_LEAF ? link < outputs : test >= -outputs && link <= entries + test;
      if (!fits || link < 0 || value * 0 !== 0) return false;
      continue;
    }
    const feature = test >> FEATURE_SHIFT;
    if (feature >= cols || link < 1 || link >= size - node - 1 || load<u16>(parents + node + link) !== 0) return false;
    store<u16>(parents + node + link, 0x101);
    if (test & ON_CATEGORY) {
      const count = load<i32>(levels + (feature << 2));
      if (count === 0 || !(value >= 0) || value !== floor(value) || value + ((count + 31) >> 5) > words) return false;
    } else if (Number.isNaN(value)) return false;
  }
  return true;
}
