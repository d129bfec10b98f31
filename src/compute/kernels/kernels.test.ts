import { describe, expect, test } from "vitest";
import { Random } from "../../core/random.ts";
import { withArena, withScratch } from "./arena.ts";
import { blockKernels } from "./blocks.ts";
import { dotKernels } from "./dots.ts";
import { floatType, roundUp } from "./load.ts";
import { logLossKernels } from "./log-loss.ts";
import { productKernels } from "./product.ts";
import { tile } from "./tile.ts";

const random = new Random(1);
const upTo = (length) => Array.from({ length }, (_, i) => i);
const sum = (length, term) => upTo(length).reduce((total, i) => total + term(i), 0);

function randomTile(arena, precision, rows, cols, stride = cols + 3) {
  const values = arena.array(floatType(precision), rows * stride);
  values.set(values.map(() => random.normal()));
  return { ...tile(values.byteOffset, rows, cols, stride), values, at: (i, j) => values[i * stride + j] };
}

describe("arena", () => {
  test("scratch memory is reused, zeroed, and survives nesting and growth", () => {
    const first = withScratch((arena) => arena.array(Int32Array, 5).fill(7).byteOffset);
    withScratch((arena) => {
      const outer = arena.array(Int32Array, 5);
      expect([outer.byteOffset, ...outer]).toEqual([first, 0, 0, 0, 0, 0]);
      outer.fill(3);
      withScratch((inner) => inner.array(Float64Array, 1e6).fill(1));
      expect([...outer]).toEqual([3, 3, 3, 3, 3]);
    });
  });

  test("only large jobs get a memory of their own", () => {
    const memoryFor = (bytes) => withArena(bytes, (arena) => arena.memory);
    expect(memoryFor(1000)).toBe(memoryFor(1e6));
    expect(memoryFor(1e8)).not.toBe(memoryFor(1000));
  });

  test("a large arena serves again, zeroed, but never two jobs at once", () => {
    const [outer, inner] = withArena(5e7, (arena) => {
      const values = arena.array(Float64Array, 6e6);
      for (const at of [0, 511, 512, 5e6, 5e6 + 513, 6e6 - 1]) values[at] = at === 5e6 ? -0 : 1;
      return [arena.memory, withArena(5e7, (nested) => nested.memory)];
    });
    expect(inner).not.toBe(outer);
    withArena(5e7, (arena) => {
      expect(arena.memory).toBe(outer);
      expect(arena.array(Int32Array, 12e6).indexOf(1 << 31)).toBe(-1);
      expect(new Float64Array(arena.memory.buffer).indexOf(1)).toBe(-1);
      expect(withArena(5e7, (nested) => nested.memory)).toBe(inner);
    });
  });

  test("addresses above 2 GB work, and a job above 4 GB is refused", () => {
    withArena(3.1e9, (arena) => {
      arena.array(Float64Array, 3e9 / 8);
      const [a, b, c] = [1, 2, 3].map(() => randomTile(arena, 8, 4, 4));
      c.values.fill(0);
      productKernels(arena.memory, 8).addProduct(c, a, b);
      expect(c.at(1, 2)).toBe(sum(4, (k) => a.at(1, k) * b.at(k, 2)));
    });
    expect(() => withArena(5e9, () => {})).toThrow(/4\.7 GB/);
  });
});

