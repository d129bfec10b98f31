// Grows depth first, or, where the leaves are limited, best split first.
import { applyBest } from "./apply.as";
import { gain, setTreeWeight } from "./best.as";
import { append, DEPTH, draftOf, GAIN, LEFT_ROWS, NODES, SIZE, START, setLink } from "./draft.as";
import { tabulateEntropy } from "./entropy.as";
import { startDraws } from "./feature-draw.as";
import { across, focus, half, impurity, loadRows, weight } from "./node.as";
import { search } from "./search.as";
import {
  codes,
  codesByRow,
  colCount,
  entropy,
  lengths,
  maxDepth,
  maxLeaves,
  minGain,
  minRowsToSplit,
  polish,
  rowCount,
  waiting,
  windowRows,
} from "./settings.as";
import { transposeCodes } from "./transpose.as";
import { enterWindow, inWindow, leaveWindow } from "./window.as";

/** A subtree with fewer levels to go does not repay the copying of its rows. */
const FEWEST_LEVELS: u32 = 4;

export let treeWeight: f64 = 0;
/** `waiting` lists the nodes that have a split and no children yet. The last is next. */
let waitingEnd: usize = 0;
/** The nodes that wait before this place lie outside the open window. */
let windowStart: usize = 0;
let leaves: u32 = 0;

/** Fills the tables that all threads share. */
export function prepare(): void {
  if (windowRows === rowCount) transposeCodes(codes, codesByRow, rowCount, colCount);
  if (entropy) tabulateEntropy();
}

/** Starts a tree on the drawn rows. */
export function plant(seed: u32): void {
  v128.store(lengths, i32x4.splat(0));
  leaveWindow();
  windowStart = 0;
  loadRows();
  focus(0, half);
  treeWeight = weight;
  setTreeWeight(weight);
  startDraws(seed);
  waitingEnd = waiting;
  leaves = 1;
  consider(append(NODES, 1), 0, half, 0);
}

/** Splits up to `count` nodes, and returns whether there may be more. Engines optimise a function only between calls. */
export function branch(count: u32): bool {
  for (; count > 0 && leaves < maxLeaves && waitingEnd > waiting; count--, leaves++) {
    waitingEnd -= 4;
    const node = load<usize>(waitingEnd);
    const draft = draftOf(node);
    const start = across(load<usize>(draft, START));
    const leftRows = load<usize>(draft, LEFT_ROWS);
    const depth = load<u32>(draft, DEPTH) + 1;
    const size = load<usize>(draft, SIZE);
    if (waitingEnd < windowStart) leaveWindow();
    // Only growth by depth finishes a subtree before it turns to another.
    if (!inWindow && size <= windowRows && maxLeaves >= half && depth + FEWEST_LEVELS <= maxDepth) {
      enterWindow(start, size);
      windowStart = waitingEnd;
    }
    const left = append(NODES, 2);
    setLink(node, left - node);
    consider(left + 1, start + leftRows, size - leftRows, depth);
    consider(left, start, leftRows, depth);
  }
  return count === 0;
}

function consider(node: usize, start: usize, count: usize, depth: u32): void {
  const draft = draftOf(node);
  store<usize>(draft, start, START);
  store<usize>(draft, count, SIZE);
  store<u32>(draft, depth, DEPTH);
  setLink(node, 0);
  if (depth >= maxDepth || count < minRowsToSplit) return;
  focus(start, count);
  if (!(impurity > 0) || !search(polish || depth + 1 === maxDepth)) return;
  if (minGain > 0 && gain < minGain * treeWeight) return;
  store<f64>(draft, gain, GAIN);
  store<usize>(draft, applyBest(node), LEFT_ROWS);
  store<usize>(maxLeaves < half ? roomByGain() : waitingEnd, node);
  waitingEnd += 4;
}

function roomByGain(): usize {
  let low = waiting;
  for (let high = waitingEnd; low < high; ) {
    const middle = low + (((high - low) >> 3) << 2);
    if (load<f64>(draftOf(load<usize>(middle)), GAIN) < gain) low = middle + 4;
    else high = middle;
  }
  memory.copy(low + 4, low, waitingEnd - low);
  return low;
}
