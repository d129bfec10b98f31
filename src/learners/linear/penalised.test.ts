import { describe, expect, test } from "vitest";
import { matrixRows } from "../../compute/linalg/row-stream.ts";
import { CoordinateDescent } from "../../compute/penalised/coordinate-descent.ts";
import { ridgeErrors } from "../../compute/penalised/ridge.ts";
import { withSampler } from "../../compute/penalised/with-sampler.ts";
import { matrix } from "../../core/matrix.ts";
import { Random } from "../../core/random.ts";
import { elasticNet } from "./elastic-net.ts";
import peer from "./fixtures/penalised.json";
import given from "./fixtures/scikit-learn.json";
import { huberRegressor } from "./huber-regressor.ts";
import { lasso } from "./lasso.ts";
import { linearRegression } from "./linear-regression.ts";
import { polynomialRegression } from "./polynomial-regression.ts";
import { ridge } from "./ridge.ts";

const FACTORIES = { ridge, lasso, elasticNet, huberRegressor };
const gap = (a, b) => Math.max(...Array.from(b, (value, i) => Math.abs(a[i] - value)));
const fitOf = (model) => [model.intercept, ...model.coefficients];
const meanSquare = (a, b) => b.reduce((sum, value, i) => sum + (value - a[i]) ** 2, 0) / b.length;

/** Three columns matter. The noise has a variance of 1, and the target one of 15. */
function made(rows, cols, seed) {
  const random = new Random(seed);
  const x = Array.from({ length: rows }, () => Array.from({ length: cols }, () => random.normal()));
  return { x, y: x.map(([a, b, c]) => 3 * a - 2 * b + c + random.normal()) };
}

test.each(peer.cases)("$learner agrees with scikit-learn: $table, $options, weighted $weighted", (expected) => {
  const { learner, table, options, weighted, fit, scale } = expected;
  const weights = weighted ? given.weights : undefined;
  const model = FACTORIES[learner]({ ...options, tol: 1e-11, maxIter: 1e5 }).fit(given.tables[table], given.target, {
    weights,
  });
  // scikit-learn's L-BFGS stops once its objective has eight digits, whatever its tol.
  const byLbfgs = learner === "huberRegressor" || (learner === "ridge" && options.positive);
  expect(model.converged).toBe(true);
  expect(gap(fitOf(model), fit)).toBeLessThan(byLbfgs ? 5e-3 : 1e-7);
  if (scale) expect(model.scale / scale).toBeCloseTo(1, 3);
  else expect(fitOf(model).map((value) => value === 0)).toEqual(fit.map((value) => value === 0));
});

describe.each(["narrow", "wide"])("held-out errors on the %s table", (table) => {
  test.each([true, false])("are those of a fit to the other rows, intercept %s", (intercept) => {
    const rows = given.tables[table];
    const [y, weights] = [given.target, given.weights].map((values) => Float64Array.from(values));
    const folds = { count: 3, distinct: y.length, of: Uint8Array.from(y, (_, i) => i % 3) };
    const kept = weights.map((weight, i) => (i % 3 === 1 ? 0 : weight));
    const total = kept.reduce((sum, weight) => sum + weight);
    const errorOf = (factory, alpha) =>
      factory({ alpha, standardize: false, fitIntercept: intercept, tol: 1e-10 })
        .fit(rows, y, { weights: kept })
        .predict(rows)
        .reduce((sum, value, i) => sum + (weights[i] - kept[i]) * (value - y[i]) ** 2, 0);
    const source = matrixRows(matrix(rows.flat(), rows.length, rows[0].length));
    withSampler({ source, y, intercept }, 3, 1, (sampler) => {
      const part = sampler.split(weights, folds).parts[1];
      const lambdas = Float64Array.of(5, 1, 0.5);
      const errors = ridgeErrors(part, lambdas);
      const descent = new CoordinateDescent(part, { l1Ratio: 1, positive: false, tol: 1e-10, maxIter: 1e4 });
      lambdas.forEach((lambda, k) => {
        descent.solve(lambda);
        expect(errors[k] / errorOf(ridge, lambda * total)).toBeCloseTo(1, 5);
        expect(descent.heldOutError() / errorOf(lasso, lambda)).toBeCloseTo(1, 6);
      });
    });
  });
});

