// The passes over a lane's rows; steps.task.ts gives them their arrays. Values are float64 unless they are rough.
import { at } from "../../compute/kernels/arrays.as";
import { rowDistances, squaredDistance } from "../../compute/kernels/differences.as";
import { addProduct } from "../../compute/kernels/simd.as";
import { rankAll, rankTwo } from "./ranking.as";
import { roughlyRankAll, roughlyRankTwo, sumsByRow } from "./rough.as";
import { fourDots, isInner, roundedBytes, roundPoint, squareOf, squaresFrom } from "./rounding.as";

export function roundRows(x: usize, first: usize, end: usize, cols: usize, rough: usize, scale: usize): void {
  for (let i = first; i < end; i++)
    inline.always(roundPoint(rough + i * roundedBytes(cols), x + i * cols * 8, cols, load<f64>(scale)));
}

/** A tally is a cluster's weighted sum of rows, then its weight and its number of rows. `sign` is 1 or −1. */
function tallyRow(tally: usize, row: usize, cols: usize, weight: f64, sign: f64): void {
  const scales = f64x2.splat(sign * weight);
  let j: usize = 0;
  for (; j + 2 <= cols; j += 2)
    v128.store(tally + j * 8, addProduct<f64>(v128.load(tally + j * 8), scales, v128.load(row + j * 8)));
  if (j < cols) store<f64>(tally + j * 8, at(tally, j) + sign * weight * at(row, j));
  store<f64>(tally + cols * 8, at(tally, cols) + sign * weight);
  store<f64>(tally + cols * 8, at(tally, cols + 1) + sign, 8);
}

/** Writes squared distances to the rounded candidates, unless the row lies too far out for that. */
function roughDistances(
  out: usize,
  row: usize,
  bytes: usize,
  points: usize,
  squares: usize,
  count: usize,
  unit: f64,
): bool {
  const rowSquare = inline.always(squareOf(row, bytes));
  const scales = f64x2.splat(unit * unit);
  for (let j: usize = 0; j < count; j += 4) {
    const dots = inline.always(fourDots(row, bytes, points + j * bytes));
    const four = inline.always(squaresFrom(dots, rowSquare, v128.load(squares + j * 4)));
    v128.store(out + j * 8, f64x2.mul(f64x2.convert_low_i32x4_u(four), scales));
    v128.store(out + j * 8, f64x2.mul(f64x2.convert_low_i32x4_u(v128.shuffle<i64>(four, four, 1, 0)), scales), 16);
  }
  return isInner(i32x4.extract_lane(rowSquare, 0));
}

/**
 * For each row and candidate, writes to `tried` the squared distance to the nearest centre if that candidate joined,
 * and adds it to the candidate's total. The column `chosen` of `tried` holds those distances so far.
 * They come from the int16 forms, unless `rough` is 0.
 */
export function tryCandidates(
  x: usize,
  weights: usize,
  first: usize,
  end: usize,
  cols: usize,
  candidates: usize,
  count: usize,
  tried: usize,
  chosen: i32,
  totals: usize,
  rough: usize,
  roughCandidates: usize,
  squares: usize,
  scale: usize,
): void {
  const bytes = roundedBytes(cols);
  for (let i = first; i < end; i++) {
    const out = tried + i * count * 8;
    const nearest = f64x2.splat(chosen < 0 ? f64.POSITIVE_INFINITY : at(out, chosen));
    const weight = f64x2.splat(weights ? at(weights, i) : 1);
    if (
      !rough ||
      !inline.always(roughDistances(out, rough + i * bytes, bytes, roughCandidates, squares, count, load<f64>(scale)))
    )
      inline.always(rowDistances(out, x + i * cols * 8, candidates, count, cols));
    for (let j: usize = 0; j < count * 8; j += 16) {
      const distances = f64x2.pmin(v128.load(out + j), nearest);
      v128.store(out + j, distances);
      v128.store(totals + j, addProduct<f64>(v128.load(totals + j), weight, distances));
    }
  }
}

/**
 * Lists the rows that may have changed cluster, by the triangle inequality (after Hamerly 2010, and Drake and Hamerly
 * 2012). A row has two margins: how much farther than its own centre its runner-up is at least, and how much any other
 * is. `moves` holds for each centre its own move, and that plus the largest of the others'.
 */
export function listDoubtful(
  labels: usize,
  runnersUp: usize,
  margins: usize,
  first: usize,
  end: usize,
  moves: usize,
  list: usize,
): usize {
  let found: usize = 0;
  for (let group = first; group < end; group += 64) {
    // Gathered as bits first: a store whose address depends on a row would hold up the next row's loads.
    let doubts: u64 = 0;
    for (let i = group, last = min(group + 64, end), bit: u64 = 1; i < last; i++, bit <<= 1) {
      const own = v128.load(moves + load<u32>(labels + i * 4) * 16);
      const loss = f64x2.add(own, v128.load64_zero(moves + load<u32>(runnersUp + i * 4) * 16));
      const left = f64x2.sub(v128.load(margins + i * 16), loss);
      v128.store(margins + i * 16, left);
      doubts |= bit & ((i64(i64x2.bitmask(f64x2.gt(left, f64x2.splat(0)))) - 3) >> 63);
    }
    for (; doubts; doubts &= doubts - 1) store<u32>(list + found++ * 4, group + usize(ctz(doubts)));
  }
  return found;
}

