import { expect, test } from "vitest";
import { refusal } from "../../../tests/support/refusal.ts";
import { dot } from "../../compute/linalg/vectors.ts";
import { matrix } from "../../core/matrix.ts";
import { Random } from "../../core/random.ts";
import { pca } from "./pca.ts";

const near = (values, digits) => Array.from(values, (value) => expect.closeTo(value, digits));

/** Rows from `rank` directions of falling strength. */
function lowRank(rows, cols, rank) {
  const random = new Random(rows);
  const [left, right] = [rows, cols].map((size) => new Float64Array(size * rank).map(() => random.normal()));
  const scaled = left.map((value, at) => value * 0.7 ** (at % rank));
  const value = (_, at) => 5 + dot(scaled, right, rank, Math.floor(at / cols) * rank, (at % cols) * rank);
  return matrix(new Float64Array(rows * cols).map(value), rows, cols);
}

test("finds a known ellipse, with the largest entries positive", () => {
  const rows = [
    [13, 4],
    [7, -4],
    [9.2, 0.6],
    [10.8, -0.6],
  ];
  const model = pca({ standardize: false }).fit(rows);
  expect([...model.components.data]).toEqual(near([0.6, 0.8, 0.8, -0.6], 12));
  expect([...model.explainedVariance]).toEqual(near([50 / 3, 2 / 3], 12));
  expect([...model.explainedVarianceRatio]).toEqual(near([25 / 26, 1 / 26], 12));
  expect([...model.transform(rows).data]).toEqual(near([5, 0, -5, 0, 0, -1, 0, 1], 12));
  const kept = [0.96, 0.97, 1].map((nComponents) => pca({ nComponents, standardize: false }).fit(rows).components.rows);
  expect(kept).toEqual([1, 2, 1]);
});

test.each([
  [60, 9, "full"],
  [9, 60, "full"],
  [60, 9, "randomized"],
  [9, 60, "randomized"],
])("%i × %i by %s: orthonormal beyond the rank, whitened, and undone by inverseTransform", (rows, cols, svdSolver) => {
  const x = lowRank(rows, cols, 5);
  const model = pca({ svdSolver, whiten: true }).fit(x);
  const { data } = model.components;
  for (let k = 0; k < 9; k++)
    for (let i = 0; i <= k; i++) expect(dot(data, data, cols, i * cols, k * cols)).toBeCloseTo(Number(i === k), 10);
  const coordinates = model.transform(x);
  const variances = new Float64Array(9);
  coordinates.data.forEach((value, at) => {
    variances[at % 9] += value ** 2 / (rows - 1);
  });
  expect([...variances]).toEqual(near([1, 1, 1, 1, 1, 0, 0, 0, 0], 9));
  expect([...model.inverseTransform(coordinates).data]).toEqual(near(x.data, 9));
});

test("the randomized solver finds the exact one's leading components, with weights too", () => {
  for (const x of [lowRank(200, 90, 40), lowRank(90, 200, 40)]) {
    const weights = Array.from({ length: x.rows }, (_, row) => 1 + (row % 3));
    const [exact, drawn] = ["full", "randomized"].map((svdSolver) =>
      pca({ nComponents: 4, svdSolver }).fit(x, { weights }),
    );
    expect([...drawn.components.data]).toEqual(near(exact.components.data, 8));
    expect([...drawn.explainedVarianceRatio]).toEqual(near(exact.explainedVarianceRatio, 10));
  }
});

test("an unscaled column in small units keeps its variance", () => {
  const signs = (row, bit) => ((row >> bit) & 1 ? 1 : -1);
  // Each column is a small part of its own, and a share of the larger ones' parts.
  const rows = Array.from({ length: 8 }, (_, row) => {
    const [a, b, c] = [0, 1, 2].map((bit) => signs(row, bit));
    return [a + b, 1e-8 * (a + b + c), 1e8 * a];
  });
  const variances = pca({ standardize: false }).fit(rows).explainedVariance;
  expect([1e16, 1, 1e-16].map((expected, k) => variances[k] / expected)).toEqual(near([8 / 7, 8 / 7, 8 / 7], 9));
});

test("filled gaps leave the shares summing to 1", () => {
  const model = pca({ standardize: false }).fit([
    [1, 2],
    [null, 5],
    [4, 1],
    [9, null],
    [3, 3],
  ]);
  expect(model.explainedVarianceRatio.reduce((sum, share) => sum + share)).toBeCloseTo(1, 12);
});

