// A row's loss, and its derivatives by the output layer's sums; kernels.ts describes them.
import { expNegative, logFromOne, sumLanes } from "../../compute/kernels/simd.as";

/** Smaller derivatives move no weight, and would lead to subnormal products. */
function kept(delta: f64): f32 {
  return abs(delta) < 1e-12 ? 0 : f32(delta);
}

function logarithm(value: f32): f64 {
  return f32x4.extract_lane(inline.always(logFromOne<f32>(f32x4.splat(value))), 0);
}

function squared(sums: usize, deltas: usize, units: i32, targets: usize, share: f64): f64 {
  let total: f64 = 0;
  for (let k = 0; k < units; k++) {
    const error = f64(load<f32>(sums + 4 * k)) - load<f64>(targets + 8 * k);
    store<f32>(deltas + 4 * k, kept(error * share));
    total += error * error;
  }
  return total / (2 * units);
}

function binary(sums: usize, deltas: usize, label: f64, share: f64): f64 {
  const sign = 1 - 2 * label;
  const against = sign * load<f32>(sums);
  const small = f32x4.extract_lane(inline.always(expNegative<f32>(f32x4.splat(f32(-abs(against))))), 0);
  store<f32>(deltas, kept((sign * share * (against > 0 ? 1 : small)) / (1 + small)));
  return max(against, 0) + logarithm(1 + small);
}

function multinomial(sums: usize, deltas: usize, units: i32, label: i32, share: f64): f64 {
  let greatest = f32x4.splat(load<f32>(sums));
  for (let k = 1; k < units; k++) greatest = f32x4.pmax(greatest, v128.load32_splat(sums + 4 * k));
  let totals = f32x4.splat(0);
  for (let k = 0; k < units; k += 4) {
    const isUnit = i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(units - k));
    const odds = v128.and(isUnit, inline.always(expNegative<f32>(f32x4.sub(v128.load(sums + 4 * k), greatest))));
    v128.store(deltas + 4 * k, odds);
    totals = f32x4.add(totals, odds);
  }
  const total = sumLanes<f32>(totals);
  store<f32>(deltas + 4 * label, load<f32>(deltas + 4 * label) - total);
  const scale = share / total;
  for (let k = 0; k < units; k++) store<f32>(deltas + 4 * k, kept(scale * load<f32>(deltas + 4 * k)));
  return logarithm(total) + f64(f32x4.extract_lane(greatest, 0) - load<f32>(sums + 4 * label));
}

export function writeLosses(
  losses: usize,
  sums: usize,
  deltas: usize,
  rowBytes: usize,
  units: i32,
  classifies: bool,
  targets: usize,
  shares: usize,
  first: i32,
  rows: i32,
): void {
  for (let row = first; row < first + rows; row++) {
    const at = row * rowBytes;
    const share = load<f64>(shares + 8 * row);
    let loss: f64;
    if (!classifies) loss = squared(sums + at, deltas + at, units, targets + 8 * row * units, share);
    else if (units === 1) loss = binary(sums + at, deltas + at, load<f64>(targets + 8 * row), share);
    else loss = multinomial(sums + at, deltas + at, units, i32(load<f64>(targets + 8 * row)), share);
    store<f64>(losses + 8 * row, loss);
  }
}
