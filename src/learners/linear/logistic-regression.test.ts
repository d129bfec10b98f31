import { expect, test } from "vitest";
import { loadModel } from "../../catalog/load-model.ts";
import { matrix } from "../../core/matrix.ts";
import { Random } from "../../core/random.ts";
import peer from "./fixtures/scikit-learn.json";
import { linearSvc } from "./linear-svc.ts";
import { logisticRegression } from "./logistic-regression.ts";

const gap = (a, b) => b.reduce((largest, value, i) => Math.max(largest, Math.abs(a[i] - value)), 0);

test.each(peer.logistic)("agrees with scikit-learn: $table, $classes classes, $options", (expected) => {
  const x = peer.tables[expected.table];
  const model = logisticRegression({ ...expected.options, tol: 1e-10, maxIter: 2000 }).fit(
    x,
    peer.labels[expected.table + expected.classes],
    { weights: expected.weighted ? peer.weights : undefined },
  );
  expect(model.converged).toBe(true);
  expect(gap(model.predictProba(x).data, expected.probabilities)).toBeLessThan(1e-6);
  // With an even number of classes, a pure L1 penalty has a stretch of equally good coefficients.
  if (expected.classes === 2)
    expect(model.coefficients.data.filter((value) => value === 0).length).toBe(expected.zeros);
});

test.each([2, 4])("coefficients and intercept give the probabilities of %d classes", (classes) => {
  const [row] = peer.tables.narrow;
  const model = logisticRegression().fit(peer.tables.narrow, peer.labels[`narrow${classes}`]);
  const { data, rows, cols } = model.coefficients;
  expect([rows, cols]).toEqual([classes === 2 ? 1 : 4, 5]);
  const scores = Array.from(model.intercept, (b, k) =>
    row.reduce((sum, value, j) => sum + value * data[k * cols + j], b),
  );
  const odds = (classes === 2 ? [0, ...scores] : scores).map(Math.exp);
  const total = odds.reduce((sum, value) => sum + value);
  expect(
    gap(
      model.predictProba([row]).data,
      odds.map((value) => value / total),
    ),
  ).toBeLessThan(1e-12);
});

test("timestamps a day apart", () => {
  const x = [1, 2, 3, 4, 5, 6, 7, 8].map((day) => [1.7e9 + 86_400 * day]);
  const { data } = logisticRegression({ penalty: null, tol: 1e-8 }).fit(x, [0, 0, 1, 0, 1, 0, 1, 1]).predictProba(x);
  expect(gap([data[1], data[15]], [0.1111, 0.8889])).toBeLessThan(1e-4);
});

test.each([
  [{}, [0, 0, 0, 1, 1, 1]],
  [{ penalty: null }, [0, 0, 0, 1, 1, 1]],
  [{ penalty: null, tol: 0 }, [0, 0, 0, 1, 1, 1]],
  [{ penalty: null }, [0, 0, 1, 1, 2, 2]],
  [{ penalty: null, tol: 0 }, [0, 0, 1, 1, 2, 2]],
  [{}, [0, 1]],
])("separable data is separated by a finite model: %o %j", (options, y) => {
  const x = y.map((_, i) => [i, 5]);
  const model = logisticRegression(options).fit(x, y);
  expect(model.predict(x)).toEqual(y);
  expect(model.coefficients.data.every((value) => Math.abs(value) < 1000)).toBe(true);
});

test("a fit that runs out of iterations says so", () => {
  const model = logisticRegression({ maxIter: 2 }).fit(peer.tables.wide, peer.labels.wide4);
  expect([model.converged, model.iterations]).toEqual([false, 2]);
});

test.each([
  [40_001, 9, 2, 1],
  [20_001, 9, 3, 1],
  [6001, 70, 7, 1],
  [6001, 150, 2, 0.1],
  [3001, 150, 19, 0.1],
])("%d × %d, %d classes, density %d: float32 is close, and bits never vary", async (rows, cols, classes, density) => {
  const random = new Random(2);
  const values = new Float64Array(rows * cols).map(() => (random.uniform() < density ? random.normal() + 1 : 0));
  const y = Array.from({ length: rows }, (_, i) => {
    const scores = Array.from({ length: classes }, (_, k) => values[i * cols + k] + random.normal());
    return scores.indexOf(Math.max(...scores));
  });
  const x = matrix(values, rows, cols);
  const model = logisticRegression().fit(x, y, { threads: 1 });
  const tight = logisticRegression({ tol: 1e-10, maxIter: 1000 }).fit(x, y);
  expect([model.converged, tight.converged]).toEqual([true, true]);
  const { data } = model.predictProba(x);
  expect(gap(data, tight.predictProba(x).data)).toBeLessThan(0.02);
  for (const threads of [2, 2, 3])
    expect(logisticRegression().fit(x, y, { threads }).toBytes()).toEqual(model.toBytes());
  expect((await logisticRegression().fitAsync(x, y)).toBytes()).toEqual(model.toBytes());
  expect(loadModel(model.toBytes()).predictProba([values.subarray(0, cols)]).data).toEqual(data.slice(0, classes));
});

test.each([
  ["plain", {}, (value) => value],
  ["0/1", {}, (value) => +(value > 0)],
  ["far", {}, (value, at) => (at === 5 ? 1e4 : value)],
  ["small", { standardize: false, fitIntercept: false }, (value, at) => (at % 135 > 9 ? value / 1000 : value + 1)],
])("leaves no gradient on a million %s values", (_, options, change) => {
  const [rows, cols, random] = [8001, 135, new Random(1)];
  const data = new Float64Array(rows * cols).map((_, at) => change(random.normal(), at));
  const y = Array.from({ length: rows }, (_, i) => +(data[i * cols] - data[i * cols + 134] > random.normal()));
  const model = logisticRegression({ ...options, standardize: false }).fit(matrix(data, rows, cols), y);
  const chances = model.predictProba(matrix(data, rows, cols)).data;
  model.coefficients.data.forEach((slope, j) => {
    const gradient = y.reduce((sum, label, i) => sum + (chances[2 * i + 1] - label) * data[i * cols + j], slope);
    const size = Math.sqrt(y.reduce((sum, _, i) => sum + data[i * cols + j] ** 2, 20) / rows);
    expect(Math.abs(gradient) / rows / size).toBeLessThan(2e-4);
  });
});

test("l1Ratio alone chooses the penalty, and choices may be spelt as in scikit-learn", () => {
  const x = Array.from({ length: 40 }, (_, i) => [i % 7, (i * 5) % 11]);
  const y = x.map(([a], i) => a + (i % 3) > 4);
  const answers = (options) =>
    logisticRegression({ C: 0.2, ...options })
      .fit(x, y)
      .predictProba(x).data;
  expect(answers({ l1Ratio: 1 })).toEqual(answers({ penalty: "l1" }));
  expect(answers({ l1Ratio: 1 })).not.toEqual(answers({}));
  expect(linearSvc({ loss: "squared_hinge" }).options.loss).toBe("squaredHinge");
});
