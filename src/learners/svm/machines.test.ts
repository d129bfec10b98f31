import { describe, expect, it, vi } from "vitest";
import { refusal } from "../../../tests/support/refusal.ts";
import * as platform from "../../compute/platform.ts";
import { Random } from "../../core/random.ts";
import { loadModel, svc, svr } from "../../index.ts";
import { RBF_BY_DIFFERENCES, RBF_BY_PRODUCTS } from "./forms.as.ts";

const sum = (values) => values.reduce((total, value) => total + value, 0);
const dot = (a, b) => sum(a.map((value, j) => value * b[j]));
const rbf = (a, b) => Math.exp(-0.3 * sum(a.map((value, j) => (value - b[j]) ** 2)));
const rowOf = ({ data, cols }, row) => [...data.subarray(row * cols, (row + 1) * cols)];
const machinePart = (part) => (part.kind === "support-vectors" ? part : machinePart(part.children[0]));

function sample(rows, { density = 1, seed = 1, classes = 2 } = {}) {
  const random = new Random(seed);
  const x = Array.from({ length: rows }, () =>
    Array.from({ length: 7 }, (_, j) => (j === 0 || random.uniform() < density ? random.normal() : 0)),
  );
  const y = x.map(([a, b]) => a + Math.sin(2 * b) + 0.3 * random.normal());
  const labels = y.map((value) => Math.min(classes - 1, Math.max(0, Math.floor(value + classes / 2))));
  return { x, y, labels };
}

/** Σβᵢ·K(xᵢ, row) + intercept, from what the model shows. */
function byHand({ supportVectors, intercept }, kernel, row) {
  const terms = supportVectors.dualCoefficients.data.map((beta, i) => beta * kernel(rowOf(supportVectors, i), row));
  return sum(terms) + intercept[0];
}

describe.each([
  { options: { gamma: 0.3 }, kernel: rbf, density: 1, form: RBF_BY_DIFFERENCES },
  { options: { gamma: 0.3 }, kernel: rbf, density: 0.2, form: RBF_BY_PRODUCTS },
  { options: { kernel: "linear" }, kernel: dot, density: 1 },
  { options: { kernel: "poly", gamma: 0.2, coef0: 1 }, kernel: (a, b) => (0.2 * dot(a, b) + 1) ** 3, density: 0.5 },
])("$options at density $density", ({ options, kernel, density, form }) => {
  const { x, y, labels } = sample(600, { density });
  const weights = x.map((_, row) => 1 + (row % 3));
  const given = { ...options, C: 0.5, standardize: false };
  const SLACK = 2e-3;

  function solution(model) {
    const beta = new Float64Array(x.length);
    model.supportVectors.indices.forEach((row, i) => {
      beta[row] = model.supportVectors.dualCoefficients.data[i];
    });
    const decisions = x.map((row) => byHand(model, kernel, row));
    const answered = model.decisionFunction(x).data;
    expect(Math.max(...decisions.map((value, row) => Math.abs(value - answered[row])))).toBeLessThan(2e-4);
    expect(sum(beta)).toBeCloseTo(0, 4);
    if (form) expect(machinePart(model.part).params.form).toBe(form);
    return { beta, decisions };
  }

  /** A row with a loss has its largest coefficient, and one clear of the margin has none. */
  function expectOptimal(row, size, excess) {
    expect(size).toBeGreaterThanOrEqual(0);
    expect(size).toBeLessThanOrEqual(0.5 * weights[row]);
    if (excess > SLACK) expect(size).toBe(0.5 * weights[row]);
    if (excess < -SLACK) expect(size).toBe(0);
  }

  it("svc meets the conditions of the optimum", () => {
    const { beta, decisions } = solution(svc(given).fit(x, labels, { weights }));
    for (const [row, label] of labels.entries())
      expectOptimal(row, (2 * label - 1) * beta[row] + 0, 1 - (2 * label - 1) * decisions[row]);
  });

  it("svr meets the conditions of the optimum", () => {
    const { beta, decisions } = solution(svr(given).fit(x, y, { weights }));
    for (const [row, target] of y.entries()) {
      const error = target - decisions[row];
      expectOptimal(row, Math.sign(error) * beta[row] + 0, Math.abs(error) - 0.1);
    }
  });
});

