// Which features a node tries, and which wins. `own` is the node's half of `gains`.
import { scramble } from "./lists.as";
import { DRAW_KEY } from "./order.as";
import { cols, maxFeatures, shuffled, stage } from "./settings.as";

/** Features whose gains are this close are tied, and the first wins, so that rounding does not choose. */
const TIE = 1 + 2e-6;

let draws: u32 = 0;

/** A tree must not depend on which trees its thread grew before. */
export function startDraws(output: u32): void {
  draws = scramble(~load<u32>(stage, DRAW_KEY) - output);
  for (let col: usize = 0; maxFeatures < cols && col < cols; col++) store<usize>(shuffled + (col << 2), col);
}

export function drawFeatures(own: usize, any: bool): void {
  const mark = f32(any && maxFeatures === cols);
  for (let col: usize = 0; col < cols; col++) store<f32>(own + (col << 2), mark);
  for (let i: usize = 0; any && maxFeatures < cols && i < maxFeatures; i++) {
    const picked = shuffled + ((i + usize((u64(scramble(draws++)) * (cols - i)) >> 32)) << 2);
    const feature = load<usize>(picked);
    store<usize>(picked, load<usize>(shuffled + (i << 2)));
    store<usize>(shuffled + (i << 2), feature);
    store<f32>(own + (feature << 2), 1);
  }
}

export function bestFeature(own: usize): usize {
  let best: usize = 0;
  let bar = f64(load<f32>(own)) * TIE;
  for (let col: usize = 1; col < cols; col++) {
    const gain = f64(load<f32>(own + (col << 2)));
    if (!(gain > bar)) continue;
    best = col;
    bar = gain * TIE;
  }
  return best;
}