test("refuses what it cannot fit or undo", () => {
  const x = lowRank(6, 3, 2);
  expect(() => pca({ nComponents: 4 }).fit(x)).toThrow(refusal("BAD_OPTION", { message: /at most 3/ }));
  expect(() => pca({ nComponents: 0.5, svdSolver: "randomized" }).fit(x)).toThrow(refusal("BAD_OPTION"));
  const model = pca({ nComponents: 2 }).fit(x);
  expect(() => model.inverseTransform([[1, 2, 3]])).toThrow(refusal("BAD_DATA"));
  expect(() => model.inverseTransform([[1, null]])).toThrow(refusal("BAD_VALUE", { row: 1 }));
  expect(() =>
    pca({ standardize: false }).fit([
      [1e200, 1],
      [-1e200, 2],
      [0, 4],
    ]),
  ).toThrow(refusal("FIT_FAILED"));
  const record = (row) => Object.fromEntries(Array.from({ length: 70 }, (_, j) => [`c${j}`, `v${row % 250}`]));
  const levels = Array.from({ length: 250 }, (_, row) => record(row));
  const wide = Array.from({ length: 17_000 }, (_, row) => levels[row % 250]);
  expect(() => pca().fit(wide)).toThrow(refusal("LIMIT_EXCEEDED", { message: /randomized/ }));
});

test("data that is mostly zeros gives the components of the dense solvers, on any thread count", () => {
  const random = new Random(1);
  const [rows, cols] = [1500, 70];
  const cell = (_, at) => (at % cols < 3 ? 1e6 + random.normal() : random.below(10) === 0 ? at % cols : 0);
  const x = matrix(new Float64Array(rows * cols).map(cell), rows, cols);
  const weights = Array.from({ length: rows }, (_, row) => 1 + (row % 3));
  for (const standardize of [true, false]) {
    const model = pca({ standardize }).fit(x, { weights, threads: 1 });
    const dense = pca({ standardize, svdSolver: "randomized" }).fit(x, { weights });
    expect([...model.explainedVariance]).toEqual(near(dense.explainedVariance, 8));
    expect([...model.components.data]).toEqual(near(dense.components.data, 7));
    expect(pca({ standardize }).fit(x, { weights, threads: 3 }).toBytes()).toEqual(model.toBytes());
  }
});

test.each([
  ["dense", 1],
  ["mostly zero", 6],
])("a few components of much %s data are the exact solver's to six digits, on any thread count", (_, every) => {
  const random = new Random(2);
  const [rows, cols] = [22_001, 71];
  const cell = (_, at) => 1e9 + (random.below(every) === 0 ? (1 + random.normal()) * 0.8 ** (at % cols) : 0);
  const x = matrix(new Float64Array(rows * cols).map(cell), rows, cols);
  const weights = Array.from({ length: rows }, (_, row) => 1e-60 * (1 + (row % 3)));
  const fit = (svdSolver, threads) =>
    pca({ nComponents: 5, standardize: false, svdSolver }).fit(x, { weights, threads });
  const [rough, exact] = [fit("auto", 1), fit("full", 1)];
  expect([...rough.explainedVariance]).not.toEqual([...exact.explainedVariance]);
  expect([...rough.explainedVariance]).toEqual(near(exact.explainedVariance, 6));
  expect([...rough.components.data]).toEqual(near(exact.components.data, 6));
  expect(fit("auto", 3).toBytes()).toEqual(rough.toBytes());
});

test("a faint component of much data is found in float64", () => {
  const random = new Random(3);
  const [rows, cols] = [30_000, 60];
  const common = new Float64Array(rows).map(() => random.normal());
  const cell = (_, at) => common[Math.floor(at / cols)] + 1e-4 * random.normal();
  const x = matrix(new Float64Array(rows * cols).map(cell), rows, cols);
  const [auto, full] = ["auto", "full"].map((svdSolver) => pca({ nComponents: 2, svdSolver }).fit(x));
  expect(auto.explainedVariance).toEqual(full.explainedVariance);
  expect(auto.explainedVariance[1] / 1e-8).toBeCloseTo(1.1, 1);
});

test("some components of much wide data are the exact solver's to five digits, on any thread count", () => {
  const random = new Random(4);
  const [rows, cols] = [131, 2003];
  const x = matrix(
    new Float64Array(rows * cols).map((_, at) => 1e9 + random.normal() * 0.98 ** (at % cols)),
    rows,
    cols,
  );
  const fit = (svdSolver, threads) => pca({ nComponents: 9, standardize: false, svdSolver }).fit(x, { threads });
  const [rough, exact] = [fit("auto", 1), fit("full", 1)];
  expect([...rough.explainedVariance]).not.toEqual([...exact.explainedVariance]);
  expect([...rough.explainedVariance]).toEqual(near(exact.explainedVariance, 5));
  expect(
    Math.max(...rough.components.data.map((value, at) => Math.abs(value - exact.components.data[at]))),
  ).toBeLessThan(1e-5);
  expect(fit("auto", 3).toBytes()).toEqual(rough.toBytes());
});

