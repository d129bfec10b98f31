// The leader's work between rounds. workspace.ts describes the arrays.
import { copy, fill, get, put } from "../../compute/kernels/arrays.as";
import { squaredDistance } from "../../compute/kernels/differences.as";
import { combine, dot } from "../../compute/optimise/steps.as";
import { sumsByRow } from "./rough.as";

declare const cols: i32;
declare const clusters: i32;
declare const x: usize;
declare const weights: usize;
declare const centers: usize;
declare const columns: usize;
declare const roughCenters: usize;
declare const roughColumns: usize;
declare const errors: usize;
declare const moves: usize;
declare const candidates: usize;
declare const tried: usize;
declare const width: i32;
/** The first lane's tallies, and the bytes from there to the next's. */
declare const tallies: usize;
declare const laneBytes: usize;
declare const lanes: i32;
/** The tallies of all lanes together, with means in place of the sums. */
declare const means: usize;

const FLOAT32_EPSILON = 1.1920928955078125e-7;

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

/** Writes the centres' other forms. */
export function publishCenters(): void {
  const roughWidth = (clusters + 15) & ~15;
  let longest: f64 = 0;
  for (let cluster = 0; cluster < clusters; cluster++) {
    const center = centerOf(cluster);
    for (let j = 0; j < cols; j++) {
      const value = get<f64>(center, j);
      put<f64>(columns, j * ((clusters + 3) & ~3) + cluster, value);
      put<f32>(roughCenters, cluster * ((cols + 3) & ~3) + j, f32(value));
      put<f32>(roughColumns, j * roughWidth + cluster, f32(value));
    }
    longest = max(longest, sqrt(dot(center, center, cols)));
  }
  // A distance suffers from the sum's roundings and from the centre's number in its last bits. Beside that, rounding
  // moves the centre and the row, which is no longer than the centre and the distance together; and squares underflow.
  const terms = sumsByRow(cols, clusters) ? cols / 4 + 3 : cols;
  put<f64>(errors, 0, FLOAT32_EPSILON * (terms / 2 + 2 * roughWidth + 8));
  put<f64>(errors, 1, FLOAT32_EPSILON * 2 * longest + 1e-18 * roughWidth);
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

export function setCandidate(trial: i32, row: i32): void {
  for (let j = 0; j < cols; j++) put<f64>(candidates, j * width + trial, get<f64>(x + 8 * usize(row) * cols, j));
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
