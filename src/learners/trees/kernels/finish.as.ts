// Makes a draft a tree in the format of nodes.ts.
import { append, DEPTH, draftOf, ENTRIES, GAIN, linkOf, NODES, SIZE, START, setLink } from "./draft.as";
import { treeWeight } from "./grow.as";
import { across, focus, present, weight } from "./node.as";
import {
  channelClasses,
  classes,
  entryOutputs,
  entryValues,
  leafCost,
  lengths,
  nodes,
  pairs,
  targetUnit,
  totals,
  values,
  weights,
} from "./settings.as";

export function finish(): void {
  if (leafCost > 0) {
    prune(leafCost * treeWeight);
    closeRanks();
  }
  for (let node = load<usize>(lengths, NODES); node-- > 0; ) {
    const left = weights + ((node + linkOf(node)) << 2);
    store<f32>(weights + (node << 2), linkOf(node) > 0 ? load<f32>(left) + load<f32>(left, 4) : f32(writeLeaf(node)));
  }
}

function setLeaf(node: usize, outputs: usize, link: usize, value: f64): void {
  store<i32>(nodes + (node << 3), -i32(outputs));
  setLink(node, link);
  store<f64>(values + (node << 3), value);
}

/** Returns its weight. */
function writeLeaf(node: usize): f64 {
  const start = load<usize>(draftOf(node), START);
  const count = load<usize>(draftOf(node), SIZE);
  const origin = load<f64>(pairs + (start << 4), 8);
  if (count === 1) {
    inline.always(setLeaf(node, 1, classes > 0 ? i32(origin) : 0, classes > 0 ? 1 : origin * targetUnit));
    return load<f64>(pairs + (start << 4));
  }
  focus(start, count);
  if (classes === 0) setLeaf(node, 1, 0, (origin + load<f64>(totals, 8) / weight) * targetUnit);
  else if (present === 1) setLeaf(node, 1, i32(origin), 1);
  else {
    const entry = append(ENTRIES, present);
    setLeaf(node, present, entry, 0);
    for (let channel: usize = 0; channel < present; channel++) {
      store<u16>(entryOutputs + ((entry + channel) << 1), load<u32>(channelClasses + (channel << 2)));
      store<f64>(entryValues + ((entry + channel) << 3), load<f64>(totals + (channel << 3)) / weight);
    }
  }
  return weight;
}

/** Keeps the smallest subtree with the least impurity plus `cost` a leaf (Breiman et al. 1984, §3.3). */
function prune(cost: f64): void {
  for (let node = load<usize>(lengths, NODES); node-- > 0; ) {
    const draft = draftOf(node);
    const left = node + linkOf(node);
    let worth: f64 = 0;
    // With every leaf's rows in both halves, each ancestor's range holds its own rows again.
    if (left === node) mirror(load<usize>(draft, START), load<usize>(draft, SIZE));
    else worth = load<f64>(draft, GAIN) - cost + load<f64>(draftOf(left), GAIN) + load<f64>(draftOf(left + 1), GAIN);
    store<f64>(draft, max(0, worth), GAIN);
    if (worth <= 0) setLink(node, 0);
  }
}

function mirror(start: usize, count: usize): void {
  memory.copy(pairs + (across(start) << 4), pairs + (start << 4), count << 4);
}

/** Drops the nodes that no link reaches. A depth has served its purpose, and now holds the parent's new place plus 1. */
function closeRanks(): void {
  const count = load<usize>(lengths, NODES);
  for (let node: usize = 0; node < count; node++) store<u32>(draftOf(node), 0, DEPTH);
  let kept: usize = 0;
  for (let node: usize = 0; node < count; node++) {
    const parent = load<usize>(draftOf(node), DEPTH);
    if (node > 0 && parent === 0) continue;
    // Left children have the odd places.
    if (node & 1) setLink(parent - 1, kept - (parent - 1));
    for (let child: usize = 0; child < 2 && linkOf(node) > 0; child++)
      store<usize>(draftOf(node + linkOf(node) + child), kept + 1, DEPTH);
    store<u64>(draftOf(kept), load<u64>(draftOf(node), START), START);
    store<u64>(nodes + (kept << 3), load<u64>(nodes + (node << 3)));
    store<f64>(values + (kept << 3), load<f64>(values + (node << 3)));
    kept++;
  }
  store<usize>(lengths, kept, NODES);
}
