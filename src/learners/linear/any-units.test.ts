import { describe, expect, test } from "vitest";
import { Random } from "../../core/random.ts";
import { elasticNet } from "./elastic-net.ts";
import { huberRegressor } from "./huber-regressor.ts";
import { lasso } from "./lasso.ts";
import { ridge } from "./ridge.ts";

/** The first three columns matter. The noise has a variance of 1/4, and the target one of about 14. */
function made(rows, cols, unitOf, seed = 1) {
  const random = new Random(seed);
  const plain = Array.from({ length: rows }, () => Array.from({ length: cols }, () => 1 + random.normal()));
  const y = plain.map(([a, b, c]) => 3 * a - 2 * b + c + random.normal() / 2);
  return { x: plain.map((row) => row.map((value, j) => value * unitOf(j))), y };
}

const twoLarge = (unit) => (j) => (j === 2 || j === 7 ? unit : 1);
const meanSquare = (a, b) => b.reduce((sum, value, i) => sum + (value - a[i]) ** 2, 0) / b.length;

describe.each([
  ["two columns of 10⁷", twoLarge(1e7)],
  ["two columns of 10¹⁴", twoLarge(1e14)],
  ["columns from 10⁻⁹ to 10⁹", (j) => 10 ** (((7 * j) % 19) - 9)],
])("wide ridge with %s", (_, unitOf) => {
  test.each([{ alpha: 1 }, { alpha: 1, fitIntercept: false }, {}])("leaves no gradient along any: %o", (options) => {
    const { x, y } = made(30, 45, unitOf);
    const weights = y.map((_, i) => 1 + (i % 3));
    const model = ridge({ ...options, standardize: false }).fit(x, y, { weights });
    const errors = model.predict(x).map((value, i) => weights[i] * (y[i] - value));
    model.coefficients.forEach((slope, j) => {
      const pull = errors.reduce((sum, error, i) => sum + error * x[i][j], 0);
      expect(Math.abs(pull - model.alpha * slope) / unitOf(j)).toBeLessThan(1e-8);
    });
  });
});

describe.each(Object.entries({ ridge, lasso, elasticNet }))(
  "%s chooses an alpha that lets small columns in",
  (_, factory) => {
    test.each([
      [300, 12],
      [80, 100],
    ])("on %i × %i", (rows, cols) => {
      for (const unit of [100, 1e7, 1e12]) {
        const [{ x, y }, fresh] = [made(rows, cols, twoLarge(unit)), made(300, cols, twoLarge(unit), 2)];
        const errorOf = (alpha) =>
          meanSquare(factory({ alpha, standardize: false }).fit(x, y).predict(fresh.x), fresh.y);
        expect(errorOf(null)).toBeLessThan(1.3 * Math.min(...[0.01, 0.1, 1, 10, 100].map(errorOf)));
      }
    });

    test("and words", () => {
      const { x, y } = made(200, 3, twoLarge(1e10));
      const records = x.map(([, , large], i) => ({
        large,
        text: `it was rated ${100 + Math.round(y[i])} by reader ${i}0`,
      }));
      expect(meanSquare(factory({ standardize: false }).fit(records, y).predict(records), y)).toBeLessThan(1);
    });
  },
);

test("wide huberRegressor answers the same once large columns are as good as unpenalised", () => {
  const [near, far] = [1e6, 1e13].map((unit) => {
    const { x, y } = made(30, 45, twoLarge(unit));
    const model = huberRegressor({ standardize: false }).fit(x, y);
    return model.predict(made(50, 45, twoLarge(unit), 2).x);
  });
  expect(meanSquare(near, far)).toBeLessThan(1e-8);
});

test("wide ridge with large columns fits light rows beside a heavy one as it does beside a fairly heavy one", () => {
  const [{ x, y }, fresh] = [made(30, 45, twoLarge(1e7)), made(50, 45, twoLarge(1e7), 2)];
  const [near, far] = [1e7, 1e16].map((heavy) => {
    const weights = y.map((_, i) => (i === 20 ? heavy : 1));
    return ridge({ alpha: 1, fitIntercept: false, standardize: false }).fit(x, y, { weights }).predict(fresh.x);
  });
  expect(meanSquare(near, far)).toBeLessThan(1e-12);
});

test("wide huberRegressor passes through few rows by its large columns alone", () => {
  const { x, y } = made(8, 40, (j) => (j < 12 ? 1e12 : 1));
  const model = huberRegressor({ standardize: false }).fit(x, y);
  expect(meanSquare(model.predict(x), y)).toBeLessThan(1e-20);
  expect(Math.max(...model.coefficients.map(Math.abs))).toBeLessThan(1e-10);
});

test.each(Object.entries({ ridge, huberRegressor }))("wide %s without a penalty ignores offsets", (_, factory) => {
  const unitOf = (j) => (j === 5 ? 1e-9 : 1);
  for (const seed of [1, 3, 4, 5]) {
    const [{ x, y }, fresh] = [made(13, 20, unitOf, seed), made(50, 20, unitOf, 2)];
    const [near, far] = [0, 2 ** 30].map((offset) => {
      // Eighths keep the shifted values exact, but not their mean.
      const shift = (row) => row.map((value, j) => (j < 3 ? offset + Math.round(8 * value) / 8 : value));
      return factory({ alpha: 0, standardize: false }).fit(x.map(shift), y).predict(fresh.x.map(shift));
    });
    expect(meanSquare(near, far)).toBeLessThan(1e-10);
  }
});
