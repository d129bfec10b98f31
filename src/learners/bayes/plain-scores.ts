// The steps of scores.as.ts in the same order, for the same bits: for single rows, and where there is no WebAssembly.
import type { Batch } from "../../core/predictor.ts";
import type { SparseRows } from "../../core/sparse.ts";
import { BERNOULLI, CATEGORICAL, GAUSSIAN, LARGEST_VALUE, MULTINOMIAL, type Opened } from "./layout.ts";

/** Gives the function that writes each row's probabilities. */
export function plainPredictor(model: Opened): (x: Batch, out: Float64Array) => void {
  const { classes } = model;
  const squares = new Float64Array(4 * classes);
  return ({ data, rows, cols, sparse, recheck }, out) => {
    recheck?.();
    for (let row = 0; row < rows; row++) scoreRow(model, data, row * cols, squares, out, row * classes);
    if (sparse) addTerms(model, sparse, 0, out);
    for (let row = 0; row < rows; row++) softmax(out, row * classes, classes);
  };
}

const bounded = (value: number): number => (Math.abs(value) > LARGEST_VALUE ? Math.sign(value) * LARGEST_VALUE : value);

/** A class has four sums of squares, as the kernel has four lanes. */
function scoreRow(
  model: Opened,
  data: Float64Array,
  from: number,
  squares: Float64Array,
  out: Float64Array,
  to: number,
): void {
  const { classes, starts, distributions, center, factor, table, offsets } = model;
  for (let k = 0; k < classes; k++) out[to + k] = offsets[k];
  squares.fill(0);
  for (let j = 0; j < distributions.length; j++) {
    const value = data[from + j];
    const distribution = distributions[j];
    let place = starts[j] + classes;
    let times = 1;
    if (Number.isNaN(value)) place = starts[j];
    else if (distribution === GAUSSIAN) {
      const scaled = bounded((value - center[j]) * factor[j]);
      for (let k = 0; k < classes; k++, place++) {
        const distance = scaled - table[place];
        squares[4 * k + (j & 3)] += distance * distance * table[place + classes];
      }
      continue;
    } else if (distribution === MULTINOMIAL && value !== 0) times = bounded(value);
    else if (distribution === CATEGORICAL) place += value * classes;
    else if (distribution !== BERNOULLI || value <= center[j]) continue;
    for (let k = 0; k < classes; k++) out[to + k] += times * table[place + k];
  }
  for (let k = 0, at = 0; k < classes; k++, at += 4)
    out[to + k] -= squares[at] + squares[at + 2] + (squares[at + 1] + squares[at + 3]);
}

/** To the scores of the rows from `first` on. */
export function addTerms(
  { classes, starts, table }: Opened,
  sparse: SparseRows,
  first: number,
  scores: Float64Array,
): void {
  const termsAt = starts[starts.length - 1];
  for (let row = first, to = 0; to < scores.length; row++, to += classes) {
    for (let at = sparse.starts[row]; at < sparse.starts[row + 1]; at++) {
      const from = termsAt + sparse.columns[at] * classes;
      for (let k = 0; k < classes; k++) scores[to + k] += sparse.values[at] * table[from + k];
    }
  }
}

function softmax(values: Float64Array, start: number, count: number): void {
  const end = start + count;
  let greatest = -Infinity;
  for (let i = start; i < end; i++) greatest = Math.max(greatest, values[i]);
  let total = 0;
  for (let i = start; i < end; i++) values[i] = expNegative(values[i] - greatest);
  for (let i = start; i < end; i += 2) total += i + 1 < end ? values[i] + values[i + 1] : values[i];
  for (let i = start; i < end; i++) values[i] /= total;
}

const ROUNDER = 6755399441055744 + 1023;

/** As in simd.as.ts. */
function expNegative(x: number): number {
  if (x < -600) return 0;
  const n = ROUNDER + x * Math.LOG2E - ROUNDER;
  const r = x + n * -0.693145751953125 + n * -1.4286068203094173e-6;
  let sum = 0;
  for (let k = 12, factorial = 479_001_600; k >= 0; factorial /= k--) sum = 1 / factorial + sum * r;
  return sum * 2 ** n;
}