describe.each(Object.entries({ ridge, lasso, elasticNet }))("%s", (_, factory) => {
  test.each([
    [200, 10],
    [60, 55],
    [80, 300],
  ])("chooses a good alpha for %i × %i, and shows it", (rows, cols) => {
    const [{ x, y }, fresh] = [made(rows, cols, 1), made(500, cols, 2)];
    const error = (model) => meanSquare(model.predict(fresh.x), fresh.y);
    const model = factory().fit(x, y);
    const best = Math.min(
      ...[1e-3, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 100].map((alpha) => error(factory({ alpha }).fit(x, y))),
    );
    expect(error(model)).toBeLessThan(1.3 * best);
    expect(gap(fitOf(factory({ alpha: model.alpha }).fit(x, y)), fitOf(model))).toBeLessThan(1e-9);
  });

  test("is not misled by copies of rows", () => {
    const { x, y } = made(40, 30, 3);
    const thrice = factory().fit([...x, ...x, ...x], [...y, ...y, ...y]);
    expect(gap(fitOf(thrice), fitOf(factory().fit(x, y)))).toBeLessThan(1e-6);
  });

  test("is least squares with an alpha of 0", () => {
    const { x, y } = made(30, 4, 1);
    expect(fitOf(factory({ alpha: 0 }).fit(x, y))).toEqual(fitOf(linearRegression().fit(x, y)));
  });

  test("fits 50,000 columns, whose square would not fit in memory", () => {
    const { x, y } = made(12, 50_000, 1);
    expect(meanSquare(factory({ alpha: 0.01 }).fit(x, y).predict(x), y)).toBeLessThan(0.1);
  });
});

test("lasso says when it ran out of sweeps", () => {
  expect(lasso({ alpha: 1e-4, maxIter: 1, tol: 1e-12 }).fit(given.tables.wide, given.target).converged).toBe(false);
});

describe("huberRegressor", () => {
  const x = Array.from({ length: 10 }, (_, i) => [i + 1]);

  test.each([100, -1e6, 19])("finds y = 2x + 1 though y(9) = %d", (outlier) => {
    const model = huberRegressor().fit(
      x,
      x.map(([value]) => (value === 9 ? outlier : 2 * value + 1)),
    );
    expect(gap([...fitOf(model), model.scale], [1, 2, 0])).toBeLessThan(1e-6 + 1e-11 * Math.abs(outlier));
    expect(model.converged).toBe(true);
  });

  test("is not moved by how far off an outlier is", () => {
    const { x, y } = made(100, 3, 1);
    const [near, far] = [1e3, 1e9].map((outlier) => huberRegressor().fit(x, y.with(0, outlier)));
    expect(gap([...fitOf(far), far.scale], [...fitOf(near), near.scale])).toBeLessThan(1e-3);
  });
});

describe("polynomialRegression", () => {
  test.each(peer.polynomials)("agrees with scikit-learn: $options", ({ options, names, fit }) => {
    const x = given.tables.narrow.map((row) => row.slice(0, 3));
    const model = polynomialRegression(options).fit(x, given.target, { weights: given.weights });
    expect(model.featureNames).toEqual(names);
    expect(gap(fitOf(model), fit)).toBeLessThan(1e-8);
  });

  test.each([
    [1, 330378.79],
    [2, 189498.11],
    [3, 133259.47],
    [4, 158862.45],
  ])("of degree %i gives a salary of %d", (degree, salary) => {
    const y = [45, 50, 60, 80, 110, 150, 200, 300, 500, 1000].map((value) => 1000 * value);
    const model = polynomialRegression({ degree }).fit(
      y.map((_, i) => [i + 1]),
      y,
    );
    expect(model.predictOne([6.5])).toBeCloseTo(salary, 2);
  });

  test("fits a cubic through years", () => {
    const y = [20, 19, 12, 5, 4, 15, 44, 97, 180, 299];
    const model = polynomialRegression({ degree: 3 }).fit(
      y.map((_, i) => [2015 + i]),
      y,
    );
    expect(model.predictOne([2025])).toBeCloseTo(460, 9);
  });

  test("raises no indicator to a power, and multiplies no two levels", () => {
    const records = Array.from({ length: 60 }, (_, a) => ({ a, c: "ppprrs"[a % 6], y: a % 6 === 5 ? a * a : a }));
    const model = polynomialRegression({ degree: 3 }).fit(records, "y");
    expect(model.featureNames.join(" ")).toBe("a c=r c=s a^2 a*c=r a*c=s a^3 a^2*c=r a^2*c=s");
    expect(gap(model.coefficients, [1, 0, 0, 0, 0, -1, 0, 0, 1])).toBeLessThan(1e-8);
  });

  test.each([10, 12, 16])("beats the baseline with 10 unknowns and %i rows", (rows) => {
    const fresh = made(500, 3, 0);
    const errors = Array.from({ length: 20 }, (_, seed) => {
      const { x, y } = made(rows, 3, seed + 1);
      return meanSquare(polynomialRegression().fit(x, y).predict(fresh.x), fresh.y);
    });
    expect(errors.reduce((sum, error) => sum + error) / errors.length).toBeLessThan(0.6 * 15);
  });

  test("refuses too many terms", () => {
    const { x, y } = made(5, 200, 1);
    expect(() => polynomialRegression({ degree: 20 }).fit(x, y)).toThrow(/200 features gives more than 5000 terms/);
  });
});

