import { describe, expect, test } from "vitest";
import { Random } from "../../core/random.ts";
import { gradientBoostingClassifier, gradientBoostingRegressor, loadModel, matrix, metrics } from "../../index.ts";
import { matrixInputs } from "../../prepare/inputs.ts";
import { planFeatures } from "../../prepare/plan-encoding.ts";
import { weightedQuantile } from "./quantile.ts";

const column = (values) => matrix(values, values.length, 1);
const sum = (values) => values.reduce((total, value) => total + value, 0);
const largestGap = (a, b) => a.reduce((most, value, i) => Math.max(most, Math.abs(value - b[i])), 0);

/** Features of 40 values each, so that bins lose nothing, with gaps in the first. */
function sample(rows, cols, seed) {
  const random = new Random(seed);
  const x = Array.from({ length: rows }, () => Array.from({ length: cols }, () => random.below(40)));
  const y = x.map(([a, b, c]) => Math.sin(a / 6) + (b * c) / 800 + 0.3 * random.normal());
  for (const row of x) if (random.below(8) === 0) row[0] = Number.NaN;
  return { x, y, weights: x.map(() => 0.5 + random.uniform()) };
}

/** One tree's Newton steps, by trying every split of every leaf. */
function naiveSteps(x, g, h, { maxLeafNodes, minSamplesLeaf, l2Regularization }) {
  const step = (rows) => -sum(rows.map((row) => g[row])) / (sum(rows.map((row) => h[row])) + l2Regularization);
  const worth = (rows) => -step(rows) * sum(rows.map((row) => g[row]));
  const leafOf = (rows) => {
    let best = { rows, gain: 0, sides: [] };
    for (const col of x[0].keys()) {
      for (let cut = 0; cut < 80; cut++) {
        const isLeft = (row) => (Number.isNaN(x[row][col]) ? cut % 2 === 1 : x[row][col] <= cut >> 1);
        const sides = [rows.filter(isLeft), rows.filter((row) => !isLeft(row))];
        const gain = sum(sides.map(worth)) - worth(rows);
        if (gain > best.gain && sides.every((side) => side.length >= minSamplesLeaf)) best = { rows, gain, sides };
      }
    }
    return best;
  };
  const leaves = [leafOf([...x.keys()])];
  while (leaves.length < maxLeafNodes)
    leaves.push(
      ...leaves
        .sort((a, b) => a.gain - b.gain)
        .pop()
        .sides.map(leafOf),
    );
  return x.map((_, row) => step(leaves.find(({ rows }) => rows.includes(row)).rows));
}

describe("against boosting written naively", () => {
  const options = { maxIter: 4, learningRate: 0.5, maxLeafNodes: 6, minSamplesLeaf: 9, l2Regularization: 0.7 };
  const { x, y, weights } = sample(300, 11, 1);

  test("squared error, with weights, gaps and a penalty", () => {
    let scores = y.map(() => sum(y.map((value, row) => value * weights[row])) / sum(weights));
    for (let round = 0; round < options.maxIter; round++) {
      const g = scores.map((score, row) => weights[row] * (score - y[row]));
      scores = naiveSteps(x, g, weights, options).map((step, row) => scores[row] + options.learningRate * step);
    }
    expect(largestGap(scores, gradientBoostingRegressor(options).fit(x, y, { weights }).predict(x))).toBeLessThan(1e-5);
  });

  test.each([2, 3])("the log loss of %i classes", (count) => {
    const labels = y.map((value) => Math.min(count - 1, Math.max(0, Math.floor(value + 0.5))));
    const classes = [...Array(count).keys()];
    const scores = classes.map((k) => y.map(() => Math.log(sum(weights.filter((_, row) => labels[row] === k)))));
    const chance = (k, row) => 1 / sum(scores.map((other) => Math.exp(other[row] - scores[k][row])));
    for (let round = 0; round < options.maxIter; round++) {
      const p = classes.map((k) => y.map((_, row) => chance(k, row)));
      for (const k of count === 2 ? [1] : classes) {
        const g = p[k].map((own, row) => weights[row] * (own - Number(labels[row] === k)));
        const h = p[k].map((own, row) => weights[row] * own * (1 - own));
        scores[k] = naiveSteps(x, g, h, options).map((step, row) => scores[k][row] + options.learningRate * step);
      }
    }
    const expected = y.flatMap((_, row) => classes.map((k) => chance(k, row)));
    const model = gradientBoostingClassifier(options).fit(x, labels, { weights });
    expect(largestGap(expected, model.predictProba(x).data)).toBeLessThan(1e-5);
  });
});

