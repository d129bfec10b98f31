// One round of decomposition: solves a working set on its own small matrix, then updates all residuals in one batch.
import { fill, get, put } from "../../compute/kernels/arrays.as";
import { PANEL } from "./forms.as";
import { addRow } from "./kernel-rows.as";
import { scatter } from "./points.as";
import {
  beta,
  cols,
  computeRows,
  downOffsets,
  entries,
  epsilon,
  lower,
  norms,
  pointOf,
  queryStarts,
  residuals,
  setOffsets,
  upOffsets,
  upper,
} from "./problem.as";
import { cachedRow, emptyCache, noteChange } from "./row-cache.as";
import { optimise } from "./smo.as";
import { bottom, count, emptySet, isWhole, members, top } from "./working-set.as";

// The set's points and the rows to compute for them, and then the arrays of smo.as.ts.
declare const setPanels: usize;
declare const setNorms: usize;
declare const setPoints: usize;
declare const setRows: usize;
declare const matrix: usize;
declare const diagonal: usize;
declare const up: usize;
declare const down: usize;
declare const gains: usize;
declare const setBeta: usize;
declare const setLower: usize;
declare const setUpper: usize;

const STEPS_PER_MEMBER = 100;
/** With fewer features, computing a kernel value is quicker than fetching it from a far part of the cache. */
const FEWEST_FEATURES_TO_COPY = 64;

export let steps: f64 = 0;
/** How often a coefficient has moved. */
export let moves: f64 = 0;

export function resetSteps(): void {
  steps = 0;
}

/** For a new problem, or one that has just shrunk or grown. */
export function forgetRows(): void {
  emptySet();
  if (isWhole) fillMatrix();
  else emptyCache();
}

export function move(variable: i32, value: f64): void {
  const change = value - get<f64>(beta, variable);
  if (isWhole) addRow(residuals, -change, matrixRow(variable), count);
  else noteChange(variable, change);
  put<f64>(beta, variable, value);
  setOffsets(variable);
  moves++;
}

function matrixWidth(): i32 {
  return (count + PANEL - 1) & -PANEL;
}

function matrixRow(place: i32): usize {
  return matrix + 4 * place * matrixWidth();
}

/** Copies the members into the set's panels, which hold zeros, or takes them out again. */
function placeMembers(erase: bool): void {
  for (let place = 0; place < count; place++) {
    const point = pointOf(get<i32>(members, place));
    scatter(setPanels, place, cols, queryStarts, entries, point, erase);
    put<f32>(setNorms, place, get<f32>(norms, point));
  }
}

/** A row that is copied from the cache has the same bits as one that is computed. */
function fillMatrix(): void {
  let missing = 0;
  for (let place = 0; place < count; place++) {
    const row = matrixRow(place);
    const from = !isWhole && cols >= FEWEST_FEATURES_TO_COPY ? cachedRow(get<i32>(members, place)) : 0;
    if (from) {
      for (let other = 0; other < count; other++) put<f32>(row, other, get<f32>(from, get<i32>(members, other)));
    } else {
      put<i32>(setPoints, missing, pointOf(get<i32>(members, place)));
      put<usize>(setRows, missing++, row);
    }
  }
  if (missing > 0) {
    placeMembers(false);
    computeRows(setPoints, setRows, missing, 0, setPanels, setNorms, (count + 7) & -8);
    placeMembers(true);
  }
  for (let place = 0; place < count; place++) put<f32>(diagonal, place, get<f32>(matrixRow(place), place));
}

/** Says whether any coefficient has moved. */
export function improveSet(tol: f64, mostSteps: f64): bool {
  if (!isWhole) fillMatrix();
  // Slopes are taken from the middle of the gap, so that float32 resolves a gap of any size.
  for (let place = 0; place < count; place++) {
    const i = get<i32>(members, place);
    const residual = get<f64>(residuals, i) - (top + bottom) / 2;
    put<f32>(up, place, f32(residual + get<f64>(upOffsets, i)));
    put<f32>(down, place, f32(residual + get<f64>(downOffsets, i)));
    put<f64>(setBeta, place, get<f64>(beta, i));
    put<f64>(setLower, place, get<f64>(lower, i));
    put<f64>(setUpper, place, get<f64>(upper, i));
  }
  const size = (count + 3) & -4;
  fill<f32>(up, count, size, -Infinity);
  fill<f32>(down, count, size, Infinity);
  const allowed = i32(min(mostSteps, STEPS_PER_MEMBER * count));
  steps += optimise(
    size,
    matrixWidth(),
    matrix,
    diagonal,
    up,
    down,
    gains,
    setBeta,
    setLower,
    setUpper,
    epsilon,
    f32(tol),
    allowed,
  );
  let moved = false;
  for (let place = 0; place < count; place++) {
    const i = get<i32>(members, place);
    if (get<f64>(setBeta, place) === get<f64>(beta, i)) continue;
    move(i, get<f64>(setBeta, place));
    moved = true;
  }
  return moved;
}
