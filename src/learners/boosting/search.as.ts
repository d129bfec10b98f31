import { subtractBins } from "./histogram.as";
import { FEATURE_BYTES } from "./layout.as";
import { bestGain } from "./scan.as";

/** Features whose gains are this close are tied, and the first wins, so that rounding does not choose. */
const TIE = 1 + 2e-6;

/**
 * Rates features `first` up to `end` of a node that was just built. Unless `sibling` is 0, it takes that histogram
 * from their parent's, and rates the sibling too while the bins are in cache. workspace.ts describes `gains`.
 */
export function rateFeatures(
  built: usize,
  builtSums: usize,
  sibling: usize,
  siblingSums: usize,
  first: usize,
  end: usize,
  cols: usize,
  sizes: usize,
  categories: usize,
  gains: usize,
  scratch: usize,
): void {
  for (let col = first; col < end; col++) {
    const offset = col * FEATURE_BYTES;
    const size = load<u32>(sizes + (col << 2));
    const isCategory = load<bool>(categories + col);
    const own = gains + (col << 2);
    const other = own + (cols << 2);
    if (load<f32>(own) > 0) store<f32>(own, bestGain(built + offset, size, isCategory, builtSums, scratch));
    if (sibling === 0) continue;
    subtractBins(sibling + offset, built + offset, size);
    if (load<f32>(other) > 0) store<f32>(other, bestGain(sibling + offset, size, isCategory, siblingSums, scratch));
  }
}

export function bestFeature(gains: usize, cols: usize): usize {
  let best: usize = 0;
  let bar = f64(load<f32>(gains)) * TIE;
  for (let col: usize = 1; col < cols; col++) {
    const gain = f64(load<f32>(gains + (col << 2)));
    if (!(gain > bar)) continue;
    best = col;
    bar = gain * TIE;
  }
  return best;
}

export function markFeatures(gains: usize, cols: usize, mark: f32): void {
  for (const end = gains + (cols << 2); gains < end; gains += 4) store<f32>(gains, mark);
}
