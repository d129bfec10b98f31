// The leader's work between rounds. workspace.ts describes the arrays.
import { copy, fill, get, put } from "../../compute/kernels/arrays.as";
import { squaredDistance } from "../../compute/kernels/differences.as";
import { combine } from "../../compute/optimise/steps.as";
import { isInner, MOST_COLUMNS, PADDING, roundedBytes, roundPoint, squareOf, unitFor } from "./rounding.as";

declare const cols: i32;
declare const clusters: i32;
declare const x: usize;
declare const weights: usize;
declare const centers: usize;
declare const columns: usize;
declare const roughCenters: usize;
declare const roughColumns: usize;
declare const squares: usize;
declare const scale: usize;
declare const moves: usize;
declare const candidates: usize;
declare const roughCandidates: usize;
declare const candidateSquares: usize;
declare const tried: usize;
declare const width: i32;
/** The first lane's tallies, and the bytes from there to the next's. */
declare const tallies: usize;
declare const laneBytes: usize;
declare const lanes: i32;
/** The tallies of all lanes together, with means in place of the sums. */
declare const means: usize;

function meanOf(cluster: i32): usize {
  return means + 8 * cluster * (cols + 2);
}

function centerOf(cluster: i32): usize {
  return centers + 8 * cluster * cols;
}

/** Gives how many clusters have no rows. They keep their centres. */
export function findMeans(): i32 {
  const length = clusters * (cols + 2);
  fill<f64>(means, 0, length, 0);
  for (let lane = 0; lane < lanes; lane++) combine(means, 1, means, 1, tallies + lane * laneBytes, length);
  let empty = 0;
  for (let cluster = 0; cluster < clusters; cluster++) {
    const mean = meanOf(cluster);
    if (get<f64>(mean, cols + 1) === 0) {
      copy<f64>(mean, centerOf(cluster), cols);
      empty++;
    } else for (let j = 0; j < cols; j++) put<f64>(mean, j, get<f64>(mean, j) / get<f64>(mean, cols));
  }
  return empty;
}

/** The sum of the squared distances from the centres to the means. */
export function shift(): f64 {
  let sum: f64 = 0;
  for (let cluster = 0; cluster < clusters; cluster++) sum += squaredDistance(meanOf(cluster), centerOf(cluster), cols);
  return sum;
}

/** `meanSquare` is that of the rows' lengths. Gives the most by which rounding can change a margin. */
export function setScale(meanSquare: f64): f64 {
  // A margin is the difference of two distances, and each has two ends that move by up to half the root of `cols`.
  const steps = cols > MOST_COLUMNS ? f64.POSITIVE_INFINITY : 2 * sqrt(f64(cols)) + 0.01;
  put<f64>(scale, 0, unitFor(meanSquare));
  put<f64>(scale, 1, steps);
  return steps * unitFor(meanSquare);
}

/** Rounds a point into its row of `points`, and gives its squared length there. */
function roundInto(points: usize, index: i32, point: usize): u32 {
  const rounded = points + index * roundedBytes(cols);
  roundPoint(rounded, point, cols, load<f64>(scale));
  return i32x4.extract_lane(squareOf(rounded, roundedBytes(cols)), 0);
}

/** Writes the centres' other forms. */
export function publishCenters(): void {
  const roughWidth = (clusters + 15) & ~15;
  fill<u32>(squares, clusters, roughWidth, PADDING);
  for (let cluster = 0; cluster < clusters; cluster++) {
    const center = centerOf(cluster);
    put<u32>(squares, cluster, roundInto(roughCenters, cluster, center));
    for (let j = 0; j < cols; j++) put<f64>(columns, j * ((clusters + 3) & ~3) + cluster, get<f64>(center, j));
    for (let pair = 0; 2 * pair < cols; pair++)
      put<u32>(roughColumns, pair * roughWidth + cluster, get<u32>(roughCenters + cluster * roundedBytes(cols), pair));
  }
}

/** Moves the centres to the means, and notes the moves, by which the next round shrinks its margins. */
export function moveCenters(): void {
  let largest: f64 = 0;
  let second: f64 = 0;
  for (let cluster = 0; cluster < clusters; cluster++) {
    const move = sqrt(squaredDistance(meanOf(cluster), centerOf(cluster), cols));
    put<f64>(moves, 2 * cluster, move);
    second = max(second, min(largest, move));
    largest = max(largest, move);
    copy<f64>(centerOf(cluster), meanOf(cluster), cols);
  }
  for (let cluster = 0; cluster < clusters; cluster++) {
    const move = get<f64>(moves, 2 * cluster);
    put<f64>(moves, 2 * cluster + 1, move + (move === largest ? second : largest));
  }
  publishCenters();
}

/** Gives whether its int16 form can stand for it. */
export function setCandidate(trial: i32, row: i32): bool {
  const point = x + 8 * usize(row) * cols;
  for (let j = 0; j < cols; j++) put<f64>(candidates, j * width + trial, get<f64>(point, j));
  put<u32>(candidateSquares, trial, roundInto(roughCandidates, trial, point));
  return isInner(get<u32>(candidateSquares, trial));
}

/** The row from `first` on at which a running sum passes `amount`: of the weights, times a column of `tried` unless that is −1. */
export function rowAt(amount: f64, first: i32, end: i32, column: i32): i32 {
  let row = first;
  for (let sum: f64 = 0; row < end - 1; row++) {
    sum += (weights ? get<f64>(weights, row) : 1) * (column < 0 ? 1 : get<f64>(tried, row * width + column));
    if (sum > amount) break;
  }
  return row;
}
