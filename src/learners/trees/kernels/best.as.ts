// The best cut of the node in hand, so far.
import { impurity, weight } from "./node.as";
import { minLeafShare } from "./settings.as";

/** Gains closer than this share of the node's impurity are a tie, which the first wins whatever the rounding. */
const TIE = 1e-10;
/** A lighter side's weight would be lost in the rounding of the node's. */
const LIGHTEST_SHARE = 1e-14;

// Which way the node's gaps go.
export const LEFT = 0;
export const RIGHT = 1;
export const NO_GAPS = 2;

export let tie: f64 = 0;
/** The least weight of a side. */
export let lightest: f64 = 0;
let minLeafWeight: f64 = 0;

/** The fall in impurity, times weight; −∞ before any cut. A cut without gain counts, since later ones may gain. */
export let gain: f64 = 0;
export let leftWeight: f64 = 0;
export let bestFeature: usize = 0;
export let gapSide = NO_GAPS;
/** The cut lies between two slots of these keys. If there are none, the values up to `limit` go left. */
export let bestKeys: usize = 0;
export let leftSlot: u32 = 0;
export let rightSlot: u32 = 0;
export let limit: f64 = 0;

export function setTreeWeight(all: f64): void {
  minLeafWeight = minLeafShare * all;
}

export function startCuts(): void {
  tie = impurity * TIE;
  lightest = max(minLeafWeight, weight * LIGHTEST_SHARE);
  gain = -Infinity;
}

export function setGain(value: f64): void {
  gain = value;
}

export function record(cutGain: f64, cutLeftWeight: f64): void {
  gain = cutGain;
  leftWeight = cutLeftWeight;
}

export function keepSlots(feature: usize, keys: usize, left: u32, right: u32, side: i32): void {
  bestFeature = feature;
  bestKeys = keys;
  leftSlot = left;
  rightSlot = right;
  gapSide = side;
}

export function keepLimit(feature: usize, value: f64): void {
  bestFeature = feature;
  bestKeys = 0;
  gapSide = NO_GAPS;
  limit = value;
}

export function setLimit(value: f64): void {
  limit = value;
}
