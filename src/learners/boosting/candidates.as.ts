// The leaves that could be split, the best last, and the slots of histograms that none of them holds.
import { candidates, freeSlots, slots } from "./settings.as";

// Places in a candidate, after the sums left of its split. A slot is −1 once the leaf has had to give it up.
const GAIN: usize = 16;
export const LEAF: usize = 24;
export const DEPTH: usize = 28;
export const SLOT: usize = 32;
/** As in workspace.ts. */
const CANDIDATE_BYTES: usize = 48;

let end: usize = 0;
let freeEnd: usize = 0;

export function clearCandidates(): void {
  end = candidates;
  freeEnd = freeSlots;
  for (let slot = slots - 1; slot >= 0; slot--) freeSlot(slot);
}

/** Returns its address, for the sums. */
export function addCandidate(node: i32, depth: i32, gain: f64, slot: i32): usize {
  let at = end;
  for (end += CANDIDATE_BYTES; at > candidates && load<f64>(at - CANDIDATE_BYTES, GAIN) >= gain; at -= CANDIDATE_BYTES)
    for (let i: usize = 0; i < CANDIDATE_BYTES; i += 16) v128.store(at + i, v128.load(at + i - CANDIDATE_BYTES));
  store<f64>(at, gain, GAIN);
  store<i32>(at, node, LEAF);
  store<i32>(at, depth, DEPTH);
  store<i32>(at, slot, SLOT);
  return at;
}

/** Its address, which holds until another is added, or 0 if there is none. */
export function takeBest(): usize {
  if (end === candidates) return 0;
  end -= CANDIDATE_BYTES;
  return end;
}

/** If none is free, the candidate that is least likely to be split gives up its own. */
export function takeSlot(): i32 {
  if (freeEnd > freeSlots) {
    freeEnd -= 4;
    return load<i32>(freeEnd);
  }
  let at = candidates;
  while (load<i32>(at, SLOT) < 0) at += CANDIDATE_BYTES;
  const slot = load<i32>(at, SLOT);
  store<i32>(at, -1, SLOT);
  return slot;
}

export function freeSlot(slot: i32): void {
  store<i32>(freeEnd, slot);
  freeEnd += 4;
}
