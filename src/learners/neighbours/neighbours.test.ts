import { describe, expect, it, vi } from "vitest";
import { refusal } from "../../../tests/support/refusal.ts";
import { openPart } from "../../core/open-part.ts";
import { Random } from "../../core/random.ts";
import { kNeighborsClassifier, kNeighborsRegressor, loadModel, matrix } from "../../index.ts";
import { neighboursKind } from "./kind.ts";

const draw = (rows, cols, seed, value) => {
  const random = new Random(seed);
  return Array.from({ length: rows }, (_, i) => Array.from({ length: cols }, (_, j) => value(random, i, j)));
};
const indexPart = (model) => model.part.children[0].children[0];
const plain = { standardize: false };

function naive(rows, query, k, metric) {
  const term = metric === "euclidean" ? (d) => d * d : Math.abs;
  return rows
    .map((row, index) => ({ index, sum: row.reduce((sum, value, j) => sum + term(query[j] - value), 0) }))
    .sort((a, b) => a.sum - b.sum || a.index - b.index)
    .slice(0, k)
    .map(({ index, sum }) => ({ index, distance: metric === "euclidean" ? Math.sqrt(sum) : sum }));
}

function expectExact(rows, queries, options, k) {
  const model = kNeighborsRegressor({ ...plain, ...options }).fit(
    rows,
    rows.map((_, i) => i),
  );
  const { indices, distances } = loadModel(model.toBytes()).neighbors(queries, k, { threads: 2 });
  const expected = queries.flatMap((query) => naive(rows, query, k, options.metric ?? "euclidean"));
  expect([...indices.data]).toEqual(expected.map(({ index }) => index));
  expect([...distances.data]).toEqual(expected.map(({ distance }) => distance));
  return model;
}

const VALUES = {
  normal: (random) => random.normal(),
  tied: (random) => random.below(3),
  "mostly equal": (random) => (random.below(8) ? 7 : random.normal()),
  "mostly equal, and else few": (random) => (random.below(8) ? 0 : random.below(255) / 255),
  "one too many for a byte": (_, i) => i % 257,
  "heavy-tailed": (random) => random.normal() / random.uniform() ** 4,
  "closer than float32": (random, i) => (i % 2) * 1e9 + random.uniform(),
  tiny: (random) => 1e-100 * random.normal(),
  constant: () => 0.1,
};

describe.each(["euclidean", "manhattan"])("%s neighbours", (metric) => {
  it.each(Object.keys(VALUES))("are exact among %s values", (name) => {
    for (const algorithm of ["kdTree", "brute"]) {
      for (const [cols, k] of [
        [1, 1],
        [3, 70],
        [17, 5],
      ]) {
        const rows = draw(301, cols, 1, VALUES[name]);
        const far = Array(cols).fill(-1e12);
        expectExact(rows, [...draw(11, cols, 2, VALUES[name]), rows[5], far], { metric, algorithm }, k);
      }
    }
  });

  it.each(Object.keys(VALUES))("are exact among so few %s values that there is no index", (name) => {
    const model = expectExact(draw(197, 41, 1, VALUES[name]), draw(11, 41, 2, VALUES[name]), { metric }, 5);
    expect(indexPart(model).arrays.splitColumns).toHaveLength(1);
  });
});

it.each([-1, 2, 0.5, 2 ** 32, Number.NaN])("refuses a model with %d for the index of one of two classes", (index) => {
  const part = indexPart(kNeighborsClassifier().fit([[1], [2], [3]], [0, 1, 1]));
  const setting = { task: "classification", outputs: 2, features: { length: 1 }, kinds: [neighboursKind] };
  const open = (targets) => openPart({ ...part, arrays: { ...part.arrays, targets } }, setting);
  expect(open(Float64Array.of(0, 1, 0))).toHaveProperty("predict");
  expect(() => open(Float64Array.of(0, 1, index))).toThrow("invalid targets");
});

