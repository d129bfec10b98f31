import { LernwerkError } from "../core/errors.ts";
import { type Matrix, sharedMatrix, type Texts } from "../core/matrix.ts";
import { isObject } from "../core/part.ts";
import { quote } from "../core/wording.ts";
import { isBlank, levelCell, numericCell, plainSpelling } from "../data/cells.ts";
import { type Column, cellAt, isNumeric } from "../data/column.ts";
import { requireSameFrame } from "../data/images/frame.ts";
import { type InputColumn, isText } from "./inputs.ts";

/** Rows are written in blocks that stay in cache while every column passes over them. */
const BLOCK_ROWS = 512;

/** Turns one cell into its input's number. `row` counts from 0, and is the number of a free text. */
export type CellReader = (cell: unknown, row: number) => number;

/** `unseen` is what a category gives that is not among the input's levels. */
export function cellReader(input: InputColumn, unseen?: number): CellReader {
  if (input.levels) return levelReader(input, unseen);
  if (isText(input)) {
    return (cell, row) => {
      if (isObject(cell) && !(cell instanceof Date)) throw badCell(input, row, cell);
      const isGap = typeof cell === "string" ? isBlank(cell.trim()) : levelCell(cell, input) === null;
      return isGap ? Number.NaN : row;
    };
  }
  return (cell, row) => {
    const value = numericCell(cell, input);
    if (value === undefined || Math.abs(value) === Infinity) throw badCell(input, row, cell);
    return value;
  };
}

/** It refuses every cell of an input that is no category. */
function levelReader(input: InputColumn, unseen = input.pooled ? (input.levels?.length ?? 0) : Number.NaN): CellReader {
  const exact = new Map<unknown, number>(input.levels?.map((level, code) => [level, code]));
  // Levels may differ by letter case alone.
  const byCase = new Map(input.levels?.map((level, code) => [plainSpelling(level), code]));
  const byKey = new Map(input.levels?.map((level, code) => [levelCell(level, input), code]));
  return (cell, row) => {
    const code = exact.get(cell);
    if (code !== undefined) return code;
    if (!input.levels || (isObject(cell) && !(cell instanceof Date))) throw badCell(input, row, cell);
    const key = levelCell(cell, input);
    return key === null ? Number.NaN : (byCase.get(plainSpelling(cell)) ?? byKey.get(key) ?? unseen);
  };
}

export function badCell({ name, type, levels, decimal }: InputColumn, row: number, value: unknown): LernwerkError {
  const number = decimal === "," ? "finite number with a decimal comma" : "finite number";
  const wanted = levels ? "category" : type === "date" || type === "text" ? type : number;
  const message = `Column ${quote(name)}, row ${row + 1}: ${quote(value)} is not a ${wanted}.`;
  return new LernwerkError("BAD_VALUE", message, { column: name, row: row + 1, value });
}

/** Writes a column's rows from `start` to `end` into `out`, at `offset` and then every `stride`. */
export type ColumnWriter = (start: number, end: number, out: Float64Array, offset: number, stride: number) => void;

/** Reads a column as the input's type, whatever type the table guessed for it. */
export function columnWriter(column: Column, input: InputColumn, read: CellReader): ColumnWriter {
  if (!isNumeric(column)) {
    const { codes, levels } = column;
    // Levels are translated when first met, so that an unused one costs nothing and an error names a true row.
    const translated = new Float64Array(levels.length + 1).fill(Infinity);
    translated[0] = Number.NaN;
    return (start, end, out, offset, stride) => {
      for (let row = start, to = offset; row < end; row++, to += stride) {
        const slot = codes[row] + 1;
        if (translated[slot] === Infinity) translated[slot] = isText(input) ? slot - 1 : read(levels[slot - 1], row);
        out[to] = translated[slot];
      }
    };
  }
  if (column.pixel && input.pixel) requireSameFrame(column.pixel, input.pixel);
  const { values } = column;
  if (column.type === input.type) {
    return (start, end, out, offset, stride) => {
      for (let row = start, to = offset; row < end; row++, to += stride) out[to] = values[row];
    };
  }
  return (start, end, out, offset, stride) => {
    for (let row = start, to = offset; row < end; row++, to += stride) out[to] = read(cellAt(column, row), row);
  };
}

/** What the numbers that `columnWriter` gives for a text input stand for. */
export const columnTexts = (column: Column): Texts =>
  isNumeric(column) ? Array.from(column.values, (_, row) => cellAt(column, row)) : column.levels;

/** The matrix, with the cells of each of its text inputs if it has any. */
export function withTexts(values: Matrix, inputs: readonly InputColumn[], cells: (name: string) => Texts): Matrix {
  if (!inputs.some(isText)) return values;
  return { ...values, texts: inputs.map((input) => (isText(input) ? cells(input.name) : undefined)) };
}

/** Fills `out` with the rows from `start` on. */
export function writeRows(writers: readonly ColumnWriter[], start: number, out: Matrix): void {
  const { data, rows, cols } = out;
  for (let done = 0; done < rows; done += BLOCK_ROWS) {
    const end = start + Math.min(done + BLOCK_ROWS, rows);
    for (let j = 0; j < cols; j++) writers[j](start + done, end, data, done * cols + j, cols);
  }
}

/** The inputs' numbers for every row, in shared memory. The columns already have the inputs' types. */
export function inputMatrix(
  columns: readonly Column[],
  rows: number,
  inputs: readonly InputColumn[],
  values = sharedMatrix(rows, inputs.length),
): Matrix {
  const byName = new Map(columns.map((column) => [column.name, column]));
  const writers = inputs.map((input) => columnWriter(byName.get(input.name) as Column, input, levelReader(input)));
  writeRows(writers, 0, values);
  return withTexts(values, inputs, (name) => columnTexts(byName.get(name) as Column));
}

/** A caller's matrix is the one source that arrives unchecked. `firstRow` is the number of rows before it. */
export function refuseInfinity({ data, cols }: Matrix, inputs: readonly InputColumn[], firstRow: number): void {
  const at = data.findIndex((value) => Math.abs(value) === Infinity);
  if (at >= 0) throw badCell(inputs[at % cols], firstRow + Math.floor(at / cols), data[at]);
}
