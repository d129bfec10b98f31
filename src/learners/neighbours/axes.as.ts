// The trial of some axes on a sample of float32 rows; axes.ts describes it.
import { add, fill, get, put } from "../../compute/kernels/arrays.as";
import { addProduct, sumLanes } from "../../compute/kernels/simd.as";
import { AXES_STEP, TRIAL_NEIGHBOURS } from "./trial.as";

/** Float32 values from −1 to 1, from a linear congruential generator. */
export function fillNoise(to: usize, length: i32): void {
  for (let i = 0, state = 0; i < length; i++) {
    state = state * 1664525 + 1013904223;
    put<f32>(to, i, f32(state) / 2147483648.0);
  }
}

function squaredGap(a: usize, b: usize, length: usize): f32 {
  let sums = f32x4.splat(0);
  for (const end = a + (length & ~3) * 4; a !== end; a += 16, b += 16) {
    const difference = f32x4.sub(v128.load(a), v128.load(b));
    sums = addProduct<f32>(sums, difference, difference);
  }
  let sum = sumLanes<f32>(sums);
  for (let j = 0; j < i32(length & 3); j++)
    sum += (get<f32>(a, j) - get<f32>(b, j)) * (get<f32>(a, j) - get<f32>(b, j));
  return sum;
}

/** Adds for each step of axes how many rows it leaves in for one of them. `nearest` has room for it and its neighbours. */
export function addSurvivors(
  survivors: usize,
  query: usize,
  x: usize,
  projected: usize,
  rows: usize,
  cols: usize,
  axes: usize,
  nearest: usize,
): void {
  fill<f32>(nearest, 0, TRIAL_NEIGHBOURS + 1, Infinity);
  for (let i: usize = 0; i < rows; i++) {
    const distance = squaredGap(x + query * cols * 4, x + i * cols * 4, cols);
    let place = TRIAL_NEIGHBOURS;
    if (distance >= get<f32>(nearest, place)) continue;
    for (; place > 0 && get<f32>(nearest, place - 1) > distance; place--)
      put<f32>(nearest, place, get<f32>(nearest, place - 1));
    put<f32>(nearest, place, distance);
  }
  for (let i: usize = 0; i < rows; i++) {
    let bound: f32 = 0;
    for (let axis: usize = 0; axis < axes; axis += AXES_STEP) {
      bound += squaredGap(projected + (query * axes + axis) * 4, projected + (i * axes + axis) * 4, AXES_STEP);
      if (bound > get<f32>(nearest, TRIAL_NEIGHBOURS)) break;
      add<i32>(survivors, i32(axis / AXES_STEP), 1);
    }
  }
}
