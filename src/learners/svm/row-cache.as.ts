// Keeps the residuals in step with the coefficients. Changes are gathered, so that the kernel rows which they lack are
// computed together. They are added in the order given, so no bit depends on what the cache holds.
import { fill, get, put } from "../../compute/kernels/arrays.as";
import { BLOCK, CACHED_ROWS_PER_TERM } from "./forms.as";
import { addRow } from "./kernel-rows.as";
import {
  activeCount,
  activeNorms,
  activePanels,
  cols,
  computeRows,
  firstRunLength,
  norms,
  pointOf,
  residuals,
  variableCount,
} from "./problem.as";

/** Has `update` called for that many blocks, on any threads. */
declare function runBlocks(count: i32): void;
declare const panels: usize;
declare const cache: usize;
declare const cacheValues: i32;
/** Each variable's slot or −1, each slot's variable or −1, and the update that last used each slot. */
declare const slotOf: usize;
declare const owners: usize;
declare const used: usize;
/** The pending update: how many rows it computes and how many it adds; the former; the latter and their factors. */
declare const pending: usize;
declare const missingPoints: usize;
declare const missingRows: usize;
declare const changedRows: usize;
declare const factors: usize;
declare const mostMembers: i32;

const MISSING = 0;
const CHANGED = 1;

let slots = 0;
let updates: f64 = 0;
let hand = 0;

export function emptyCache(): void {
  slots = min(variableCount(), cacheValues / variableCount());
  fill<i32>(slotOf, 0, variableCount(), -1);
  fill<i32>(owners, 0, slots, -1);
  fill<f64>(used, 0, slots, 0);
  updates = 2;
  hand = 0;
}

/** Takes the slots in turn, and passes over those of the pending update and, for one lap, of the one before. */
function claim(variable: i32): void {
  for (let tried = 0; get<f64>(used, hand) >= updates - f64(tried < slots); tried++) hand = (hand + 1) % slots;
  if (get<i32>(owners, hand) >= 0) put<i32>(slotOf, get<i32>(owners, hand), -1);
  put<i32>(owners, hand, variable);
  put<i32>(slotOf, variable, hand);
}

/** The address of a variable's kernel row, which is filled after `flush`, or 0. */
export function cachedRow(variable: i32): usize {
  const slot = get<i32>(slotOf, variable);
  return slot < 0 ? 0 : cache + 4 * usize(slot * variableCount());
}

/** Rows are computed this many at a time: few enough to be still in cache when added, and enough to repay reading the panels. */
function batchRows(): i32 {
  return min(max(8, cols), cacheValues / variableCount());
}

/** Takes the place of `cacheValues` where that would let the cache's size change a result. */
const USUAL_CACHE_VALUES = 50e6;

/** How many additions of cached rows cost as much as computing these rows again, or 0 if they would not be cached. */
export function worthOfCached(rows: i32): f64 {
  const fits = rows <= CACHED_ROWS_PER_TERM * (cols + 8) && f64(rows) * variableCount() <= USUAL_CACHE_VALUES;
  return fits ? (f64(rows) * (cols + 8)) / 3 : 0;
}

function noteMissing(variable: i32, row: usize): void {
  const missing = get<i32>(pending, MISSING);
  put<i32>(missingPoints, missing, pointOf(variable));
  put<usize>(missingRows, missing, row);
  put<i32>(pending, MISSING, missing + 1);
}

function noteRow(row: usize, change: f64): void {
  const changed = get<i32>(pending, CHANGED);
  put<usize>(changedRows, changed, row);
  put<f64>(factors, changed, -change);
  put<i32>(pending, CHANGED, changed + 1);
  if (changed + 1 === min(slots, mostMembers)) flush();
}

/** Notes that a coefficient has grown by `change`. The residuals are right again after `flush`. */
export function noteChange(variable: i32, change: f64): void {
  if (!cachedRow(variable)) {
    claim(variable);
    noteMissing(variable, cachedRow(variable));
  }
  put<f64>(used, get<i32>(slotOf, variable), updates);
  noteRow(cachedRow(variable), change);
}

/** As `noteChange`, but each batch overwrites the last. The cache must be empty, and stay so until `flush`. */
export function notePassingChange(variable: i32, change: f64): void {
  const row = cache + 4 * usize((get<i32>(pending, MISSING) % batchRows()) * variableCount());
  noteMissing(variable, row);
  noteRow(row, change);
}

export function flush(): void {
  if (get<i32>(pending, CHANGED) === 0) return;
  runBlocks((variableCount() + BLOCK - 1) / BLOCK);
  fill<i32>(pending, MISSING, CHANGED + 1, 0);
  updates++;
}

function computeMissing(first: i32, count: i32, from: i32, end: i32): void {
  if (from >= end) return;
  const point = usize(activeCount() ? from : pointOf(from));
  const values = (activeCount() ? activePanels : panels) + 4 * point * cols;
  const lengths = (activeCount() ? activeNorms : norms) + 4 * point;
  computeRows(missingPoints + 4 * first, missingRows + 4 * first, count, from, values, lengths, end - from);
}

/** Does the pending update for one block of variables. */
export function update(block: i32): void {
  const from = block * BLOCK;
  const end = min(from + BLOCK, variableCount());
  const missing = get<i32>(pending, MISSING);
  const batch = batchRows();
  for (let q = 0, next = 0, count = get<i32>(pending, CHANGED); q < count; q++) {
    const row = get<usize>(changedRows, q);
    if (next < missing && row === get<usize>(missingRows, next)) {
      if (next % batch === 0) {
        computeMissing(next, min(batch, missing - next), from, min(end, firstRunLength()));
        computeMissing(next, min(batch, missing - next), max(from, firstRunLength()), end);
      }
      next++;
    }
    addRow(residuals + 8 * from, get<f64>(factors, q), row + 4 * from, end - from);
  }
}