it("stays exact where it projects onto a few axes", () => {
  const mixing = draw(6, 96, 1, VALUES.normal);
  const rowsOf = (count, seed) => {
    const noise = new Random(seed, 1);
    return draw(count, 6, seed, VALUES.normal).map((hidden) =>
      mixing[0].map((_, j) => hidden.reduce((sum, value, h) => sum + value * mixing[h][j], 0.2 * noise.normal())),
    );
  };
  const model = expectExact(rowsOf(4100, 2), rowsOf(70, 3), {}, 7);
  expect(indexPart(model).arrays.axes.length).toBeGreaterThan(0);
});

it("stays exact where it leaves out columns that hardly vary, even if they alone tell rows apart", () => {
  const value = (random, i, j) => (j % 2 ? 0.01 * random.normal() : (i + j) % 3);
  const model = expectExact(draw(300, 81, 1, value), draw(20, 81, 2, value), {}, 4);
  expect(indexPart(model).arrays.picked).toHaveLength(41);
});

it("stores all rows exactly, though a sample has suggested too small a form", () => {
  // The sample takes a short run from each long stretch, so it misses these rows.
  const rows = draw(6000, 50, 1, (random, i) => (i > 5900 ? random.normal() : 0));
  expect(indexPart(expectExact(rows, rows.slice(-5), {}, 3)).arrays.palette).toBeUndefined();
  const dense = draw(300, 2000, 1, (random, i) => (i < 290 ? 0 : 1 + random.below(2)));
  expectExact(dense, dense.slice(-3), {}, 3);
});

it("stays exact on wide rows that are all about as far, and are kept in a memory of their own", () => {
  const [rows, queries] = [draw(110, 10_001, 1, VALUES.normal), draw(9, 10_001, 2, VALUES.normal)];
  const model = expectExact(rows, queries, {}, 3);
  expect(model.neighbors(queries)).toEqual(loadModel(model.toBytes()).neighbors(queries));
});

describe.each(["kdTree", "brute"])("votes by %s", (algorithm) => {
  const column = (...values) => values.map((value) => [value]);
  const regress = (options, x, y, weights) =>
    kNeighborsRegressor({ ...plain, algorithm, ...options }).fit(x, y, { weights });

  it("lets rows that tie for the last places share them, in any order", () => {
    const [x, y] = [column(0, 1, -1, 1, 5), [10, 1, 2, 6, 100]];
    expect(regress({ nNeighbors: 2 }, x, y).predictOne([0])).toBeCloseTo((10 + 9 / 3) / 2, 12);
    expect(regress({ nNeighbors: 2 }, x.toReversed(), y.toReversed()).predictOne([0])).toBeCloseTo(6.5, 12);
  });

  it("shares the last places among many ties, after the nearer rows", () => {
    const x = column(...Array(60).fill(1), 0.5, 0, 7);
    const y = x.map((_, i) => i);
    expect(regress({ nNeighbors: 4 }, x, y).predictOne([0])).toBeCloseTo((61 + 60 + 2 * 29.5) / 4, 12);
  });

  it("gives an equal vote to the first class", () => {
    const model = kNeighborsClassifier({ algorithm, nNeighbors: 2 }).fit(column(0, 1, 9), ["b", "a", "b"]);
    expect(model.predictOne([0])).toBe("a");
  });

  it("weights by inverse distance, and hears only rows at distance 0 if there are any", () => {
    const model = regress({ nNeighbors: 3, weights: "distance" }, column(0, 0, 3, 50), [1, 2, 9, 100]);
    expect(model.predictOne([0])).toBe(1.5);
    expect(model.predictOne([1])).toBeCloseTo((1 + 2 + 9 / 2) / 2.5, 12);
    expect(model.predictOne([1e200])).toBeCloseTo(112 / 4, 12);
  });

  it("multiplies a vote by its row's weight, in any unit", () => {
    for (const unit of [1, 1e-6])
      expect(
        regress({ nNeighbors: 2 }, column(0, 1, 9), [0, 4, 50], [unit, 3 * unit, unit]).predictOne([0]),
      ).toBeCloseTo(3, 12);
  });

  it("takes all rows where there are fewer than k", () => {
    const model = regress({ nNeighbors: 1e9 }, column(0, 1, 9), [0, 4, 50]);
    expect(model.predictOne([0])).toBe(18);
    expect(model.neighbors([[8]]).indices).toEqual(matrix([2, 1, 0], 1, 3));
  });
});