test("the defaults follow a trend in 30 rows", () => {
  const x = [...Array(30).keys()];
  expect(metrics.r2(x, gradientBoostingRegressor().fit(column(x), x).predict(column(x)))).toBeGreaterThan(0.98);
});

test.each([true, false])("the top 50 of 100,000 values are found, with earlyStopping %s", (earlyStopping) => {
  const x = new Random(1).shuffle([...Array(100_000).keys()]);
  const y = x.map((value) => value >= 99_950);
  const model = gradientBoostingClassifier({ earlyStopping }).fit(column(x), y);
  // A held-out row right beside the threshold may fall on either side.
  expect(model.predict(column(x)).filter((label, row) => label !== y[row]).length).toBeLessThanOrEqual(+earlyStopping);
});

test("one split parts any subset of a category's levels, and a new level goes with the heavier side", () => {
  const isHigh = (level) => (level * 7) % 10 < 3;
  const records = Array.from({ length: 3000 }, (_, row) => ({ kind: `k${row % 100}`, y: +isHigh(row % 100) }));
  const model = gradientBoostingRegressor({ maxIter: 1, learningRate: 1, maxLeafNodes: 2 }).fit(records, "y");
  expect(
    largestGap(
      model.predict(records),
      records.map(({ y }) => y),
    ),
  ).toBeLessThan(1e-5);
  expect(model.predictOne({ kind: "new" })).toBeCloseTo(0, 5);
});

test("leaves that had to give up their histograms are split like any other", () => {
  const { x, y } = sample(400, 3, 1);
  const learner = gradientBoostingRegressor({ maxIter: 2, maxLeafNodes: 60, minSamplesLeaf: 3 });
  const wide = x.map((row) => [...row, ...Array(3000).fill(0)]);
  expect(learner.fit(wide, y).predict(wide)).toEqual(learner.fit(x, y).predict(x));
});

describe("quantiles", () => {
  test.each([0.1, 0.5, 0.9])("a share of %d of new rows lies below the prediction", (quantile) => {
    const [training, held] = [1, 2].map((seed) => sample(4000, 3, seed));
    const predicted = gradientBoostingRegressor({ loss: "quantile", quantile, maxLeafNodes: 8 })
      .fit(training.x, training.y)
      .predict(held.x);
    expect(Math.abs(held.y.filter((value, row) => value < predicted[row]).length / 4000 - quantile)).toBeLessThan(0.03);
  });

  test("the absolute error ignores wild targets", () => {
    const { x, y } = sample(2000, 3, 1);
    const wild = y.map((value, row) => (row % 25 ? value : 1e9));
    expect(metrics.r2(y, gradientBoostingRegressor({ loss: "absoluteError" }).fit(x, wild).predict(x))).toBeGreaterThan(
      0.7,
    );
  });

  test("a weighted quantile is that of the repeated values", () => {
    const random = new Random(1);
    for (let count = 1; count < 60; count++) {
      const [values, weights] = [20, 3].map((limit) =>
        Float64Array.from({ length: count }, () => 1 + random.below(limit)),
      );
      const all = [...values].flatMap((value, i) => Array(weights[i]).fill(value)).sort((a, b) => a - b);
      const expected = (all[Math.ceil(all.length / 4) - 1] + all[Math.floor(all.length / 4)]) / 2;
      expect(weightedQuantile(values, weights, count, 0.25)).toBe(expected);
    }
  });
});

describe("early stopping", () => {
  const options = { maxIter: 200, learningRate: 0.3, nIterNoChange: 15 };
  const [training, held] = [1, 2].map((seed) => sample(600, 4, seed));

  test("keeps the round that is best on a search's rows", () => {
    const [own, validation] = [training, held].map(({ x, y }) => ({
      features: planFeatures(matrix(x.flat(), 600, 4), matrixInputs(4), undefined, {
        style: "native",
        standardize: false,
      }).features,
      y: Float64Array.from(y),
      weights: undefined,
    }));
    const { definition, options: resolved } = gradientBoostingRegressor(options);
    const { params } = definition.trainer.train({ ...own, task: "regression", outputs: 1, validation }, resolved, {
      threads: 1,
      progress() {},
    });
    const errors = Array.from({ length: 50 }, (_, round) => {
      const learner = gradientBoostingRegressor({ ...options, ...definition.withRounds(round + 1) });
      return metrics.rmse(held.y, learner.fit(training.x, training.y).predict(held.x));
    });
    expect(params.iterations).toBe(1 + errors.indexOf(Math.min(...errors)));
  });

  test("is off for small tables unless asked for, and a saved model knows its rounds", () => {
    const rounds = (more) =>
      loadModel(
        gradientBoostingRegressor({ ...options, ...more })
          .fit(training.x, training.y)
          .toBytes(),
      ).iterations;
    expect(rounds({})).toBe(200);
    expect(rounds({ earlyStopping: true })).toBeLessThan(50);
  });
});

