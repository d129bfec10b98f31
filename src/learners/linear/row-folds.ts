import type { Folds } from "../../compute/penalised/sample.ts";
import { range } from "../../core/arrays.ts";
import { Random } from "../../core/random.ts";
import type { TrainingData } from "../base/definition.ts";
import { originals } from "../base/distinct-rows.ts";

/** Many rows are dealt in runs, which are faster to read: a run is this share of the rows so far, up to a limit. */
const RUN_SHARE = 1 / 1000;
const LONGEST_RUN = 32;

/**
 * Deals the distinct rows out to at most `most` folds. Copies follow the first of their kind, so they cannot vouch for
 * each other, and a weight of 2 gives the same folds as the row twice.
 */
export function rowFolds(data: TrainingData, most: number, seed: number): Folds {
  const firsts = originals(data);
  const random = new Random(seed);
  const deck = range(most);
  const of = new Uint8Array(data.y.length);
  let distinct = 0;
  for (let row = 0, run = -1, left = 0; row < of.length; row++) {
    if (firsts && firsts[row] < row) {
      of[row] = of[firsts[row]];
      continue;
    }
    if (left === 0) {
      // The first round goes in order, so that with few rows the folds in use are the first ones.
      if (++run > 0 && run % most === 0) random.shuffle(deck);
      left = Math.min(LONGEST_RUN, 1 + Math.floor(distinct * RUN_SHARE));
    }
    of[row] = deck[run % most];
    left--;
    distinct++;
  }
  return { of, count: Math.min(most, distinct), distinct };
}
