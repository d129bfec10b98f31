import { describe, expect, it } from "vitest";
import { refusal } from "../../../tests/support/refusal.ts";
import { Random } from "../../core/random.ts";
import { metrics, mlpClassifier, mlpRegressor } from "../../index.ts";
import { matrixInputs } from "../../prepare/inputs.ts";
import { planFeatures } from "../../prepare/plan-encoding.ts";

const sample = (rows, cols, seed, density = 2 / 3) => {
  const random = new Random(seed);
  return Array.from({ length: rows }, () =>
    Array.from({ length: cols }, () => (random.below(3) >= 3 - 3 * density ? random.normal() : 0)),
  );
};
const netOf = (part) => (part.kind === "mlp" ? part : netOf(part.children[0]));
const weightsOf = (model) => Array.from(netOf(model.part).arrays.weights);

const FUNCTIONS = {
  relu: (v) => Math.max(v, 0),
  tanh: Math.tanh,
  logistic: (v) => 1 / (1 + Math.exp(-v)),
  identity: (v) => v,
};
const sum = (values) => values.reduce((total, value) => total + value, 0);
const ROW_LOSSES = {
  squared: (sums, y) => sum(sums.map((value, k) => (value - y[k]) ** 2)) / 2,
  binary: ([odds], y) => Math.log(1 + Math.exp(odds)) - y * odds,
  multinomial: (sums, y) => Math.log(sum(sums.map(Math.exp))) - sums[y],
};

/** The objective, from its definition. */
function objective({ x, y, rowWeights, sizes, activation, alpha, rowLoss }, weights) {
  let [values, at, squares] = [x, 0, 0];
  sizes.slice(1).forEach((units, layer) => {
    const own = weights.slice(at, at + (sizes[layer] + 1) * units);
    at += own.length;
    squares += sum(own.slice(units).map((weight) => weight * weight));
    values = values.map((row) => {
      const inputs = [1, ...(layer > 0 ? row.map(FUNCTIONS[activation]) : row)];
      return own.slice(0, units).map((_, unit) => sum(inputs.map((value, i) => value * own[i * units + unit])));
    });
  });
  return (
    (sum(values.map((sums, row) => rowWeights[row] * rowLoss(sums, y[row]))) + (alpha * squares) / 2) / sum(rowWeights)
  );
}

describe.each([
  ["relu", "multinomial", 1],
  ["relu", "multinomial", 1 / 3],
  ["tanh", "binary", 2 / 3],
  ["logistic", "squared", 1],
  ["identity", "multinomial", 1 / 3],
])("with %s units, the %s loss and a density of %d", (activation, loss, density) => {
  const x = sample(7, 5, 1, density);
  const y = { squared: sample(7, 2, 2), binary: x.map((_, i) => i % 2), multinomial: x.map((_, i) => i % 6) }[loss];
  const rowWeights = x.map((_, i) => 1 + (i % 3));
  const fit = (options) =>
    (loss === "squared" ? mlpRegressor : mlpClassifier)({
      hiddenLayerSizes: [35, 9],
      activation,
      alpha: 0.5,
      standardize: false,
      maxIter: 1,
      ...options,
    }).fit(x, y, { weights: rowWeights });
  const start = () => weightsOf(fit({ solver: "sgd", learningRateInit: 1e-30 }));
  const sizes = [5, 35, 9, { squared: 2, binary: 1, multinomial: 6 }[loss]];
  const problem = { x, y, rowWeights, sizes, activation, alpha: 0.5, rowLoss: ROW_LOSSES[loss] };
  const slope = (weights, i) =>
    (objective(problem, weights.with(i, weights[i] + 1e-7)) - objective(problem, weights)) / 1e-7;
  const checked = (weights) => weights.map((_, i) => i).filter((i) => i % 7 === 0 || i > weights.length - 10);

  it("steps down the objective's gradient, with and without Nesterov's momentum", () => {
    const before = start();
    const [plain, ahead] = [false, true].map((nesterovsMomentum) =>
      weightsOf(fit({ solver: "sgd", learningRateInit: 0.1, nesterovsMomentum })),
    );
    for (const i of checked(before)) {
      expect((before[i] - plain[i]) / 0.1).toBeCloseTo(slope(before, i), 4);
      expect((before[i] - ahead[i]) / 0.19).toBeCloseTo(slope(before, i), 4);
    }
  });

  it("takes Adam's second step", () => {
    const [zero, one, two] = [start(), ...[1, 2].map((maxIter) => weightsOf(fit({ maxIter, learningRateInit: 0.01 })))];
    for (const i of checked(zero)) {
      const [early, late] = [slope(zero, i), slope(one, i)];
      const mean = (0.09 * early + 0.1 * late) / (1 - 0.9 ** 2);
      const power = (0.000999 * early ** 2 + 0.001 * late ** 2) / (1 - 0.999 ** 2);
      if (power > 1e-6) expect((one[i] - two[i]) / 0.01).toBeCloseTo(mean / Math.sqrt(power), 2);
    }
  });
});