describe("a problem that is large enough to shrink", () => {
  const given = { gamma: 0.1, standardize: false };
  /** How far the worst row is from the conditions of the optimum, by how far each is beyond the margin. */
  function violation({ supportVectors: { indices, dualCoefficients } }, excesses, C) {
    const sizes = new Float64Array(excesses.length);
    indices.forEach((row, i) => {
      sizes[row] = Math.abs(dualCoefficients.data[i]);
    });
    expect(sum(dualCoefficients.data)).toBeCloseTo(0, 2);
    return Math.max(
      ...excesses.map((excess, row) => Math.max(sizes[row] < C ? excess : 0, sizes[row] > 0 ? -excess : 0)),
    );
  }

  it("reaches svc's optimum, with the same bits for any cache and thread count", () => {
    const { x, labels } = sample(3000);
    const options = { ...given, C: 16 };
    const model = svc(options).fit(x, labels, { threads: 1 });
    const decisions = model.decisionFunction(x).data;
    const excesses = labels.map((label, row) => 1 - (2 * label - 1) * decisions[row]);
    expect(violation(model, excesses, 16)).toBeLessThan(2e-3);
    const other = svc({ ...options, cacheSize: 0.01 }).fit(x, labels, { threads: 3 });
    expect(machinePart(other.part)).toEqual(machinePart(model.part));
  });

  it("reaches svr's optimum after a sweep, or stops at `maxIter`", () => {
    const { x, y } = sample(12_000);
    const options = { ...given, C: 0.125, epsilon: 0.3 };
    const model = svr(options).fit(x, y);
    const decisions = model.decisionFunction(x).data;
    const excesses = y.map((target, row) => Math.abs(target - decisions[row]) - 0.3);
    expect(violation(model, excesses, 0.125)).toBeLessThan(2e-3);
    const { params } = machinePart(svr({ ...options, maxIter: 500 }).fit(x, y).part);
    expect(params).toMatchObject({ converged: false, iterations: 500 });
  });
});

describe("support vectors", () => {
  it("are the caller's rows, in their units, even where rows were left out", () => {
    const { x, y } = sample(100);
    const shifted = x.map((row) => row.map((value) => 5000 + 100 * value));
    const weights = x.map((_, row) => row % 4);
    const { supportVectors } = loadModel(svr().fit(shifted, y, { weights }).toBytes());
    expect(supportVectors.rows).toBeGreaterThan(30);
    for (const [i, row] of supportVectors.indices.entries())
      expect(rowOf(supportVectors, i)).toEqual(shifted[row].map((value) => expect.closeTo(value, 3)));
  });

  it("take a byte per value where features have few values, and lose nothing by it", () => {
    const { x, labels } = sample(600, { classes: 3 });
    const whole = x.map((row) => row.map((value) => Math.round(5 * value)));
    const model = loadModel(svc({ standardize: false }).fit(whole, labels).toBytes());
    const { supportVectors } = model;
    expect(machinePart(model.part).arrays.codes.byteLength).toBe(7 * supportVectors.rows);
    for (const [i, row] of supportVectors.indices.entries())
      expect(rowOf(supportVectors, i)).toEqual(whole[row].map((value) => value + 0));
    const classes = [...supportVectors.counts].flatMap((count, label) => Array(count).fill(label));
    expect([...supportVectors.indices].map((row) => labels[row])).toEqual(classes);
  });
});

