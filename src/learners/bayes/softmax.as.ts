import { expNegative, sumLanes } from "../../compute/kernels/simd.as";

/** Turns each row's scores into probabilities, in place. Those below e⁻⁶⁰⁰ become 0. */
export function softmax(scores: usize, rows: usize, classes: usize): void {
  for (let i: usize = 0; i < rows; i++, scores += classes * 8) {
    const end = scores + classes * 8;
    let greatest = f64x2.splat(-Infinity);
    for (let at = scores; at < end; at += 8) greatest = f64x2.pmax(greatest, v128.load64_splat(at));
    let total = 0.0;
    for (let at = scores; at < end; at += 16) {
      const behind = f64x2.sub(v128.load(at), greatest);
      const pair = v128.andnot(inline.always(expNegative<f64>(behind)), f64x2.lt(behind, f64x2.splat(-600)));
      if (at + 8 < end) v128.store(at, pair);
      else v128.store64_lane(at, pair, 0);
      total += at + 8 < end ? sumLanes<f64>(pair) : f64x2.extract_lane(pair, 0);
    }
    for (let at = scores; at < end; at += 8) store<f64>(at, load<f64>(at) / total);
  }
}