/** Writes each row's squared distance to its centre over its first margin, and returns their weighted sum. */
export function measure(
  x: usize,
  weights: usize,
  first: usize,
  end: usize,
  cols: usize,
  labels: usize,
  centers: usize,
  margins: usize,
): f64 {
  let sum: f64 = 0;
  for (let i = first; i < end; i++) {
    const distance = squaredDistance(x + i * cols * 8, centers + load<u32>(labels + i * 4) * cols * 8, cols);
    store<f64>(margins + i * 16, distance);
    sum += (weights ? at(weights, i) : 1) * distance;
  }
  return sum;
}

/** WebAssembly has no prefetch. Loads that wait for nothing overlap their cache misses just as well. */
function fetchRows(x: usize, rowBytes: usize, list: usize, listed: usize, sink: usize): void {
  let bits: u32 = 0;
  for (let n: usize = 0; n < listed; n++) {
    const row = x + load<u32>(list + n * 4) * rowBytes;
    for (let j: usize = 0; j < min<usize>(rowBytes, 512); j += 64) bits ^= load<u32>(row + j);
    bits ^= load<u32>(row + rowBytes - 4);
  }
  store<u32>(sink, bits);
}

/** Gives each listed row its nearest centre and new margins, and moves it between the tallies. The list has room for twice as many. */
export function reassign(
  x: usize,
  weights: usize,
  cols: usize,
  labels: usize,
  runnersUp: usize,
  margins: usize,
  centers: usize,
  columns: usize,
  clusters: usize,
  rough: usize,
  roughCenters: usize,
  roughColumns: usize,
  squares: usize,
  scale: usize,
  tallies: usize,
  spare: usize,
  list: usize,
  listed: usize,
): void {
  const bytes = roundedBytes(cols);
  const byRow = sumsByRow(cols, clusters);
  const width = byRow ? (clusters + 3) & ~3 : (clusters + 15) & ~15;
  const befores = list + listed * 4;
  // The rows that are wanted in float64: to settle them, or to move them.
  let wanted: usize = 0;
  // A long row is fetched ahead by the processor, while it computes.
  if (bytes <= 256) fetchRows(rough, bytes, list, listed, spare);
  for (let n: usize = 0; n < listed; n++) {
    const i = load<u32>(list + n * 4);
    const before: usize = load<u32>(labels + i * 4);
    const row = rough + i * bytes;
    const margin = margins + i * 16;
    const runnerUp = runnersUp + i * 4;
    const nearest =
      load<f64>(margin, 8) > 0 && clusters > 1
        ? inline.always(roughlyRankTwo(row, bytes, roughCenters, squares, before, scale, margin, runnerUp))
        : byRow
          ? inline.always(roughlyRankAll(true, row, cols, roughCenters, squares, width, scale, margin, runnerUp))
          : inline.always(roughlyRankAll(false, row, cols, roughColumns, squares, width, scale, margin, runnerUp));
    store<u32>(labels + i * 4, nearest);
    store<u32>(list + wanted * 4, i);
    store<u32>(befores + wanted * 4, before);
    wanted += usize(before !== nearest) | usize(!(load<f64>(margin) > 0));
  }
  fetchRows(x, cols * 8, list, wanted, spare);
  for (let n: usize = 0; n < wanted; n++) {
    const i = load<u32>(list + n * 4);
    const row = x + i * cols * 8;
    const margin = margins + i * 16;
    const runnerUp = runnersUp + i * 4;
    let nearest: usize = load<u32>(labels + i * 4);
    if (!(load<f64>(margin) > 0) && load<f64>(margin, 8) > 0 && clusters > 1)
      nearest = rankTwo(row, cols, centers, nearest, margin, runnerUp);
    if (!(load<f64>(margin) > 0)) {
      rowDistances(spare, row, columns, (clusters + 3) & ~3, cols);
      nearest = rankAll(spare, clusters, margin, runnerUp);
    }
    store<u32>(labels + i * 4, nearest);
    const before: usize = load<u32>(befores + n * 4);
    if (before === nearest) continue;
    const weight = weights ? at(weights, i) : 1;
    if (before < clusters) tallyRow(tallies + before * (cols + 2) * 8, row, cols, weight, -1);
    tallyRow(tallies + nearest * (cols + 2) * 8, row, cols, weight, 1);
  }
}

export function tallyAll(
  x: usize,
  weights: usize,
  first: usize,
  end: usize,
  cols: usize,
  labels: usize,
  tallies: usize,
): void {
  for (let i = first; i < end; i++) {
    const tally = tallies + load<u32>(labels + i * 4) * (cols + 2) * 8;
    tallyRow(tally, x + i * cols * 8, cols, weights ? at(weights, i) : 1, 1);
  }
}