describe("svc", () => {
  it("lets the pairs vote without `probability`", () => {
    const { x, labels } = sample(300, { classes: 3 });
    const model = svc({ probability: false }).fit(x, labels);
    const [decisions, shares] = [model.decisionFunction(x), model.predictProba(x)];
    for (const [row, predicted] of model.predict(x).entries()) {
      const [ab, ac, bc] = rowOf(decisions, row).map((decision) => Number(decision > 0));
      const votes = [ab + ac, 1 - ab + bc, 2 - ac - bc];
      expect(rowOf(shares, row)).toEqual(votes.map((count) => count / 3));
      expect(predicted).toBe(votes.indexOf(Math.max(...votes)));
    }
  });

  it.each([60, 63, 300])("calibrates %i rows where a small C leaves none on the margin", (rows) => {
    const labels = Array.from({ length: rows }, (_, row) => row % 2);
    const x = sample(rows).x.map(([a, b], row) => [10 * labels[row] + a, b]);
    for (const C of [1 / rows, 1e-3, 1e-4]) expect(svc({ C }).fit(x, labels).predict(x)).toEqual(labels);
  });

  it.each([
    { C: 1000, gamma: 0.5 },
    { C: 0.01, gamma: 0.1 },
  ])("is as sure as it is right, with %j", (options) => {
    const [training, held] = [1, 2].map((seed) => sample(2000, { seed }));
    const model = svc(options).fit(training.x, training.labels);
    const probabilities = model.predictProba(held.x);
    const sureness = sum(held.x.map((_, row) => Math.max(...rowOf(probabilities, row)))) / 2000;
    const accuracy = sum(model.predict(held.x).map((label, row) => Number(label === held.labels[row]))) / 2000;
    expect(accuracy).toBeGreaterThan(0.75);
    expect(Math.abs(sureness - accuracy)).toBeLessThan(0.03);
  });

  it("gives the same bits for any cache, thread count and batch, with many classes", () => {
    const { x: narrow, labels } = sample(2500, { classes: 5, density: 0.3 });
    // Wide enough for the solver to copy rows from the cache.
    const x = narrow.map((row) => [...row, ...Array(60).fill(0)]);
    const model = svc().fit(x, labels, { threads: 1 });
    const expected = model.predictProba(x, { threads: 1 });
    for (const threads of [2, 7]) {
      const other = svc({ cacheSize: 0.01 }).fit(x, labels, { threads });
      expect(machinePart(other.part)).toEqual(machinePart(model.part));
      expect(other.predictProba(x, { threads })).toEqual(expected);
    }
    for (const row of [0, 77, 2499]) expect([...model.predictProba([x[row]]).data]).toEqual(rowOf(expected, row));
  });

  it("loses no digits to an offset or a far row, without standardising", () => {
    const { x, labels } = sample(200, { density: 0.2 });
    const learner = svc({ standardize: false, gamma: 0.3, tol: 1e-6 });
    const expected = learner.fit(x, labels).decisionFunction(x).data;
    const shifted = x.map((row) => row.map((value) => value + 1e9));
    const model = learner.fit(shifted, labels);
    expect([...model.decisionFunction(shifted).data]).toEqual([...expected].map((value) => expect.closeTo(value, 3)));
    expect(model.decisionFunction([Array(7).fill(1e300)]).data[0]).toBeCloseTo(model.intercept[0], 9);
  });
});

describe("limits", () => {
  const { x, y, labels } = sample(300);

  it("says when `maxIter` stopped it", () => {
    expect(svr({ maxIter: 5 }).fit(x, y)).toMatchObject({ converged: false, iterations: 5 });
  });

  it("refuses a kernel that overflows", () => {
    const learner = svc({ kernel: "poly", degree: 50, gamma: 10 });
    expect(() => learner.fit(x, labels)).toThrow(refusal("FIT_FAILED", { message: "smaller gamma or degree" }));
  });

  it("refuses a job that does not fit in memory", () => {
    const limit = vi.spyOn(platform, "memoryLimit").mockReturnValue(1e4);
    expect(() => svc().fit(x, labels)).toThrow(
      refusal("LIMIT_EXCEEDED", { message: /svc on 300 rows.*Use linearSvc/ }),
    );
    limit.mockRestore();
  });
});