it("numbers neighbours as the caller does, though rows were left out", () => {
  const records = [null, 1, 2, 3].map((y, i) => ({ x: i, shade: i % 2 ? "dark" : "pale", y }));
  const model = kNeighborsRegressor().fit(records, "y", { weights: [1, 1, 0, 1] });
  expect([...model.neighbors([records[3], records[0]], 1).indices.data]).toEqual([3, 1]);
  expect(() => model.neighbors(records, 0)).toThrow(refusal("BAD_OPTION"));
});

it.each([2, 12])("answers for smaller k as models with those k would, in %i dimensions", (cols) => {
  const x = draw(200, cols, 1, VALUES.tied);
  const y = x.map((_, i) => i % 3);
  const queries = matrix(draw(40, cols, 2, VALUES.tied).flat(), 40, cols);
  const fit = (nNeighbors) => kNeighborsClassifier({ ...plain, nNeighbors, weights: "distance" }).fit(x, y);
  const setting = { task: "classification", outputs: 3, features: Array(cols), kinds: [neighboursKind] };
  const ks = [1, 4, 30];
  openPart(indexPart(fit(30)), setting)
    .sweep(queries, ks, 1)
    .forEach((swept, i) => {
      expect([...swept]).toEqual([...fit(ks[i]).predictProba(queries).data].map((p) => expect.closeTo(p, 12)));
    });
});

it("lists the same neighbours on any thread count, over several rounds of queries", () => {
  const random = new Random(5);
  const points = (rows) => Array.from({ length: rows }, () => [random.normal(), random.normal()]);
  const [x, queries] = [points(300), points(7001)];
  const model = kNeighborsRegressor().fit(
    x,
    x.map(([first]) => first),
  );
  const [alone, shared] = [1, 3].map((threads) => model.neighbors(queries, 40, { threads }).indices.data);
  expect(shared.findIndex((index, at) => index !== alone[at])).toBe(-1);
});

it("lets go of the memories of earlier models once many have their own, and answers as before", () => {
  const x = draw(1200, 7, 1, (random) => random.normal());
  const fitted = kNeighborsRegressor().fit(
    x,
    x.map(([first]) => first),
  );
  const bytes = fitted.toBytes();
  const expected = fitted.predictOne(x[0]);
  let made = 0;
  const construct = (type, args) => {
    made++;
    return new type(...args);
  };
  const counting = new Proxy(WebAssembly.Memory, { construct });
  const spy = vi.spyOn(WebAssembly, "Memory", "get").mockReturnValue(counting);
  const memoriesFor = (model) => {
    const before = made;
    for (let i = 0; i < 200; i++) expect(model.predictOne(x[0])).toBe(expected);
    return made - before;
  };
  const first = loadModel(bytes);
  const counts = [memoriesFor(first), memoriesFor(first)];
  for (let i = 0; i < 32; i++) memoriesFor(loadModel(bytes));
  counts.push(memoriesFor(first));
  spy.mockRestore();
  expect(counts).toEqual([1, 0, 1]);
});

it("refuses a job that cannot fit in memory", () => {
  const learner = kNeighborsRegressor({ algorithm: "kdTree" });
  const data = { task: "regression", features: { rows: 1e9, cols: 1000 } };
  expect(() => learner.definition.trainer.train(data, learner.options, {})).toThrow(
    refusal("LIMIT_EXCEEDED", { message: "ridge" }),
  );
});
