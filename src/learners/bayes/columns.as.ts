// The rules that go over all columns; columns.ts describes them. Arrays are float64, unless they say otherwise.
import { at, get, put } from "../../compute/kernels/arrays.as";
import { BERNOULLI, CATEGORICAL, CONSTANT, GAUSSIAN, MULTINOMIAL } from "./distributions.as";
import { ASKED, CATEGORY, CYCLE, DATE, MEASUREMENT, NUMBER, TWO, UNASKED } from "./roles.as";

/**
 * `flags` are four arrays of u8: the roles and the value counts, and for the results, the distributions and whether gaps
 * count. `values` are eight arrays: the mean, deviation, factor, least, greatest and gaps, and for the results, the centre
 * and the factor. `threshold` is NaN for "auto". Gives the widest Gaussian's deviation.
 */
export function decide(flags: usize, values: usize, cols: i32, wanted: f64, isFitting: bool, threshold: f64): f64 {
  let counts = 0;
  for (let j = 0; j < cols && counts < 2; j++)
    counts += i32(i32(get<u8>(flags, j)) < DATE && at(values, 3 * cols + j) >= 0 && at(values, 4 * cols + j) > 0);
  // A multinomial compares its columns' shares, and a lone column's share is 1 in every class.
  const takesCounts = wanted === MULTINOMIAL && counts > 1;
  let widest = 0.0;
  for (const end = flags + cols; flags < end; flags++, values += 8) {
    const role = get<u8>(flags, 0);
    const isNumber = role === NUMBER || role === MEASUREMENT;
    const wantsBinary = isNumber && wanted === BERNOULLI;
    const least = at(values, 3 * cols);
    const greatest = at(values, 4 * cols);
    let distribution = BERNOULLI;
    let center = 0.0;
    let factor = 1.0;
    if (role === CATEGORY) distribution = CATEGORICAL;
    else if (isNumber && takesCounts && least >= 0) distribution = MULTINOMIAL;
    else if (wantsBinary && !F64.isNaN(threshold)) center = threshold;
    else if (at(values, 2 * cols) === 0) distribution = wantsBinary ? BERNOULLI : CONSTANT;
    else if (wantsBinary && greatest > 0 && least <= 0 && role !== MEASUREMENT) center = 0;
    else if ((wantsBinary || isFitting) && get<u8>(flags, cols) === UNASKED) put<u8>(flags, cols, u8(ASKED));
    else if (get<u8>(flags, cols) === TWO) center = least / 2 + greatest / 2;
    else {
      distribution = GAUSSIAN;
      center = at(values, 0);
      factor = at(values, 2 * cols);
      widest = max(widest, at(values, cols));
    }
    put<u8>(flags, 2 * cols, u8(distribution));
    put<u8>(flags, 3 * cols, u8(at(values, 5 * cols) > 0 && role !== CYCLE));
    put<f64>(values, 6 * cols, center);
    put<f64>(values, 7 * cols, factor);
  }
  return widest;
}

/** Squares around an origin that is more standard deviations than this from the mean would lose digits. */
const FARTHEST = 4.0;
/** Unscaled squares stay in range for spreads from 1 / this to this. */
const WIDEST = 1e100;

/** Whether tallies for one distribution, around these origins, serve all columns. `distributions` are u8. */
export function fitsAll(
  distributions: usize,
  centers: usize,
  factors: usize,
  origins: usize,
  cols: i32,
  expected: f64,
): bool {
  for (let j = 0; j < cols; j++) {
    const distribution = f64(get<u8>(distributions, j));
    if (distribution !== expected && distribution !== CONSTANT) return false;
    if (distribution === BERNOULLI && at(origins, j) !== at(centers, j)) return false;
    if (distribution !== GAUSSIAN) continue;
    const scale = at(factors, j);
    if (!(abs(at(origins, j) - at(centers, j)) * scale <= FARTHEST && scale < WIDEST && scale > 1 / WIDEST))
      return false;
  }
  return true;
}
