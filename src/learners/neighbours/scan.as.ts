// The search by sketches: measures the points whose scores do not rule them out.
import { answer, clear, cols, count, heap, squared as isSquared } from "./nearest.as";
import { flush, measure, measureFrom } from "./ruler.as";

export { setQuestion, setVoters } from "./nearest.as";
export { setPoints } from "./ruler.as";
export { score } from "./score.as";

/** The bytes in a row of scores, which is padded to 64 points. */
function rowOfScores(): usize {
  return ((count + 63) & ~63) * 4;
}

/** Each 64 scores make four hands, one per lane. This is where the least of each is, padded to 16 hands. */
let hands: usize = 0;

function handsEnd(): usize {
  return hands + ((rowOfScores() / 16 + 63) & ~63);
}

function leastOfFour(at: usize): v128 {
  return i32x4.min_s(i32x4.min_s(v128.load(at), v128.load(at, 16)), i32x4.min_s(v128.load(at, 32), v128.load(at, 48)));
}

function fillHands(scores: usize): void {
  let to = hands;
  for (const end = scores + rowOfScores(); scores !== end; scores += 256, to += 16) {
    const early = i32x4.min_s(inline.always(leastOfFour(scores)), inline.always(leastOfFour(scores + 64)));
    const late = i32x4.min_s(inline.always(leastOfFour(scores + 128)), inline.always(leastOfFour(scores + 192)));
    v128.store(to, i32x4.min_s(early, late));
  }
  for (const end = handsEnd(); to !== end; to += 16) v128.store(to, i32x4.splat(i32.MAX_VALUE));
}

function countUpTo(scores: usize, end: usize, most: i32): usize {
  const limits = i32x4.splat(most);
  let early = i32x4.splat(0);
  let late = early;
  for (let at = scores; at !== end; at += 32) {
    early = i32x4.add(early, i32x4.gt_s(v128.load(at), limits));
    late = i32x4.add(late, i32x4.gt_s(v128.load(at, 16), limits));
  }
  early = i32x4.add(early, late);
  early = i32x4.add(early, v128.shuffle<i32>(early, early, 2, 3, 0, 1));
  return (end - scores) / 4 + i32x4.extract_lane(early, 0) + i32x4.extract_lane(early, 1);
}

/**
 * A value that at least `wanted` of the scores reach, and few more. They are dealt out to about four times as many piles,
 * among whose least scores a bisection takes hardly a branch.
 */
function likelyScore(scores: usize, end: usize, wanted: usize): i32 {
  const deal = min(end - scores, ((wanted * 4 + 15) & ~15) * 4);
  const piles = handsEnd();
  const none = i32x4.splat(i32.MAX_VALUE);
  let lows = none;
  let highs = i32x4.splat(i32.MIN_VALUE);
  for (let pile: usize = 0; pile !== deal; pile += 16) {
    let least = none;
    for (let at = scores + pile; at < end; at += deal) least = i32x4.min_s(least, v128.load(at));
    v128.store(piles + pile, least);
    lows = i32x4.min_s(lows, least);
    highs = i32x4.max_s(highs, v128.bitselect(highs, least, i32x4.eq(least, none)));
  }
  lows = i32x4.min_s(lows, v128.shuffle<i32>(lows, lows, 2, 3, 0, 1));
  highs = i32x4.max_s(highs, v128.shuffle<i32>(highs, highs, 2, 3, 0, 1));
  let low = min(i32x4.extract_lane(lows, 0), i32x4.extract_lane(lows, 1));
  let high = max(i32x4.extract_lane(highs, 0), i32x4.extract_lane(highs, 1));
  while (low < high) {
    const middle = low + ((high - low) >>> 1);
    const excess = (countUpTo(piles, piles + deal, middle) - wanted) as i32;
    if ((excess as usize) <= wanted / 16) return middle;
    low = select(middle + 1, low, excess < 0);
    high = select(high, middle, excess < 0);
  }
  return high;
}

/** A point with a greater score is beyond the limit. */
function greatestScore(norm: f64, scale: f64, margin: f64): i32 {
  const reach = scale * (isSquared ? sqrt(load<f64>(heap)) : load<f64>(heap)) + margin;
  return min(i32.MAX_VALUE as f64, ceil(isSquared ? reach * reach : reach) - norm) as i32;
}

/** A bit for each of 16 scores that is within the limit. */
function reached(at: usize, limits: v128): u32 {
  const early = i16x8.narrow_i32x4_s(i32x4.gt_s(v128.load(at), limits), i32x4.gt_s(v128.load(at, 16), limits));
  const late = i16x8.narrow_i32x4_s(i32x4.gt_s(v128.load(at, 32), limits), i32x4.gt_s(v128.load(at, 48), limits));
  return i8x16.bitmask(i8x16.narrow_i16x8_s(early, late)) ^ 0xffff;
}

/** Measures the points that score up to `most`, and strikes them off. With a `scale`, `most` follows the limit down. */
function measureUpTo(scores: usize, most: i32, norm: f64, scale: f64, margin: f64): void {
  const first = hands;
  for (let hand = first, end = first + rowOfScores() / 16; hand !== end; hand += 16) {
    const limits = i32x4.splat(min(most, i32.MAX_VALUE - 1));
    if (!v128.any_true(i32x4.le_s(v128.load(hand), limits))) continue;
    const at = scores + (hand - first) * 16;
    let hits: u64 = 0;
    for (let j: usize = 0; j < 64; j += 16) hits |= (inline.always(reached(at + j * 4, limits)) as u64) << j;
    for (; hits !== 0; hits &= hits - 1) {
      const place = at + (ctz(hits) as usize) * 4;
      store<i32>(place, i32.MAX_VALUE);
      measure((place - scores) / 4);
    }
    if (scale > 0) most = greatestScore(norm, scale, margin);
  }
  flush();
}

/**
 * Measures about `wanted` points with the closest sketches first, and then every other one that its sketch does not rule
 * out. `margin` is how far the sketches may overstate a scaled distance. Gives the end of the answer.
 */
function findOne(out: usize, query: usize, scores: usize, wanted: usize, norm: f64, scale: f64, margin: f64): usize {
  for (let at = scores + count * 4; at < scores + rowOfScores(); at += 4) store<i32>(at, i32.MAX_VALUE);
  fillHands(scores);
  const likely =
    count >= 64 * wanted ? likelyScore(hands, handsEnd(), wanted) : likelyScore(scores, scores + rowOfScores(), wanted);
  clear();
  measureFrom(query);
  measureUpTo(scores, likely, 0, 0, 0);
  const most = greatestScore(norm, scale, margin);
  if (most > likely) measureUpTo(scores, most, norm, scale, margin);
  return answer(out);
}

/** For a group of queries that has been scored. Each has an i32 in `norms`, and a float64 in `roundings`. */
export function find(
  out: usize,
  queries: usize,
  rows: usize,
  scores: usize,
  wanted: usize,
  norms: usize,
  roundings: usize,
  scale: f64,
  margin: f64,
): void {
  hands = scores + 8 * rowOfScores();
  for (let i: usize = 0; i < rows; i++, queries += cols * 8, scores += rowOfScores()) {
    const norm = load<i32>(norms + i * 4) as f64;
    out = findOne(out, queries, scores, wanted, norm, scale, margin + load<f64>(roundings + i * 8));
  }
}