test.each([
  ["well", () => 1],
  ["fairly", (j) => 0.99 ** j],
  ["badly", (j) => 0.97 ** j],
])("ridge on many %s conditioned wide rows leaves no gradient, on any thread count", (_, scaleOf) => {
  const { x: plain, y } = made(257, 2001, 4);
  const x = plain.map((row) => row.map((value, j) => 3 + value * scaleOf(j)));
  const weights = y.map((_, i) => 1 + (i % 2) / 4);
  for (const options of [{ alpha: 0.5 }, { alpha: 0.5, fitIntercept: false }, {}]) {
    const [model, shared] = [1, 3].map((threads) =>
      ridge({ ...options, standardize: false }).fit(x, y, { weights, threads }),
    );
    const errors = model.predict(x).map((value, i) => weights[i] * (y[i] - value));
    const pulls = x[0].map((_, j) => errors.reduce((sum, error, i) => sum + error * x[i][j], 0));
    expect(
      gap(
        pulls,
        model.coefficients.map((slope) => model.alpha * slope),
      ),
    ).toBeLessThan(1e-6);
    expect(shared.coefficients).toEqual(model.coefficients);
  }
});

test.each([1e-25, 1e25])("wide ridge is exact on values near %s, whose products leave float32", (unit) => {
  const { x, y } = made(120, 1501, 4);
  const fit = (scale, alpha) =>
    ridge({ alpha, standardize: false }).fit(
      x.map((row) => row.map((value) => value * scale)),
      y,
    );
  for (const alpha of [2, null]) {
    const [plain, scaled] = [fit(1, alpha), fit(unit, alpha && alpha * unit * unit)];
    expect(scaled.alpha / unit / unit / plain.alpha).toBeCloseTo(1, 9);
    expect(
      gap(
        scaled.coefficients.map((slope) => slope * unit),
        plain.coefficients,
      ),
    ).toBeLessThan(1e-9);
  }
});

test("wide ridge gives the same bits where threads share its passes", () => {
  const [rows, cols] = [401, 4001];
  const random = new Random(1);
  const x = { data: new Float64Array(rows * cols).map(() => random.uniform()), rows, cols };
  const y = new Float64Array(rows).map(() => random.uniform());
  for (const alpha of [1, null]) {
    const [alone, shared] = [1, 3].map((threads) => ridge({ alpha }).fit(x, y, { threads }).coefficients);
    expect(shared).toEqual(alone);
  }
});

test("lasso lets words in beside a number that pulls a thousand times harder", () => {
  const random = new Random(1);
  const records = Array.from({ length: 400 }, (_, i) => {
    const [size, word] = [random.normal(), random.below(8)];
    return { size, text: `this is word${word} in the note numbered ${i}`, y: 1000 * size + word + random.normal() / 4 };
  });
  const [seen, fresh] = [records.slice(0, 300), records.slice(300)];
  expect(
    meanSquare(
      lasso().fit(seen, "y").predict(fresh),
      fresh.map(({ y }) => y),
    ),
  ).toBeLessThan(1);
});
