import { expect, test } from "vitest";
import { refusal } from "../../../tests/support/refusal.ts";
import { Random } from "../../core/random.ts";
import { kMeans } from "./k-means.ts";

const squared = (a, b) => a.reduce((sum, value, j) => sum + (value - b[j]) ** 2, 0);

function plainLloyd(rows, centers, iterations) {
  const nearest = (row) =>
    centers.reduce((best, center, k) => (squared(row, center) < squared(row, centers[best]) ? k : best), 0);
  for (let step = 0; step < iterations; step++) {
    const labels = rows.map(nearest);
    centers = centers.map((center, k) => {
      const members = rows.filter((_, row) => labels[row] === k);
      return center.map((_, j) => members.reduce((sum, member) => sum + member[j], 0) / members.length);
    });
  }
  const labels = rows.map(nearest);
  return { centers, labels, inertia: rows.reduce((sum, row, i) => sum + squared(row, centers[labels[i]]), 0) };
}

test.each([
  [1, 2],
  [2, 13],
  [5, 8],
  [3, 1],
  [7, 37],
  [3, 16],
  [70, 5],
  [131, 14],
])("the bounds change nothing in %i columns and %i clusters", (cols, nClusters) => {
  const random = new Random(cols);
  const rows = Array.from({ length: 2500 }, () => Array.from({ length: cols }, () => random.normal()));
  const init = rows.slice(0, nClusters);
  const model = kMeans({ nClusters, init, maxIter: 25, tol: 0, standardize: false }).fit(rows);
  const { centers, labels, inertia } = plainLloyd(rows, init, 25);
  expect([...model.predict(rows)]).toEqual(labels);
  expect([...model.centers.data]).toEqual(centers.flat().map((value) => expect.closeTo(value, 10)));
  expect(model.inertia).toBeCloseTo(inertia, 8);
});

test.each([
  ["differences below its precision", (value, row) => (row % 2 ? 1e8 : -1e8) + value],
  ["differences near its precision", (value, row) => (row % 2 ? 2000 : -2000) + value],
  ["heavy tails", (value) => value ** 5],
  ["a few rows and centres beyond its range", (value, row) => (row % 100 < 3 ? 40 * value : value)],
  ["huge values", (value) => 1e60 * value],
  ["tiny values", (value) => 1e-60 * value],
])("int16 changes nothing among %s", (_, distort) => {
  const random = new Random(3);
  for (const cols of [2, 18]) {
    const rows = Array.from({ length: 1024 }, (_, row) =>
      Array.from({ length: cols }, () => distort(random.normal(), row)),
    );
    const init = rows.slice(0, 6);
    const model = kMeans({ nClusters: 6, init, maxIter: 8, tol: 0, standardize: false }).fit(rows);
    const { labels, inertia } = plainLloyd(rows, init, 8);
    expect([...model.predict(rows)]).toEqual(labels);
    expect(model.inertia / inertia).toBeCloseTo(1, 7);
  }
});

test.each([
  ["that int16 tells apart", (group) => [10 * group, 0]],
  ["of which one lies beyond int16's range", (group) => [10 * group, group === 0 ? 500 : 0]],
  ["in two bunches, within which int16 sees one point", (group) => [10 * group, group % 2 ? 1e8 : -1e8]],
])("k-means++ starts with one centre in each of 12 tight groups %s", (_, place) => {
  const random = new Random(5);
  const groupOf = (row) => row % 12;
  const rows = Array.from({ length: 600 }, (_, row) => [
    ...place(groupOf(row)),
    ...Array.from({ length: 7 }, () => 0.05 * random.normal()),
  ]);
  for (let seed = 0; seed < 5; seed++) {
    const labels = kMeans({ nClusters: 12, maxIter: 1, seed, standardize: false }).fit(rows).predict(rows);
    expect(new Set(labels).size).toBe(12);
    expect([...labels]).toEqual(rows.map((_, row) => labels[groupOf(row)]));
  }
});

test.each(["k-means++", "random"])("%s gives centres in the data's units, the largest cluster first", (init) => {
  const records = [0, 1, 2, 100, 102].map((size, row) => ({ size: 1e12 + size, shop: row < 3 ? "a" : "b", same: 4 }));
  for (const standardize of [true, false]) {
    const model = kMeans({ nClusters: 2, init, standardize }).fit(records);
    expect(model.featureNames).toEqual(["size", "shop=b", "same"]);
    expect([...model.centers.data]).toEqual(
      [1e12 + 1, 0, 4, 1e12 + 101, 1, 4].map((value) => expect.closeTo(value, 3)),
    );
    if (!standardize) expect(model.inertia).toBeCloseTo(4, 9);
  }
});

test("an empty cluster takes the farthest row", () => {
  const model = kMeans({ nClusters: 3, init: [[0], [10], [1000]], standardize: false }).fit([
    [0],
    [1],
    [10],
    [11],
    [17],
  ]);
  expect([...model.centers.data]).toEqual([0.5, 10.5, 17].map((value) => expect.closeTo(value, 12)));
});

test("equal rows stay together where there are more clusters than values", () => {
  const rows = Array.from({ length: 300 }, (_, row) => [[0.1, 0.7, 1.9][row % 3]]);
  const model = kMeans({ nClusters: 5, tol: 0 }).fit(rows);
  expect(new Set(model.predict(rows)).size).toBe(3);
  expect(model.inertia).toBeCloseTo(0, 20);
  expect(model.iterations).toBeLessThan(5);
});

test("refuses what it cannot fit", () => {
  expect(() => kMeans({ nClusters: 3 }).fit([[1], [2]])).toThrow(refusal("BAD_OPTION", { message: /2 rows/ }));
  expect(() => kMeans({ nClusters: 2, init: [[1]] }).fit([[1], [2]])).toThrow(refusal("BAD_OPTION"));
  expect(() => kMeans({ init: [[NaN]] })).toThrow(refusal("BAD_OPTION"));
  const huge = [[1e200], [-1e200], [3e200]];
  expect(() => kMeans({ nClusters: 2, standardize: false }).fit(huge)).toThrow(refusal("FIT_FAILED"));
  const codes = Array.from({ length: 500_000 }, (_, row) => `c${row % 250}`);
  const wide = codes.map((code) => ({ a: code, b: code, c: code, d: code, e: code }));
  expect(() => kMeans().fit(wide)).toThrow(refusal("LIMIT_EXCEEDED", { message: /500,000 rows.*sample/ }));
});
