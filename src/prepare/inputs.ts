import { LernwerkError } from "../core/errors.ts";
import { once } from "../core/lazy.ts";
import type { Matrix } from "../core/matrix.ts";
import { levelKey } from "../data/cells.ts";
import {
  type Column,
  type ColumnSchema,
  isNumeric,
  isNumericType,
  type Label,
  type LevelColumn,
  levelCounts,
  schemaOf,
} from "../data/column.ts";
import type { Stats } from "./column-stats.ts";

/** With one code for the pooled levels and one for gaps, a category fits in a byte. */
export const MOST_LEVELS = 254;
/** `train` keeps this many, for target encoding, and folds them into `MOST_LEVELS` for the learner. */
export const MOST_KEPT_LEVELS = 10_000;
/** A few levels that occur once are a small table. Many are names, and could only memorise their rows. */
const MOST_SINGLETONS = 8;
/** Every fit pays for the typical values, so they come from few rows, and from fewer still in a wide table. */
const typicalRows = (cols: number): number => (cols <= 40 ? 63 : cols <= 500 ? 15 : 7);

/**
 * A column that a model reads. Its cells become one number each: a number or date as it is, a category as its index in
 * `levels`, free text as an index into the matrix's `texts`, and a gap as NaN.
 */
export interface InputColumn extends ColumnSchema {
  /** The categories that training saw, commonest first. */
  readonly levels?: readonly Label[];
  /** Whether rare categories were pooled. They and unseen ones then get the index `levels.length`; else unseen ones count as gaps. */
  readonly pooled?: boolean;
  /** Whether training saw a gap. */
  readonly gaps?: boolean;
  /** The least and greatest number or date that training saw. */
  readonly range?: readonly [number, number];
  /** A number or date from the middle of those that training saw. */
  readonly typical?: number;
}

/** A model's inputs. Those of a matrix are described only when `all` is called, which may take longer than the fit. */
export interface InputList {
  readonly length: number;
  /** Known to be plain numbers, as `matrixInputs` makes them. */
  readonly fromMatrix?: boolean;
  all(): readonly InputColumn[];
}

export const inputList = (inputs: readonly InputColumn[]): InputList => ({ length: inputs.length, all: () => inputs });

export const isText = ({ type, levels }: InputColumn): boolean => type === "text" && !levels;

export const codeCount = ({ levels = [], pooled }: InputColumn): number => levels.length + (pooled ? 1 : 0);

/** The columns of a matrix are named as those of a file without a header. */
export function matrixInputs(cols: number): InputColumn[] {
  return Array.from({ length: cols }, (_, j) => ({ name: `column${j + 1}`, type: "number" }));
}

/** Learns the inputs from training rows. A column of names or IDs, in which no level recurs, is no input. */
export function learnInputs(columns: readonly Column[], mostLevels = MOST_LEVELS): InputColumn[] {
  const inputs = columns.map((column) => learnInput(column, mostLevels)).filter((input) => input.levels?.length !== 0);
  if (inputs.length > 0) return inputs;
  throw new LernwerkError(
    "EMPTY_DATA",
    "There is nothing to learn from: beside the target, no column holds numbers, dates, free text or recurring categories.",
  );
}

function learnInput(column: Column, mostLevels: number): InputColumn {
  const schema = schemaOf(column);
  return isNumeric(column) || column.type === "text" ? schema : { ...schema, ...learnLevels(column, mostLevels) };
}

function learnLevels(column: LevelColumn, mostLevels: number): Pick<InputColumn, "levels" | "pooled"> {
  const counts = levelCounts(column);
  const present = counts.reduce((total, rows) => total + (rows > 0 ? 1 : 0), 0);
  const singletons = counts.reduce((total, rows) => total + (rows === 1 ? 1 : 0), 0);
  const fewestRows = singletons > MOST_SINGLETONS ? 2 : 1;
  const levels = column.levels
    .flatMap((label, code) => (counts[code] >= fewestRows ? [{ label, key: levelKey(label), rows: counts[code] }] : []))
    .sort((a, b) => b.rows - a.rows || (a.key < b.key ? -1 : 1))
    .slice(0, mostLevels)
    .map(({ label }) => label);
  return { levels, pooled: levels.length < present };
}

export const hasRecurringLevels = (column: LevelColumn): boolean => levelCounts(column).some((rows) => rows > 1);

/** The inputs, or a matrix's, with what the training rows and their statistics add to them. */
export function withStats(
  inputs: readonly InputColumn[] | undefined,
  { data, rows, cols }: Matrix,
  { gaps, min, max }: Stats,
): InputList {
  const size = Math.min(rows, typicalRows(cols));
  const sample = new Float64Array(size * cols);
  for (let i = 0; i < size; i++) {
    // One row from each stretch, at a varying place, misses no rotation.
    const start = Math.floor((i + ((i * Math.SQRT2) % 1)) * (rows / size)) * cols;
    sample.set(data.subarray(start, start + cols), i * cols);
  }
  const cells = new Float64Array(size);
  const describe = (input: InputColumn, j: number): InputColumn => {
    // A spread would give each of thousands of inputs a hidden class of its own.
    const known: { -readonly [Key in keyof InputColumn]: InputColumn[Key] } = Object.assign({}, input);
    if (gaps[j] > 0) known.gaps = true;
    if (isNumericType(input.type) && !input.pixel) {
      for (let i = 0; i < size; i++) cells[i] = sample[i * cols + j];
      // Adding 0 turns −0 into 0.
      known.range = [min[j] + 0, max[j] + 0];
      known.typical = (middleValue(cells) ?? min[j]) + 0;
    }
    return known;
  };
  return { length: cols, fromMatrix: !inputs, all: once(() => (inputs ?? matrixInputs(cols)).map(describe)) };
}

/** A value that occurs, so that a count stays whole. */
function middleValue(cells: Float64Array): number | undefined {
  cells.sort();
  // Gaps sort last.
  let present = cells.length;
  while (Number.isNaN(cells[present - 1])) present--;
  return cells[(present - 1) >> 1];
}
