// The log loss of class scores, and its derivative. Scores are class-major: one run of `rows` values per class.
import { addProduct, constant, expNegative, logFromOne, sumLanes } from "./simd.as";

function binaryLoss<T>(scores: usize, labels: usize, weights: usize, width: usize, withLoss: bool): f64 {
  const zero = constant<T>(0);
  const one = constant<T>(1);
  let loss = zero;
  for (let i: usize = 0; i < width; i += 16) {
    // With the sign turned against the true class, both classes have the loss ln(1 + eˢ) and nothing cancels.
    const sign = v128.and(v128.eq<T>(v128.load(labels + i), one), constant<T>(-0.0));
    const against = v128.xor(v128.load(scores + i), sign);
    const small = inline.always(expNegative<T>(v128.neg<T>(v128.abs<T>(against))));
    const total = v128.add<T>(one, small);
    const weight = v128.load(weights + i);
    if (withLoss)
      loss = addProduct<T>(loss, weight, v128.add<T>(v128.pmax<T>(against, zero), inline.always(logFromOne<T>(total))));
    const wrong = v128.div<T>(v128.bitselect(one, small, v128.gt<T>(against, zero)), total);
    v128.store(scores + i, v128.xor(v128.mul<T>(weight, wrong), sign));
  }
  return sumLanes<T>(loss) as f64;
}

function softmaxLoss<T>(
  scores: usize,
  labels: usize,
  weights: usize,
  width: usize,
  classes: usize,
  withLoss: bool,
): f64 {
  const zero = constant<T>(0);
  const one = constant<T>(1);
  let loss = zero;
  for (let i: usize = 0; i < width; i += 16) {
    const first = scores + i;
    const end = first + classes * width;
    const label = v128.load(labels + i);
    const weight = v128.load(weights + i);
    let greatest = v128.load(first);
    for (let at = first + width; at < end; at += width) greatest = v128.pmax<T>(greatest, v128.load(at));
    let total = zero;
    let own = zero;
    for (let at = first, k = zero; at < end; at += width, k = v128.add<T>(k, one)) {
      const score = v128.sub<T>(v128.load(at), greatest);
      const odds = inline.always(expNegative<T>(score));
      own = v128.or(own, v128.and(score, v128.eq<T>(label, k)));
      total = v128.add<T>(total, odds);
      v128.store(at, odds);
    }
    if (withLoss) loss = addProduct<T>(loss, weight, v128.sub<T>(inline.always(logFromOne<T>(total)), own));
    const share = v128.div<T>(weight, total);
    for (let at = first, k = zero; at < end; at += width, k = v128.add<T>(k, one)) {
      v128.store(at, v128.sub<T>(v128.mul<T>(v128.load(at), share), v128.and(weight, v128.eq<T>(label, k))));
    }
  }
  return sumLanes<T>(loss) as f64;
}

function addLossAs<T>(sums: usize, scores: usize, labels: usize, weights: usize, rows: usize, outputs: usize): void {
  const width = rows * sizeof<T>();
  const loss =
    outputs === 1
      ? binaryLoss<T>(scores, labels, weights, width, sums !== 0)
      : softmaxLoss<T>(scores, labels, weights, width, outputs, sums !== 0);
  if (sums === 0) return;
  for (let k: usize = 0; k < outputs; k++, sums += 8) {
    let sum = constant<T>(0);
    for (const end = scores + width; scores < end; scores += 16) sum = v128.add<T>(sum, v128.load(scores));
    store<f64>(sums, load<f64>(sums) + (sumLanes<T>(sum) as f64));
  }
  store<f64>(sums, load<f64>(sums) + loss);
}

export function addLoss(
  precision: usize,
  sums: usize,
  scores: usize,
  labels: usize,
  weights: usize,
  rows: usize,
  outputs: usize,
): void {
  if (precision === 4) addLossAs<f32>(sums, scores, labels, weights, rows, outputs);
  else addLossAs<f64>(sums, scores, labels, weights, rows, outputs);
}

export function fillScores(precision: usize, scores: usize, offsets: usize, rows: usize, outputs: usize): void {
  for (let k: usize = 0; k < outputs; k++) {
    const offset = load<f64>(offsets + k * 8);
    const values = precision === 4 ? constant<f32>(offset) : constant<f64>(offset);
    for (const end = scores + rows * precision; scores < end; scores += 16) v128.store(scores, values);
  }
}
