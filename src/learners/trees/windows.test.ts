import { expect, it, vi } from "vitest";
import { withScratch } from "../../compute/kernels/arena.ts";
import { matrix } from "../../core/matrix.ts";
import { Random } from "../../core/random.ts";
import { decisionTreeClassifier, decisionTreeRegressor } from "./decision-tree.ts";
import { extraTreesRegressor } from "./extra-trees.ts";
import { randomForestClassifier } from "./random-forest.ts";

const limit = vi.hoisted(() => ({ bytes: 0 }));
vi.mock("./rules.ts", async (original) => ({
  ...(await original()),
  get LARGEST_WHOLE_COPY() {
    return limit.bytes;
  },
}));

const random = new Random(1);
const records = Array.from({ length: 4000 }, () => ({
  plain: random.normal(),
  gappy: random.below(5) === 0 ? null : random.normal(),
  few: random.below(4),
  fewWithGaps: random.below(9) === 0 ? null : random.below(7),
  kind: "abcde"[random.below(5)],
}));
const numbers = matrix(
  Float64Array.from({ length: 4 * records.length }, (_, at) => (at % 4 ? random.normal() : records[at / 4].plain)),
  records.length,
  4,
);
const amounts = records.map(({ plain, gappy, few }) => plain + (gappy ?? 2) + few + random.normal());
const labels = amounts.map((amount) => Math.abs(Math.round(amount)) % 3);

it.each([
  ["a regression tree", decisionTreeRegressor(), amounts],
  ["a pruned tree", decisionTreeClassifier({ ccpAlpha: 0.001 }), labels],
  ["a tree of few leaves", decisionTreeClassifier({ maxLeafNodes: 300 }), labels],
  ["a forest", randomForestClassifier({ nEstimators: 20 }), labels],
  ["extra trees", extraTreesRegressor({ nEstimators: 4 }), amounts],
])("windows of any size give the same bits as a whole copy: %s", (_, learner, y) => {
  for (const x of [records, numbers]) {
    const [whole, ...windowed] = [1e9, 30_000, 500].map((bytes) => {
      limit.bytes = bytes;
      // Nor may it matter what an earlier job has left in the memory.
      withScratch((arena) => arena.array(Uint8Array, 8e6).fill(bytes === 500 ? 255 : bytes % 251));
      return Buffer.from(learner.fit(x, y, { threads: x === records ? 2 : 1 }).toBytes());
    });
    expect(windowed.map((bytes) => bytes.equals(whole))).toEqual([true, true]);
  }
});