test.each([
  [gradientBoostingRegressor, { loss: "quantile", quantile: 0.8 }],
  [gradientBoostingClassifier, {}],
])("drawn rows, features and cuts depend on the seed and not on the threads (%#)", (factory, more) => {
  const { x, y } = sample(20_000, 52, 1);
  const options = { ...more, maxIter: 5, subsample: 0.6, maxFeatures: 0.5, splitter: "mixed" };
  const bytes = (seed, threads) =>
    Buffer.from(
      factory({ ...options, seed })
        .fit(x, y.map(Math.round), { threads })
        .toBytes(),
    );
  expect(bytes(1, 3).equals(bytes(1, 1))).toBe(true);
  const answers = (seed) =>
    factory({ ...options, seed, earlyStopping: false })
      .fit(x, y.map(Math.round))
      .predict(x);
  expect(answers(1)).not.toEqual(answers(2));
});

test("random cuts follow the seed, and still learn", () => {
  const [training, held] = [1, 2].map((seed) => sample(1000, 3, seed));
  const [one, other] = [1, 2].map((seed) =>
    gradientBoostingRegressor({ splitter: "random", seed }).fit(training.x, training.y).predict(held.x),
  );
  expect(one).not.toEqual(other);
  expect(metrics.r2(held.y, one)).toBeGreaterThan(0.7);
});

test("weights that sum to 1 give the model of no weights", () => {
  const { x, y } = sample(4096, 3, 1);
  const learner = gradientBoostingRegressor({ maxIter: 10 });
  expect(learner.fit(x, y, { weights: y.map(() => 1 / 4096) }).predict(x)).toEqual(learner.fit(x, y).predict(x));
});

test("a fit that diverges, or cannot fit in memory, is refused", () => {
  const { x, y } = sample(100, 3, 1);
  expect(() => gradientBoostingRegressor({ learningRate: 50 }).fit(x, y)).toThrow(/diverged.*smaller/);
  const { definition, options } = gradientBoostingRegressor({ earlyStopping: false });
  const data = { task: "regression", features: { rows: 1e6, cols: 5000 }, y: new Float64Array(1), outputs: 1 };
  expect(() => definition.trainer.train(data, options, { threads: 1 })).toThrow(/1,000,000 rows.*GB.*ridge/);
});

test("with many classes, where threads grow whole trees, the bits are the same", () => {
  const random = new Random(3);
  const x = Array.from({ length: 3000 }, () => Array.from({ length: 12 }, () => random.normal()));
  const y = x.map((row) => row.indexOf(Math.max(...row.slice(0, 7))));
  const learner = gradientBoostingClassifier({ maxIter: 30, maxFeatures: 0.5, subsample: 0.8, earlyStopping: true });
  const [alone, ...shared] = [1, 2, 4].map((threads) => learner.fit(x, y, { threads }));
  for (const model of shared) expect(model.predictProba(x)).toEqual(alone.predictProba(x));
  expect(metrics.accuracy(y, alone.predict(x))).toBeGreaterThan(0.9);
});

test("on wide data, where threads share the features and not the rows, the bits are the same", () => {
  const random = new Random(2);
  const x = Array.from({ length: 9000 }, () => Array.from({ length: 101 }, () => random.below(20)));
  const y = x.map((row) => row[0] + row[31] + row[32] + row[53] + row[100]);
  const [alone, ...shared] = [1, 2, 3].map((threads) =>
    gradientBoostingRegressor({ maxIter: 25, learningRate: 0.3 }).fit(x, y, { threads }).predict(x),
  );
  for (const predicted of shared) expect(predicted).toEqual(alone);
  // Each of the five features accounts for a variance of 33.
  expect(y.reduce((sum, value, row) => sum + (value - alone[row]) ** 2, 0) / y.length).toBeLessThan(5);
});