const curved = (rows, seed, noise = 0) => {
  const x = sample(rows, 4, seed);
  const random = new Random(seed, 1);
  return { x, y: x.map(([a, b]) => a * b + noise * random.normal()) };
};

it.each([
  {},
  { solver: "sgd", learningRate: "adaptive", learningRateInit: 0.05 },
  { learningRate: "cosine", learningRateInit: 0.01, dropout: 0.2, maxIter: 60 },
])("learns a product with %j", (options) => {
  const [training, held] = [curved(600, 1), curved(300, 2)];
  expect(metrics.r2(held.y, mlpRegressor(options).fit(training.x, training.y).predict(held.x))).toBeGreaterThan(0.93);
});

it("gives the same bits with dropout on any thread count", () => {
  const { x, y } = curved(900, 1);
  const learner = mlpRegressor({ hiddenLayerSizes: [130, 70], dropout: 0.3, maxIter: 40, earlyStopping: true });
  expect(weightsOf(learner.fit(x, y, { threads: 3 }))).toEqual(weightsOf(learner.fit(x, y, { threads: 1 })));
});

it("stops after stalled epochs, and goes on longer with an adaptive rate", () => {
  const { x, y } = curved(50, 1);
  const fit = (learningRate) => mlpRegressor({ tol: 100, nIterNoChange: 2, learningRate, maxIter: 50 }).fit(x, y);
  expect(fit("constant")).toMatchObject({ iterations: 4, converged: true });
  // Five cuts take the rate from 10⁻³ below 10⁻⁶.
  expect(fit("adaptive")).toMatchObject({ iterations: 4 + 5 * 3, converged: true });
  expect(fit("cosine")).toMatchObject({ iterations: 50, converged: false });
});

it("watches a search's held-out rows, and keeps the weights of the best epoch", () => {
  const [training, validation] = [curved(60, 1, 1), curved(200, 2, 1)].map(({ x, y }) => {
    const source = { data: Float64Array.from(x.flat()), rows: x.length, cols: 4 };
    const { features } = planFeatures(source, matrixInputs(4), undefined, { style: "indicators", standardize: false });
    return { features, y: Float64Array.from(y), weights: undefined };
  });
  const { options, definition } = mlpRegressor({ earlyStopping: true, learningRateInit: 0.02 });
  const train = (changes) =>
    definition.trainer.train(
      { task: "regression", outputs: 1, ...training, validation },
      { ...options, ...changes },
      { threads: 1, progress() {} },
    );
  const { params, arrays } = train({});
  expect(arrays.validationCurve.length).toBeGreaterThan(params.iterations);
  expect(arrays.validationCurve[params.iterations - 1]).toBe(Math.min(...arrays.validationCurve));
  expect(train(definition.withRounds(params.iterations)).arrays.weights).toEqual(arrays.weights);
});

it("fits salaries in euros from ten rows", () => {
  const salaries = [45, 50, 60, 80, 110, 150, 200, 300, 500, 1000].map((thousands) => 1000 * thousands);
  const levels = salaries.map((_, i) => [i + 1]);
  expect(metrics.r2(salaries, mlpRegressor().fit(levels, salaries).predict(levels))).toBeGreaterThan(0.85);
});

it.each([3, 200])("refuses a fit that has diverged within %i epochs", (maxIter) => {
  const { x, y } = curved(50, 1);
  const learner = mlpRegressor({ solver: "sgd", learningRateInit: 5, maxIter });
  expect(() => learner.fit(x, y)).toThrow(refusal("FIT_FAILED", { message: "learningRateInit below 5" }));
});

it("refuses a net that cannot fit in memory", () => {
  const { x, y } = curved(10, 1);
  expect(() => mlpRegressor({ hiddenLayerSizes: [1e5, 1e5] }).fit(x, y)).toThrow(
    refusal("LIMIT_EXCEEDED", { message: "ridge" }),
  );
});
