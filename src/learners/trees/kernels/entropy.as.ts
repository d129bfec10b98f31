import { logFromOne } from "../../../compute/kernels/simd.as";
import { entropyTerms, rowCount } from "./settings.as";

/** The logarithm holds below 1 too, down to where numbers lose digits. */
function computeTerm(weight: f64): f64 {
  return weight > 1e-300 ? weight * f64x2.extract_lane(logFromOne<f64>(f64x2.splat(weight)), 0) * Math.LOG2E : 0;
}

export function tabulateEntropy(): void {
  for (let n: usize = 0; n <= rowCount; n++) store<f64>(entropyTerms + (n << 3), computeTerm(f64(n)));
}

/** w · log₂ w. Weights are mostly counts, which are looked up. */
export function entropyTerm(weight: f64): f64 {
  const whole = i32(weight);
  return f64(whole) === weight && usize(whole) <= rowCount
    ? load<f64>(entropyTerms + (whole << 3))
    : computeTerm(weight);
}
