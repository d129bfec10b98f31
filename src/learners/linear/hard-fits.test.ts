import { expect, test } from "vitest";
import { factorise } from "../../compute/linalg/factorise.ts";
import { leastSquares } from "../../compute/linalg/least-squares.ts";
import { refinedLeastSquares } from "../../compute/linalg/refined.ts";
import { matrixRows } from "../../compute/linalg/row-stream.ts";
import { Random } from "../../core/random.ts";
import { huberRegressor } from "./huber-regressor.ts";

test.each([1, 2, 3])("huberRegressor reaches least absolute deviations where σ is 0 (seed %i)", (seed) => {
  const random = new Random(seed);
  const x = Array.from({ length: 30 }, () => Array.from({ length: 25 }, () => random.normal()));
  const y = x.map(([first]) => first + random.normal() / random.normal());
  const model = huberRegressor({ alpha: 0 }).fit(x, y);
  expect(model.converged).toBe(true);
  expect(model.scale).toBeLessThan(1e-6);
  // Such a fit passes through as many rows as it has coefficients.
  expect(model.predict(x).filter((value, i) => Math.abs(value - y[i]) < 1e-5)).toHaveLength(26);
});

test.each([20, 29])("huberRegressor converges on 30 rows and %i columns", (cols) => {
  const random = new Random(1);
  for (let trial = 0; trial < 40; trial++) {
    const x = Array.from({ length: 30 }, () => Array.from({ length: cols }, () => random.normal()));
    const y = x.map(([first]) => first + random.normal() / random.normal());
    expect(huberRegressor().fit(x, y).converged).toBe(true);
  }
});

test.each([
  [{ alpha: 0 }, 1],
  [{ standardize: false }, 1000],
])("huberRegressor with %o takes the median where copies of a wide row disagree", (options, unit) => {
  const random = new Random(1);
  for (let trial = 0; trial < 20; trial++) {
    const rows = Array.from({ length: 25 }, () => Array.from({ length: 65 }, () => unit * random.normal()));
    const medians = rows.map(() => random.normal());
    const x = [...rows, ...rows.slice(0, 3), ...rows.slice(0, 3)];
    const y = [...medians, ...medians.slice(0, 3).map((v) => v + 4), ...medians.slice(0, 3).map((v) => v - 1)];
    const model = huberRegressor(options).fit(x, y);
    expect(model.converged).toBe(true);
    for (const [i, value] of model.predict(rows).entries()) expect(value).toBeCloseTo(medians[i], 5);
  }
});

test.each([
  [3000, {}, 1],
  [3000, { alpha: 300 }, 1e6],
  [3000, { alpha: 5, fitIntercept: false }, 50],
  [400, { alpha: 5 }, 50],
])("huberRegressor leaves no gradient on %i rows of 70 columns with %o and outliers of %d", (rows, options, far) => {
  const random = new Random(1);
  const x = Array.from({ length: rows }, () => Array.from({ length: 70 }, (_, j) => (j ? 1 + random.normal() : 2)));
  const y = x.map((row, i) => row[1] - 2 * row[2] + random.normal() * (i % 10 ? 1 : far));
  const weights = y.map((_, i) => 1 + (i % 3));
  const learner = huberRegressor({ ...options, standardize: false, tol: 1e-9 });
  const model = learner.fit(x, y, { weights });
  const { alpha, epsilon, fitIntercept } = learner.options;
  const clipped = model
    .predict(x)
    .map((value, i) => Math.max(-epsilon, Math.min(epsilon, (y[i] - value) / model.scale)));
  const sum = (term) => clipped.reduce((total, error, i) => total + weights[i] * term(error, i), 0);
  expect(model.converged).toBe(true);
  expect(sum((error) => error * error) / sum(() => 1)).toBeCloseTo(1, 6);
  if (fitIntercept) expect(sum((error) => error)).toBeCloseTo(0, 3);
  model.coefficients.forEach((slope, j) => {
    expect(sum((error, i) => error * x[i][j])).toBeCloseTo(alpha * slope, 3);
  });
});

// With σ = 0 the objective is 2ε·|5 − w·d| + alpha·|w|² for the lone row's distance d from the others, so w = ε·d / alpha.
test.each([1, 2, 30])("huberRegressor leans towards a lone row beside many equal ones, in %i columns", (cols) => {
  const distance = Array.from({ length: cols }, (_, j) => 1 / (j + 1));
  const x = [...Array.from({ length: 20 }, () => distance.map(() => 1)), distance.map((value) => 1 + value)];
  const y = x.map((_, i) => (i < 20 ? 0 : 5));
  for (const alpha of [1, 10, 100]) {
    const { coefficients } = huberRegressor({ alpha, standardize: false }).fit(x, y);
    for (const [j, value] of distance.entries()) expect(coefficients[j] * alpha).toBeCloseTo(1.35 * value, 3);
  }
});

test("huberRegressor takes the shortest slopes that pass through a few repeated rows", () => {
  const steps = [
    [0, 0, 0, 0],
    [1, 2, 3, 4],
    [2, -1, 4, -3],
  ];
  const picks = [...Array.from({ length: 32 }, (_, i) => i % 2), 2];
  const x = picks.map((pick) => steps[pick].map((value, j) => value + Math.sqrt(j + 2)));
  const y = picks.map((pick) => [0, 1, 3][pick]);
  const { coefficients } = huberRegressor({ standardize: false }).fit(x, y);
  // The two steps are orthogonal, and each has a squared length of 30.
  for (const [j, slope] of coefficients.entries()) expect(slope).toBeCloseTo((steps[1][j] + 3 * steps[2][j]) / 30, 5);
});

test.each([1e-4, 1e-6, 1e-9])(
  "huberRegressor gives a fit where a row of weight %d puts `tol` out of reach",
  (light) => {
    const x = [
      { size: 1.4, kind: "a" },
      { size: -1, kind: "b" },
    ];
    const learner = huberRegressor({ fitIntercept: false, tol: 1e-11 });
    expect(learner.fit(x, [2, 0], { weights: [light, 22] }).predict(x)[1]).toBeCloseTo(0, 6);
  },
);

test("refinement gives QR's answer on weighted, nearly dependent columns", () => {
  const [rows, cols, random] = [21_000, 70, new Random(1)];
  const data = new Float64Array(rows * cols).map(() => random.normal());
  for (let i = 0; i < rows; i++) data[i * cols + 1] = data[i * cols] + 1e-5 * data[i * cols + 1];
  const y = new Float64Array(rows).map((_, i) => 3 + data[i * cols] + random.normal());
  const problem = {
    source: matrixRows({ data, rows, cols }),
    y,
    weights: y.map((_, i) => 1 + (i % 3)),
    intercept: true,
  };
  const byQr = factorise(problem, 1);
  expect(byQr.method).toBe("qr");
  const wanted = leastSquares(byQr);
  refinedLeastSquares(problem, 1).forEach((value, j) => {
    expect(Math.abs(value - wanted[j])).toBeLessThan(1e-8 * (1 + Math.abs(wanted[j])));
  });
});
