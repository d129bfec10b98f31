import { expect, test } from "vitest";
import { Arena } from "../compute/kernels/arena.ts";
import { matrix } from "../core/matrix.ts";
import { Random } from "../core/random.ts";
import { binFeatures, edgeRoom } from "./bins.ts";
import { BINS, GAP_BIN } from "./bins-layout.ts";
import { matrixInputs } from "./inputs.ts";
import { planFeatures } from "./plan-encoding.ts";

const ROWS = 20_000;
const random = new Random(1);
const COLUMNS = {
  bytes: (row) => (row * 7) % 256,
  bytesAndGaps: (row) => (row % 257 === 256 ? Number.NaN : row % 257),
  zeros: (row) => (row % 2 ? 0 : -0),
  empty: () => Number.NaN,
  normal: () => random.normal(),
  skewed: (row) => (row % 9 ? Math.exp(8 * random.normal()) : Number.NaN),
  huge: () => (2 * random.uniform() - 1) * 1.7e308,
  capped: () => Math.min(random.uniform(), 0.2),
};
const names = Object.keys(COLUMNS);
const values = Array.from({ length: ROWS }, (_, row) => names.map((name) => COLUMNS[name](row)));
const source = matrix(values.flat(), ROWS, names.length);
const { features } = planFeatures(source, matrixInputs(names.length), undefined, {
  style: "native",
  standardize: false,
});
function room(arena = new Arena()) {
  return { arena, codes: arena.array(Uint8Array, ROWS * names.length), edges: edgeRoom(arena, names.length) };
}
const bins = binFeatures(features, room(), 1);

test.each(names)("each value of %s lies between its bin's edges", (name) => {
  const feature = names.indexOf(name);
  const edges = bins.edges.subarray(feature * BINS, feature * BINS + bins.sizes[feature]);
  const binOf = (value) => (Number.isNaN(value) ? GAP_BIN : edges.findIndex((edge) => value <= edge));
  const codes = bins.codes.subarray(feature * ROWS, (feature + 1) * ROWS);
  expect(values.findIndex((row, i) => binOf(row[feature]) !== codes[i])).toBe(-1);
});

test("a feature is coarse only if its values and gaps do not fit in a byte", () => {
  expect([...bins.coarse]).toEqual([0, 1, 0, 0, 1, 1, 1, 1]);
  expect([...bins.sizes.subarray(0, 4)]).toEqual([256, expect.any(Number), 1, 0]);
});

test("a common value gets a bin of its own, and leaves the other bins to the other values", () => {
  const feature = names.indexOf("capped");
  expect(bins.sizes[feature]).toBeGreaterThan(220);
  expect(bins.edges[feature * BINS + bins.sizes[feature] - 2]).toBeGreaterThan(0.199);
});

test("features that come again keep their bins, for each number of bins and set of weights", () => {
  const few = binFeatures(features, room(), 1, { maxBins: 10 });
  expect(Math.max(...few.sizes)).toBe(10);
  const [second, third] = [1, 2].map(() => binFeatures(features, room(), 1));
  expect(third.sizes).toBe(second.sizes);
  expect(third.edges).toEqual(bins.edges);
  expect(Buffer.compare(third.codes, bins.codes)).toBe(0);
  expect(binFeatures(features, room(), 1, { maxBins: 10 }).sizes).toBe(few.sizes);
  const weights = Float64Array.from(values, (row) => (row[names.indexOf("normal")] > 0 ? 9 : 1));
  // The negative half of the values has a tenth of the weight, and so one bin of the ten.
  const weighted = binFeatures(features, room(), 1, { maxBins: 10, weights });
  expect(weighted.edges[names.indexOf("normal") * BINS]).toBeCloseTo(0, 1);
});