test("many long components give each row its own bits, and can be undone", () => {
  const random = new Random(5);
  const [rows, cols] = [67, 8201];
  const x = matrix(
    new Float64Array(rows * cols).map(() => 5 + random.normal()),
    rows,
    cols,
  );
  const model = pca({ standardize: false }).fit(x);
  const all = model.transform(x, { threads: 3 });
  expect(model.predictOne(x.data.subarray(-cols))).toEqual(all.data.slice(-rows));
  expect(model.inverseTransform(all).data.every((value, at) => Math.abs(value - x.data[at]) < 1e-9)).toBe(true);
});

const ones = () => 1;
const fewLarge = (j) => [1, 1e12, 1, 3e11, 1e7][j] ?? 1;

test.each([
  ["a few large columns", 12, 40, "auto", fewLarge, ones],
  ["a few large columns", 12, 40, "randomized", fewLarge, ones],
  ["a few large columns", 40, 12, "randomized", fewLarge, ones],
  ["weights from 10⁻⁹ to 10⁹", 12, 40, "auto", ones, (i) => 10 ** (((7 * i) % 19) - 9)],
  ["one heavy row", 40, 12, "auto", ones, (i) => (i === 17 ? 1e9 : 1e-9)],
])(
  "with %s, %i × %i by %s gives uncorrelated coordinates of the stated variances",
  (_, rows, cols, svdSolver, unitOf, weightOf) => {
    const random = new Random(6);
    const x = matrix(
      new Float64Array(rows * cols).map((_, at) => (2 + random.normal()) * unitOf(at % cols)),
      rows,
      cols,
    );
    const weights = Array.from({ length: rows }, (_, i) => weightOf(i));
    const total = weights.reduce((sum, weight) => sum + weight);
    const model = pca({ svdSolver, standardize: false, whiten: true }).fit(x, { weights });
    const { data } = model.transform(x);
    for (let k = 0; k < 11; k++) {
      for (let j = 0; j <= k; j++) {
        const sum = weights.reduce((sum, weight, i) => sum + weight * data[12 * i + j] * data[12 * i + k], 0);
        expect(sum / (total - 1)).toBeCloseTo(Number(j === k), 5);
        expect(dot(model.components.data, model.components.data, cols, j * cols, k * cols)).toBeCloseTo(
          Number(j === k),
          10,
        );
      }
    }
    expect(model.explainedVarianceRatio.reduce((sum, share) => sum + share)).toBeCloseTo(1, 12);
  },
);

test.each([
  ["continuous", (value) => value],
  ["few distinct", (value) => Math.round(value) ** 3],
])("many rows of %s values without outliers keep five digits, on any thread count", (_, shape) => {
  const random = new Random(7);
  const [rows, cols] = [30_001, 51];
  const common = new Float64Array(rows).map(() => random.uniform());
  const cell = (_, at) => 1e6 + shape(2 * common[Math.floor(at / cols)] + 2 * random.uniform()) * 0.8 ** (at % cols);
  const x = matrix(new Float64Array(rows * cols).map(cell), rows, cols);
  const fit = (svdSolver, threads) => pca({ nComponents: 5, standardize: false, svdSolver }).fit(x, { threads });
  const [rough, exact] = [fit("auto", 1), fit("full", 1)];
  expect([...rough.explainedVariance]).not.toEqual([...exact.explainedVariance]);
  expect(
    Math.max(...rough.explainedVariance.map((value, k) => Math.abs(value / exact.explainedVariance[k] - 1))),
  ).toBeLessThan(1e-5);
  expect([...rough.components.data]).toEqual(near(exact.components.data, 4));
  expect(fit("auto", 3).toBytes()).toEqual(rough.toBytes());
});

test("rough components give a row the same bits alone, five digits, and an answer beyond float32's range", () => {
  const random = new Random(8);
  const [rows, cols] = [131, 2003];
  const x = matrix(
    new Float64Array(rows * cols).map(() => random.normal()),
    rows,
    cols,
  );
  const model = pca({ nComponents: 9, standardize: false }).fit(x);
  const mean = new Float64Array(cols);
  x.data.forEach((value, at) => {
    mean[at % cols] += value / rows;
  });
  x.data[cols] = 1e200;
  const { data } = model.transform(x, { threads: 3 });
  for (const i of [0, 1, rows - 1]) {
    const row = x.data.subarray(i * cols, (i + 1) * cols);
    const own = data.slice(9 * i, 9 * i + 9);
    const centred = row.map((value, j) => value - mean[j]);
    const exact = own.map((_, k) => dot(centred, model.components.data, cols, 0, k * cols));
    expect(model.predictOne(row)).toEqual(own);
    expect(Math.hypot(...own.map((value, k) => value - exact[k])) / Math.hypot(...exact)).toBeLessThan(5e-6);
  }
});
