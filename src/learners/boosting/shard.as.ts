// The work on one shard of the rows. A list is the address of its rows, and then that of each node's start and end.
import { writeTerms } from "./gradients.as";
import { addRows } from "./histogram.as";
import { BAND, BLOCK, FEATURE_BYTES } from "./layout.as";
import { addToScores, drawRows, listRange, partition } from "./lists.as";
import { BUILT, DRAW_KEY, FEATURE, indexOf, leftAt, NODE, OUTPUT, ordered, setOf } from "./order.as";
import {
  codes,
  codesByRow,
  cols,
  gradients,
  logLoss,
  outputs,
  packs,
  scales,
  scores,
  shardTable,
  stage,
  stride,
  subsample,
  terms,
  values,
  weights,
} from "./settings.as";

// Places in a shard's entry of `shardTable`, as in workspace.ts.
const FIRST: usize = 0;
const END: usize = 4;
const WATCHED_FIRST: usize = 8;
const WATCHED_END: usize = 12;
export const DRAWN: usize = 16;
export const PASSENGERS: usize = 24;
export const SPARE: usize = 32;
export const SCRATCH: usize = 36;
export const HISTOGRAM: usize = 40;
const SHARD_BYTES: usize = 44;

/** Engines optimise a function only between calls. */
const ROWS_PER_CALL: usize = 1 << 15;

export function shardAt(index: usize): usize {
  return shardTable + index * SHARD_BYTES;
}

function rangeOf(list: usize, node: i32): usize {
  return load<usize>(list, 4) + (node << 3);
}

/** Writes a new tree's terms, and puts all rows in its root. */
export function plant(shard: usize): void {
  const first = load<u32>(shard, FIRST);
  const end = load<u32>(shard, END);
  const own = gradients + ((ordered(OUTPUT) * BLOCK) << 2);
  for (let row = usize(first); row < end; row += BLOCK)
    writeTerms(terms + (row << 4), own + ((row * outputs) << 2), weights + (row << 2), logLoss, scales);
  const drawn = load<usize>(shard, DRAWN);
  const others = load<usize>(shard, PASSENGERS);
  let count = end - first;
  if (subsample === 1) listRange(drawn, first, end);
  else count = u32(drawRows(drawn, others, first, end, load<u32>(stage, DRAW_KEY), subsample));
  const undrawn = end - first - count;
  const watchedFirst = load<u32>(shard, WATCHED_FIRST);
  const watchedEnd = load<u32>(shard, WATCHED_END);
  listRange(others + (undrawn << 2), watchedFirst, watchedEnd);
  store<u32>(rangeOf(shard + DRAWN, 0), count, 4);
  store<u32>(rangeOf(shard + PASSENGERS, 0), undrawn + watchedEnd - watchedFirst, 4);
}

export function splitList(list: usize, spare: usize): void {
  const node = ordered(NODE);
  const from = load<usize>(rangeOf(list, node));
  const to = load<usize>(rangeOf(list, node), 4);
  const column = codes + ordered(FEATURE) * stride;
  let middle = from;
  if (from < to) middle += partition(load<usize>(list) + (from << 2), to - from, column, setOf(node), spare, packs);
  v128.store(rangeOf(list, load<i32>(leftAt(node))), i32x4(i32(from), i32(middle), i32(middle), i32(to)));
}

/** Adds the shard's rows to the bins of features `first` up to `end`, which are in one band. */
export function addShard(shard: usize, histogram: usize, first: usize, end: usize, scratch: usize): void {
  const range = rangeOf(shard + DRAWN, ordered(BUILT));
  const band = first - (first % BAND);
  const own = codesByRow + band * stride + first - band;
  const bins = histogram + first * FEATURE_BYTES;
  for (let from = load<usize>(range), to = load<usize>(range, 4); from < to; from += ROWS_PER_CALL) {
    const list = load<usize>(shard, DRAWN) + (from << 2);
    addRows(bins, list, min(ROWS_PER_CALL, to - from), terms, own, min(BAND, cols - band), end - first, scratch);
  }
}

export function addLeaves(list: usize): void {
  const own = scores + ((ordered(OUTPUT) * stride) << 3);
  for (let node = 0; node < ordered(NODE); node++) {
    if (load<i32>(leftAt(node)) > 0) continue;
    const from = load<usize>(rangeOf(list, node));
    const count = load<usize>(rangeOf(list, node), 4) - from;
    addToScores(load<usize>(list) + (from << 2), count, own, load<f64>(values + (indexOf(node) << 3)));
  }
}
