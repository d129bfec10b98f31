import { expect, it, vi } from "vitest";
import { Random } from "../../core/random.ts";
import { decisionTreeRegressor } from "./decision-tree.ts";

// Room for the bins and a workspace of the data below, but not for its exact values too.
vi.mock("./rules.ts", async (original) => ({ ...(await original()), MOST_BYTES: 1e6 }));

it.each(["best", "random"])("cuts at the edges of bins where exact values do not fit: %s", (splitter) => {
  const random = new Random(1);
  const cell = (_, j) => (j === 1 && random.below(5) === 0 ? null : j === 2 ? random.below(4) : random.normal());
  const x = Array.from({ length: 3000 }, () => Array.from({ length: 20 }, cell));
  const y = x.map(([first, second, third]) => first + (second ?? 2) + third);
  const model = decisionTreeRegressor({ splitter }).fit(x, y);
  const predicted = model.predict(x);
  expect(y.filter((value, row) => Math.abs(predicted[row] - value) > 1e-9)).toEqual([]);

  // Along one feature, the answer can change only at the edges of its 255 bins.
  const wiggly = decisionTreeRegressor({ splitter }).fit(
    x,
    x.map(([first]) => first),
  );
  const alongFirst = wiggly.predict(x.map(([first]) => x[0].with(0, first)));
  expect(new Set(alongFirst).size).toSatisfy((size) => size > 100 && size <= 255);
});
