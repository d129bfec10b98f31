// Turns tallies into the table of layout.ts. `setUp` comes first.
import { at } from "../../compute/kernels/arrays.as";
import { logFromOne } from "../../compute/kernels/simd.as";
import { BERNOULLI, GAUSSIAN, MULTINOMIAL } from "./distributions.as";

/** As a share of the feature's own variance. Below it, a class's variance is rounding. */
const LEAST_VARIANCE = 1e-15;

let classes: usize = 0;
/** Each class's weight. */
let totals: usize = 0;
/** They gain whatever a row without gaps would always add. */
let offsets: usize = 0;
/** A sum per class, of working space. */
let spare: usize = 0;
let alpha = 0.0;

export function setUp(count: usize, weights: usize, always: usize, space: usize, smoothing: f64): void {
  classes = count;
  totals = weights;
  offsets = always;
  spare = space;
  alpha = smoothing;
}

function addTo(array: usize, index: usize, value: f64): void {
  store<f64>(array + index * 8, at(array, index) + value);
}

/** The series holds below 1 too. */
function logs(first: f64, second: f64): v128 {
  return logFromOne<f64>(f64x2(first, second));
}

function logOf(value: f64): f64 {
  return f64x2.extract_lane(logs(value, 1), 0);
}

function takeLogs(values: usize, count: usize): void {
  for (const end = values + (count & ~1) * 8; values !== end; values += 16)
    v128.store(values, inline.always(logFromOne<f64>(v128.load(values))));
  if (count & 1) store<f64>(values, logOf(load<f64>(values)));
}

/** Writes an event's log odds, and gives the log probability that it stays away. */
function writeOdds(to: usize, hits: f64, trials: f64): f64 {
  const misses = max(0, trials - hits) + alpha;
  const both = logs((hits + alpha) / misses, misses / (trials + 2 * alpha));
  v128.store64_lane(to, both, 0);
  return f64x2.extract_lane(both, 1);
}

/** Turns counts, with a row per outcome, into the log of each outcome's smoothed share in its class. */
export function toShares(counts: usize, rows: usize): void {
  for (let k: usize = 0; k < classes; k++) {
    let total = 0.0;
    for (let i: usize = 0; i < rows; i++) total += at(counts, i * classes + k) + alpha;
    for (let i: usize = 0; i < rows; i++)
      store<f64>(counts + (i * classes + k) * 8, (at(counts, i * classes + k) + alpha) / total);
  }
  takeLogs(counts, rows * classes);
}

/** Turns hits, with a row per event, into log odds. */
export function toOdds(hits: usize, rows: usize): void {
  for (let i: usize = 0; i < rows; i++) {
    for (let k: usize = 0; k < classes; k++, hits += 8)
      addTo(offsets, k, writeOdds(hits, load<f64>(hits), at(totals, k)));
  }
}

/**
 * Writes all but a category's levels. `columns` has six arrays of `cols` values: the distribution, whether gaps count,
 * the centre and factor, and the tallies' origin and scale. Without `widest`, a feature is smoothed by its own variance.
 */
export function writeColumns(
  table: usize,
  starts: usize,
  columns: usize,
  cols: usize,
  sums: usize,
  depth: usize,
  varSmoothing: f64,
  varPrior: f64,
  widest: f64,
): void {
  const stride = (cols + 1) & ~1;
  for (let j: usize = 0; j < cols; j++) {
    if (at(columns, j) !== MULTINOMIAL) continue;
    for (let k: usize = 0; k < classes; k++) addTo(spare, k, at(sums, depth * k * stride + j) + alpha);
  }
  for (let j: usize = 0; j < cols; j++, columns += 8, sums += 8) {
    const distribution = at(columns, 0);
    const factor = at(columns, 3 * cols);
    let gap = table + load<usize>(starts + j * 4) * 8;
    for (let k: usize = 0, from = sums; k < classes; k++, gap += 8, from += 8 * depth * stride) {
      const own = gap + classes * 8;
      const sum = at(from, 0);
      const gaps = depth === 3 ? at(from, 2 * stride) : 0;
      const weight = max(0, at(totals, k) - gaps);
      // What any value adds, and a gap must take back.
      let always = 0.0;
      if (distribution === MULTINOMIAL) store<f64>(own, (sum + alpha) / at(spare, k));
      else if (distribution === BERNOULLI) always = writeOdds(own, sum, weight);
      else if (distribution === GAUSSIAN) {
        // Both are of the standardised feature. A class without any value is like all classes together.
        let mean = 0.0;
        let variance = 1.0;
        if (weight > 0) {
          const ratio = factor / at(columns, 5 * cols);
          const spread = at(from, stride) - sum * (sum / weight);
          // Beside a smoothing of 1e-9, the rounding of a class with one value would decide between such classes.
          const squares = spread > 16 * f64.EPSILON * at(from, stride) ? spread * ratio * ratio : 0;
          const unit = widest > 0 ? widest * factor * (widest * factor) : 1;
          mean = (sum / weight) * ratio + (at(columns, 4 * cols) - at(columns, 2 * cols)) * factor;
          variance = (squares + varPrior) / (weight + varPrior) + max(LEAST_VARIANCE, varSmoothing * unit);
        }
        store<f64>(own, mean);
        store<f64>(own + classes * 8, 0.5 / variance);
        always = -0.5 * logOf(variance);
      }
      addTo(offsets, k, always + (at(columns, cols) !== 0 ? writeOdds(gap, gaps, at(totals, k)) : 0));
      addTo(gap, 0, -always);
    }
    if (distribution === MULTINOMIAL) takeLogs(gap, classes);
  }
}
