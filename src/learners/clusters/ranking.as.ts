// Finds a row's nearest centre, and the margins that steps.as.ts describes, in float64: for what rough.as.ts leaves open.
import { squaredDistance } from "../../compute/kernels/differences.as";

/** Where only `one` or the runner-up can be nearest. The second margin holds whichever wins. */
export function rankTwo(row: usize, cols: usize, centers: usize, one: usize, margins: usize, runnerUpAt: usize): usize {
  const rival: usize = load<u32>(runnerUpAt);
  const lead =
    sqrt(squaredDistance(row, centers + rival * cols * 8, cols)) -
    sqrt(squaredDistance(row, centers + one * cols * 8, cols));
  store<f64>(margins, abs(lead));
  store<u32>(runnerUpAt, lead > 0 ? rival : one);
  return lead > 0 ? one : rival;
}

/** Writes the margins and the runner-up from a row's squared distances to all centres, and gives the nearest. */
export function rankAll(distances: usize, clusters: usize, margins: usize, runnerUpAt: usize): usize {
  // Both lanes hold the same numbers: vectors are compared and selected without a branch, and scalars are not.
  let least = v128.load64_splat(distances);
  let second = f64x2.splat(f64.POSITIVE_INFINITY);
  let third = second;
  let index = i64x2.splat(0);
  let nearest = index;
  let runnerUp = index;
  for (let k: usize = 1; k < clusters; k++) {
    const distance = v128.load64_splat(distances + k * 8);
    const wins = f64x2.lt(distance, least);
    index = i64x2.add(index, i64x2.splat(1));
    runnerUp = v128.bitselect(nearest, v128.bitselect(index, runnerUp, f64x2.lt(distance, second)), wins);
    nearest = v128.bitselect(index, nearest, wins);
    third = f64x2.pmin(third, f64x2.pmax(second, distance));
    second = f64x2.pmin(second, f64x2.pmax(least, distance));
    least = f64x2.pmin(least, distance);
  }
  v128.store(margins, f64x2.sub(f64x2.sqrt(v128.shuffle<f64>(second, third, 0, 2)), f64x2.sqrt(least)));
  store<u32>(runnerUpAt, i32x4.extract_lane(runnerUp, 0));
  return i32x4.extract_lane(nearest, 0);
}
