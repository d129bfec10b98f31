import { rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Random } from "../../src/core/random.ts";
import { runPeer } from "../peers.ts";
import { readSplit, type Split, splitAt } from "./arrays.ts";

const TEST_ROWS = 20_000;

/** scikit-learn's `make_classification`, plus noise. */
export function classes(rows: number, cols = 28, labels = 2): Split {
  const file = join(tmpdir(), `lernwerk-classes-${process.pid}`);
  runPeer("scikit-learn", "make_classes", { file, rows, testRows: TEST_ROWS, cols, labels });
  const split = readSplit(file);
  rmSync(file);
  return split;
}

/** Normals whose neighbouring columns correlate by 0.6, and a linear target with an R² near 0.89. */
export function linear(rows: number, cols: number, informative = cols, testRows = TEST_ROWS): Split {
  const random = new Random(1);
  const slopes = Float64Array.from({ length: cols }, (_, j) => (j < informative ? random.normal() : 0));
  const x = new Float64Array((rows + testRows) * cols);
  const signal = new Float64Array(rows + testRows);
  for (let i = 0; i < signal.length; i++) {
    for (let j = 0, value = random.normal(); j < cols; j++) {
      value = 0.6 * value + 0.8 * random.normal();
      x[i * cols + j] = value;
      signal[i] += slopes[j] * value;
    }
  }
  const sd = Math.sqrt(signal.reduce((sum, value) => sum + value ** 2, 0) / signal.length);
  return splitAt({ x, y: signal.map((value) => value / sd + 0.357 * random.normal()), cols }, rows);
}

/** Word counts: each row has 100 words, of which the common ones are most, and a tenth are its class's own. */
export function counts(rows: number, cols: number, labels: number, testRows = 2000): Split {
  const random = new Random(1);
  const y = new Float64Array(rows + testRows).map(() => random.below(labels));
  const x = new Float64Array(y.length * cols);
  y.forEach((label, row) => {
    for (let word = 0; word < 100; word++) {
      const rank = Math.floor(cols ** random.uniform());
      x[row * cols + (random.below(10) > 0 ? rank : (rank + 97 * label) % cols)]++;
    }
  });
  return splitAt({ x, y, cols }, rows);
}

/** The same rows with few distinct values in each column. */
export function rounded({ train, test }: Split): Split {
  const round = (value: number) => Math.round(value * 2) / 2;
  return { train: { ...train, x: train.x.map(round) }, test: { ...test, x: test.x.map(round) } };
}

/** Ten copies of the training rows. Each value moves by about 1%, so that no row repeats and zeros stay zeros. */
export function tenCopies({ train: { x, y, cols }, test }: Split): Split {
  const random = new Random(1);
  const moved = new Float64Array(10 * x.length).map((_, i) => x[i % x.length] * (1 + 0.01 * random.normal()));
  return { train: { x: moved, y: new Float64Array(10 * y.length).map((_, i) => y[i % y.length]), cols }, test };
}
