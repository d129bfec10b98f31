import { sharedArray } from "../../core/arrays.ts";
import { columnOf, type Matrix } from "../../core/matrix.ts";
import type { Dataset } from "../../learners/base/dataset.ts";
import { codeCount, type InputColumn, MOST_LEVELS } from "../../prepare/inputs.ts";
import { CALENDAR, CALENDAR_PARTS, COPY, DAYS_SINCE, type Derivation, derive, FOLD, LOOK_UP } from "./derived.ts";
import { deriveInPlace } from "./in-place.ts";
import { encodeTarget } from "./target-encoding.ts";
import { uselessInputs } from "./useless-columns.ts";

/** Trees and indicators cope with fewer levels as they are. */
const FEWEST_ENCODED_LEVELS = 10;
const MOST_ENCODED_CLASSES = 8;
const MOST_PAIRED_DATES = 6;
const FEWEST_COLUMNS_TO_DROP = 4;

/** What is done to the data before a learner sees it. Each step is fitted inside the fold. */
export interface Steps {
  readonly logTarget?: true;
  readonly encodeTarget?: true;
  readonly dateParts?: true;
  readonly dropUseless?: true;
  /** Columns to do without. */
  readonly omit?: readonly string[];
}

/** The steps that could help, the most promising first. Those for columns go by the rows of the first trials. */
export function usefulSteps(
  { task, y }: Dataset,
  { dataset, inputs, values }: { dataset: Dataset; inputs: readonly InputColumn[]; values: Matrix },
): Steps[] {
  const mean = y.data.reduce((sum, value) => sum + value) / y.rows;
  const moment = (power: number): number => y.data.reduce((sum, value) => sum + (value - mean) ** power, 0) / y.rows;
  const isSkewed = task === "regression" && y.data.every((value) => value >= 0) && moment(3) > 0.3 * moment(2) ** 1.5;
  const offers: [boolean, Steps][] = [
    [inputs.some(({ type }) => type === "date"), { dateParts: true }],
    [isSkewed, { logTarget: true }],
    [inputs.some((input) => codeCount(input) >= FEWEST_ENCODED_LEVELS), { encodeTarget: true }],
    [
      inputs.length >= FEWEST_COLUMNS_TO_DROP && uselessInputs(values, inputs, targetsOf(dataset)).length > 0,
      { dropUseless: true },
    ],
  ];
  return offers.flatMap(([applies, step]) => (applies ? [step] : []));
}

/** Memory for the inputs, with as much again for steps that add columns. Pages that stay unused take none. */
export const roomForSteps = ({ dateParts, encodeTarget }: Steps, rows: number, cols: number): Float64Array =>
  sharedArray(Float64Array, rows * cols * (dateParts || encodeTarget ? 2 : 1));

/** The target as numbers: itself, or an indicator per class. */
function targetsOf({ y, classes }: Dataset): Float64Array[] {
  const encoded = classes.slice(classes.length === 2 ? 1 : 0).slice(0, MOST_ENCODED_CLASSES);
  return classes.length === 0
    ? [y.data]
    : encoded.map((label) => y.data.map((index) => Number(classes[index] === label)));
}

export interface Derived {
  /** Nothing where the inputs stay as they are. */
  readonly derivation: Derivation | undefined;
  readonly inputs: readonly InputColumn[];
  /** Of the training rows. */
  readonly values: Matrix;
}

/** Fits the steps that change columns. Their values go into `room`, which begins with `values`, if they fit there. */
export function fitSteps(
  steps: Steps,
  values: Matrix,
  inputs: readonly InputColumn[],
  dataset: Dataset,
  room?: Float64Array,
): Derived {
  const useless = new Set(steps.dropUseless ? uselessInputs(values, inputs, targetsOf(dataset), steps.omit) : []);
  const kept = inputs.flatMap((input, index) => (steps.omit?.includes(input.name) ? [] : [{ input, index }]));

  const columns: {
    input: number;
    operation: number;
    argument: number;
    column: InputColumn;
    outOfFold?: Float64Array;
  }[] = [];
  const table: number[] = [];
  const addNumber = (input: number, operation: number, argument: number, outOfFold?: Float64Array): void => {
    columns.push({ input, operation, argument, outOfFold, column: { name: inputs[input].name, type: "number" } });
  };
  for (const { input, index } of kept.filter(({ index }) => !useless.has(index))) {
    const levels = codeCount(input);
    if (steps.encodeTarget && levels >= FEWEST_ENCODED_LEVELS) {
      for (const target of targetsOf(dataset)) {
        const encoding = encodeTarget(columnOf(values, index), levels, target);
        addNumber(index, LOOK_UP, table.length, encoding.outOfFold);
        table.push(...encoding.table);
      }
    } else if (levels > MOST_LEVELS + 1) {
      columns.push({
        input: index,
        operation: FOLD,
        argument: 0,
        column: { ...input, levels: input.levels?.slice(0, MOST_LEVELS), pooled: true },
      });
    } else columns.push({ input: index, operation: COPY, argument: 0, column: input });
  }
  // Two dates that each look useless may still have a telling difference.
  const dates = steps.dateParts ? kept.filter(({ input }) => input.type === "date").map(({ index }) => index) : [];
  dates.forEach((date, position) => {
    for (const part of CALENDAR_PARTS.keys()) addNumber(date, CALENDAR, part);
    for (const earlier of position < MOST_PAIRED_DATES ? dates.slice(0, position) : [])
      addNumber(date, DAYS_SINCE, earlier);
  });
  if (columns.length === inputs.length && columns.every(({ operation }) => operation === COPY))
    return { derivation: undefined, inputs, values };

  const derivation = {
    input: Int32Array.from(columns, (column) => column.input),
    operation: Uint8Array.from(columns, (column) => column.operation),
    argument: Int32Array.from(columns, (column) => column.argument),
    table: Float64Array.from(table),
  };
  const fits = room && room.length >= values.rows * columns.length;
  const derived = fits ? deriveInPlace(derivation, values, room) : derive(derivation, values);
  columns.forEach(({ outOfFold }, j) => {
    outOfFold?.forEach((value, row) => {
      derived.data[row * derived.cols + j] = value;
    });
  });
  return { derivation, inputs: columns.map(({ column }) => column), values: derived };
}
