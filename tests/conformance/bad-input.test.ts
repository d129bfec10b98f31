import { describe, expect, it } from "vitest";
import { matrix, table } from "../../src/index.ts";
import { refusal } from "../support/refusal.ts";
import { mixed, numeric } from "./samples.ts";
import { answers, SUBJECTS } from "./subjects.ts";

describe.each(SUBJECTS)("$name", ({ learner, task }) => {
  const records = numeric(task, 20, 1);
  const y = records.map((record) => record.y);
  const arrays = records.map(({ a, b, c }) => [a, b, c]);
  const ones = y.map(() => 1);
  const withCell = (cells) => records.with(2, { ...records[2], ...cells });

  it("says what is wrong with training data", () => {
    const cases = [
      [[[], "y"], "EMPTY_DATA"],
      [[table(records).select("y"), "y"], "EMPTY_DATA", { message: /nothing to learn from/ }],
      [["cars.csv", "y"], "BAD_DATA", { message: /"cars.csv"/ }],
      [[records.with(2, null), "y"], "BAD_DATA", { row: 3 }],
      [[arrays.with(2, [1]), y], "BAD_DATA", { row: 3 }],
      [[{ data: new Float64Array(5), rows: 20, cols: 3 }, y], "BAD_DATA"],
      [[arrays.with(2, [1, "x", 3]), y], "BAD_VALUE", { row: 3, column: "column2", value: "x" }],
      [[arrays.with(2, [1, Infinity, 3]), y], "BAD_VALUE", { row: 3, column: "column2", value: Infinity }],
      [[withCell({ b: -Infinity }), "y"], "BAD_VALUE", { row: 3, column: "b" }],
      [[records, "Y"], "UNKNOWN_COLUMN", { message: /Did you mean "y"/ }],
      [[records], "BAD_TARGET"],
      [[arrays, "y"], "BAD_TARGET"],
      [[arrays, y.slice(1)], "BAD_TARGET", { message: /20 rows.*19 values/ }],
      [[withCell({ y: Infinity }), "y"], "BAD_TARGET", { row: 3, column: "y" }],
      [[arrays, y.map(() => null)], "EMPTY_DATA"],
      [[arrays, y.map(() => "one")], task === "regression" ? "BAD_TARGET" : "SINGLE_CLASS", { value: "one" }],
      [[arrays, y, { weights: [1] }], "BAD_OPTION"],
      [[arrays, y, { weights: ones.with(2, -1) }], "BAD_VALUE", { row: 3, value: -1 }],
      [[arrays, y, { weights: y.map(() => 0) }], "EMPTY_DATA"],
      [[arrays, y, { threads: 0 }], "BAD_OPTION"],
      [[arrays, y, { weight: ones }], "UNKNOWN_OPTION", { message: /"weights"/ }],
    ];
    for (const [given, code, place] of cases) expect(() => learner.fit(...given)).toThrow(refusal(code, place));
  });

  it("says what is wrong with data to predict", () => {
    const model = learner.fit(records, "y");
    const cases = [
      [() => model.predict(table(records).drop("b")), "UNKNOWN_COLUMN", { column: "b" }],
      [() => model.predict([{ a: 1, c: 2 }]), "UNKNOWN_COLUMN", { column: "b" }],
      [() => model.predictOne({ a: 1, c: 2 }), "UNKNOWN_COLUMN", { column: "b" }],
      [() => model.predict(withCell({ b: "many" })), "BAD_VALUE", { row: 3, column: "b", value: "many" }],
      [() => model.predict(matrix([1, 2, Infinity], 1, 3)), "BAD_VALUE", { row: 1, column: "c" }],
      [() => model.predictOne([1, 2, Infinity]), "BAD_VALUE", { column: "c" }],
      [() => model.predict([[1, 2]]), "BAD_DATA", { message: /3 columns/ }],
      [() => model.predict(records[0]), "BAD_DATA"],
      [() => model.predictOne(3), "BAD_DATA"],
      [() => model.predict(records, { thread: 1 }), "UNKNOWN_OPTION"],
      [() => learner.fit(mixed(task, 20, 1), "y").predict(arrays), "BAD_DATA", { column: "colour" }],
    ];
    for (const [call, code, place] of cases) expect(call).toThrow(refusal(code, place));
  });

  it("notices a gap or an infinity in the midst of a long matrix", () => {
    const model = learner.fit(records, "y");
    const rows = numeric(task, 300, 2).map(({ a, b, c }) => [a, b, c]);
    const withValue = (value) => matrix(rows.flat().with(3 * 200 + 1, value), 300, 3);
    const holed = rows.map(([a, b, c], row) => ({ a, b: row === 200 ? null : b, c }));
    expect(answers(model, withValue(NaN))).toEqual(answers(model, holed));
    for (const value of [Infinity, -Infinity])
      expect(() => model.predict(withValue(value))).toThrow(refusal("BAD_VALUE", { row: 201, column: "b" }));
  });

  it("gives finite answers or a clear error for values at the ends of the range", () => {
    for (const scale of [1e-310, 1e200, 1.7e307]) {
      const extreme = arrays.map(([a, b, c]) => [a * scale, (b - 5) * 2 * scale, c]);
      let model = null;
      try {
        model = learner.fit(extreme, y);
      } catch (error) {
        expect(error).toEqual(refusal("FIT_FAILED"));
        continue;
      }
      const answer = task === "regression" ? model.predict(extreme) : model.predictProba(extreme).data;
      expect(answer.every(Number.isFinite), `scale ${scale}`).toBe(true);
    }
  });
});
