import { sharedArray } from "../../core/arrays.ts";
import type { Matrix } from "../../core/matrix.ts";
import { openPart } from "../../core/open-part.ts";
import { arrayOf, check, onlyChild, type Part, part } from "../../core/part.ts";
import type { Feature, ModelKind, Query } from "../../core/predictor.ts";
import { featureList } from "../../core/predictor.ts";
import { DAY } from "../../prepare/features.ts";
import { MOST_LEVELS } from "../../prepare/inputs.ts";

// How a column is made from its input and its `argument`. The numbers are stored in model files.
export const COPY = 0;
/** A category's code, with all from `MOST_LEVELS` on as one. */
export const FOLD = 1;
/** The entry of `table` at `argument` + 1 + the category's code, or at `argument` for a gap. */
export const LOOK_UP = 2;
/** The days from the date in input `argument` to this one. */
export const DAYS_SINCE = 3;
/** The part of a date that `CALENDAR_PARTS[argument]` names. */
export const CALENDAR = 4;

export const CALENDAR_PARTS = ["month", "day", "weekday", "hour"] as const;
const READERS: readonly ((date: Date) => number)[] = [
  (date) => date.getUTCMonth() + 1,
  (date) => date.getUTCDate(),
  (date) => date.getUTCDay() || 7,
  (date) => date.getUTCHours(),
];

/** One entry per column that a learner gets in place of the model's inputs. */
export type Derivation = {
  readonly input: Int32Array;
  readonly operation: Uint8Array;
  readonly argument: Int32Array;
  readonly table: Float64Array;
};

export const derivedPart = (derivation: Derivation, child: Part): Part =>
  part("derived", { arrays: derivation, children: [child] });

export function derive(
  { input, operation, argument, table }: Derivation,
  { data, rows, cols, texts }: Matrix,
  out: Float64Array = rows === 1 ? new Float64Array(input.length) : sharedArray(Float64Array, rows * input.length),
): Matrix {
  const width = input.length;
  const derived = { data: out, rows, cols: width };
  const date = new Date(0);
  for (let row = 0, to = 0; row < rows; row++) {
    for (let j = 0; j < width; j++, to++) {
      const value = data[row * cols + input[j]];
      if (operation[j] === COPY) out[to] = value;
      else if (operation[j] === FOLD) out[to] = Math.min(value, MOST_LEVELS);
      else if (operation[j] === LOOK_UP) out[to] = table[argument[j] + (value >= 0 ? value + 1 : 0)];
      else if (operation[j] === DAYS_SINCE) out[to] = (value - data[row * cols + argument[j]]) / DAY;
      else {
        date.setTime(value);
        out[to] = Number.isNaN(date.getTime()) ? Number.NaN : READERS[argument[j]](date);
      }
    }
  }
  return texts ? { ...derived, texts: Array.from(input, (index) => texts[index]) } : derived;
}

/** Feature steps: it leaves out some inputs, and adds columns made from others. */
export const derivedKind: ModelKind = {
  kind: "derived",
  open(derived, setting) {
    const sources = setting.features.all();
    const input = arrayOf(derived, "input", Int32Array, { below: sources.length });
    const { length } = input;
    const operation = arrayOf(derived, "operation", Uint8Array, { length, below: CALENDAR + 1 });
    const argument = arrayOf(derived, "argument", Int32Array, { length, below: 2 ** 31 });
    const derivation = { input, operation, argument, table: arrayOf(derived, "table", Float64Array) };

    const differences = [...operation.keys()].filter((j) => operation[j] === DAYS_SINCE);
    const features = Array.from(input, (index, j): Feature => {
      const source = sources[index];
      const { levels, labels = [], name } = source;
      const limit = [
        1,
        levels > MOST_LEVELS ? 1 : 0,
        levels > 0 ? derivation.table.length - levels : 0,
        sources.length,
        CALENDAR_PARTS.length,
      ][operation[j]];
      check(derived, argument[j] < limit && (operation[j] === COPY || !source.text), "columns");
      if (operation[j] === COPY) return source;
      if (operation[j] === FOLD)
        return { ...source, levels: MOST_LEVELS + 1, labels: [...labels.slice(0, MOST_LEVELS), "(other)"] };
      const made =
        operation[j] === LOOK_UP
          ? "target mean"
          : operation[j] === CALENDAR
            ? CALENDAR_PARTS[argument[j]]
            : `days since ${sources[argument[j]].name}`;
      // A difference belongs to two inputs, so it is explained as an input of its own, and then shared out.
      const owner = operation[j] === DAYS_SINCE ? sources.length + differences.indexOf(j) : source.input;
      return {
        name: `${name}: ${made}`,
        input: owner,
        gaps: source.gaps && operation[j] !== LOOK_UP,
        levels: 0,
        center: 0,
        factor: 1,
      };
    });
    const onInputs =
      (inner: Pick<Query, "predict">): Query["predict"] =>
      (x, out, threads) =>
        inner.predict(derive(derivation, x), out, threads);
    const child = openPart(onlyChild(derived), {
      ...setting,
      features: featureList(features),
      ask: (data, query, options) => setting.ask(data, { outputs: query.outputs, predict: onInputs(query) }, options),
    });
    const reference = new Float64Array(length).fill(Number.NaN);
    const { outputs } = setting;
    return {
      details: child.details,
      predict: onInputs(child),
      explain({ row, inputs }) {
        const shares = child.explain({ row: derive(derivation, row), reference, inputs: inputs + differences.length });
        const parts = shares.parts.slice(0, inputs * outputs);
        differences.forEach((j, at) => {
          for (const date of [input[j], argument[j]])
            for (let k = 0; k < outputs; k++)
              parts[date * outputs + k] += shares.parts[(inputs + at) * outputs + k] / 2;
        });
        return { ...shares, parts };
      },
    };
  },
};