describe.each([
  [4, 1e-4, Math.fround],
  [8, 1e-12, (x) => x],
])("%d-byte floats", (precision, tolerance, round) => {
  const shapes = [
    [1, 4, 4],
    [3, 20, 8],
    [7, 12, 300],
    [70, 36, 12],
  ];

  test.each(shapes)("a %d × %d product of depth %d has the bits of a plain loop", (rows, cols, depth) => {
    for (const transposed of [false, true]) {
      withScratch((arena) => {
        const a = randomTile(arena, precision, transposed ? depth : rows, transposed ? rows : depth);
        const b = randomTile(arena, precision, depth, cols);
        const c = randomTile(arena, precision, rows, cols);
        const expected = c.values.map((value, index) => {
          const [i, j] = [Math.floor(index / c.stride), index % c.stride];
          const term = (k) => round((transposed ? a.at(k, i) : a.at(i, k)) * b.at(k, j));
          return j < cols ? upTo(depth).reduce((total, k) => round(total + term(k)), value) : value;
        });
        productKernels(arena.memory, precision)[transposed ? "addTransposedProduct" : "addProduct"](c, a, b);
        expect([...c.values]).toEqual([...expected]);
      });
    }
  });

  test.each(shapes)("dots of %d rows with %d − 1 rows of length %d", (rows, cols, depth) => {
    withScratch((arena) => {
      const a = randomTile(arena, precision, rows, depth);
      const b = randomTile(arena, precision, cols - 1, depth);
      const c = randomTile(arena, precision, rows, cols - 1);
      const before = c.values.slice();
      dotKernels(arena.memory, precision).addDots(c, a, b);
      c.values.forEach((value, index) => {
        const [i, j] = [Math.floor(index / c.stride), index % c.stride];
        const added = j < c.cols ? sum(depth, (k) => a.at(i, k) * b.at(j, k)) : 0;
        expect(Math.abs(value - before[index] - added)).toBeLessThan(tolerance);
      });
    });
  });

  test.each([1, 3, 7, 10, 21])("sparse products with %d outputs", (outputs) => {
    withScratch((arena) => {
      const [rows, cols, height] = [13, 9, 16];
      const source = randomTile(arena, 8, rows, cols, cols);
      source.values.set(source.values.map((value) => (value > 0.5 ? value : 2)));
      const x = (i, j) => (i < rows ? (source.at(i, j) - 2) * 3 : 0);
      const [center, factor, block, spare] = [2, 3, 0, 0].map(
        (value) => arena.array(Float64Array, 400).fill(value).byteOffset,
      );
      const dense = randomTile(arena, precision, cols, outputs, roundUp(outputs, 16 / precision));
      const scores = randomTile(arena, precision, outputs, height, height);
      const { compress, addSparseProduct } = blockKernels(arena.memory);
      compress(precision, block, height, source.address, rows, cols, center, factor, 0, 0, 0);
      const check = (back, target, added) => {
        const expected = upTo(target.rows).map((i) => upTo(target.cols).map((j) => target.at(i, j) + added(i, j)));
        addSparseProduct(precision, back, scores.address, block, height, dense.address, outputs, spare);
        const errors = expected.flatMap((row, i) => row.map((value, j) => Math.abs(value - target.at(i, j))));
        expect(Math.max(...errors)).toBeLessThan(tolerance);
      };
      check(false, scores, (k, i) => sum(cols, (j) => x(i, j) * dense.at(j, k)));
      check(true, dense, (j, k) => sum(rows, (i) => x(i, j) * scores.at(k, i)));
    });
  });

  test.each([1, 3, 40])("the log loss of %d outputs, from tiny scores to huge ones", (outputs) => {
    for (const scale of [1e-3, 1, 10, 1e4]) {
      withScratch((arena) => {
        const rows = 24;
        const [scores, labels, weights] = [outputs, 1, 1].map((count) =>
          randomTile(arena, precision, count, rows, rows),
        );
        scores.values.set(scores.values.map((value) => value * scale));
        labels.values.set(upTo(rows).map((i) => i % Math.max(2, outputs)));
        weights.values.set(upTo(rows).map((i) => i % 5));
        const logs = upTo(rows).map((i) => {
          const row = outputs === 1 ? [0, scores.at(0, i)] : upTo(outputs).map((k) => scores.at(k, i));
          const top = Math.max(...row);
          return row.map((score) => score - top - Math.log(sum(row.length, (k) => Math.exp(row[k] - top))));
        });
        const sums = arena.array(Float64Array, outputs + 1);
        logLossKernels(arena.memory).addLoss(
          precision,
          sums.byteOffset,
          scores.address,
          labels.address,
          weights.address,
          rows,
          outputs,
        );
        const loss = -sum(rows, (i) => weights.values[i] * logs[i][labels.values[i]]);
        expect(Math.abs(sums[outputs] / loss - 1)).toBeLessThan(tolerance / 100);
        for (const k of upTo(outputs)) {
          const label = outputs === 1 ? 1 : k;
          const slope = (i) => weights.values[i] * (Math.exp(logs[i][label]) - +(labels.values[i] === label));
          for (const i of upTo(rows)) expect(Math.abs(scores.at(k, i) - slope(i))).toBeLessThan(tolerance / 100);
          expect(Math.abs(sums[k] - sum(rows, slope))).toBeLessThan(tolerance);
        }
      });
    }
  });
});
