import { allFinite } from "../../compute/kernels/finite.ts";
import { resolveThreads, withThreads } from "../../compute/threads.ts";
import { LernwerkError } from "../../core/errors.ts";
import { once } from "../../core/lazy.ts";
import { isMatrix, type Matrix, sharedMatrix, sliceRows } from "../../core/matrix.ts";
import { isObject } from "../../core/part.ts";
import type { Batch, Predictor } from "../../core/predictor.ts";
import { count, quote, quoteList } from "../../core/wording.ts";
import { Table } from "../../data/table.ts";
import {
  type CellReader,
  type ColumnWriter,
  cellReader,
  columnTexts,
  columnWriter,
  refuseInfinity,
  withTexts,
  writeRows,
} from "../../prepare/input-reader.ts";
import { type InputList, isText } from "../../prepare/inputs.ts";
import { checkData, isArrayLike, rowCount } from "./data.ts";

/** Inputs per batch: 16 MB, so that memory stays flat however many rows there are. */
const BATCH_VALUES = 1 << 21;

/** Gives a predictor its inputs from any form of data. Each answer is `outputs` numbers. */
export class Answers {
  private readonly readers: () => readonly CellReader[];
  private readonly hasText: boolean;
  private readonly oneRow: Matrix;
  private readonly inputs: InputList;
  private readonly outputs: number;
  private readonly predictor: Pick<Predictor, "predict" | "checksRows">;

  constructor(inputs: InputList, outputs: number, predictor: Answers["predictor"]) {
    this.inputs = inputs;
    this.outputs = outputs;
    this.predictor = predictor;
    this.readers = once(() => inputs.all().map((input) => cellReader(input)));
    this.hasText = !inputs.fromMatrix && inputs.all().some(isText);
    this.oneRow = { data: new Float64Array(inputs.length), rows: 1, cols: inputs.length };
  }

  forAll(given: unknown, threadsOption: number | undefined): Matrix {
    const { outputs } = this;
    const threads = resolveThreads("predict", threadsOption);
    const data = checkData(given);
    const rows = rowCount(data);
    const out = new Float64Array(rows * outputs);
    const batchRows = Math.min(rows, Math.ceil(BATCH_VALUES / this.inputs.length));
    const batchAt = isMatrix(data) ? this.matrixBatches(data) : this.namedBatches(data, batchRows);
    for (let start = 0; start < rows; start += batchRows) {
      const end = Math.min(start + batchRows, rows);
      const answers = out.subarray(start * outputs, end * outputs);
      const batch = batchAt(start, end);
      withThreads(threads, (threads) => this.predictor.predict(batch, answers, threads));
    }
    return { data: out, rows, cols: outputs };
  }

  forOne(row: unknown): Float64Array {
    const { oneRow } = this;
    const inputs = this.inputs.all();
    const readers = this.readers();
    if (!isObject(row))
      throw new LernwerkError("BAD_DATA", `One row must be a record or an array of numbers, not ${quote(row)}.`);
    if (isArrayLike(row)) {
      this.requirePositions(row.length);
      for (let j = 0; j < inputs.length; j++) oneRow.data[j] = readers[j](row[j], 0);
    } else {
      for (let j = 0; j < inputs.length; j++) {
        const { name } = inputs[j];
        if (!hasCell(row, name)) throw missingColumn(name, Object.keys(row));
        oneRow.data[j] = readers[j](row[name], 0);
      }
    }
    const out = new Float64Array(this.outputs);
    const batch = this.hasText ? withTexts(oneRow, inputs, (name) => [(row as Record<string, unknown>)[name]]) : oneRow;
    this.predictor.predict(batch, out, 1);
    return out;
  }

  private matrixBatches(data: Matrix): (start: number, end: number) => Batch {
    this.requirePositions(data.cols);
    return (start, end) => {
      const batch = sliceRows(data, start, end);
      const recheck = (): void => refuseInfinity(batch, this.inputs.all(), start);
      if (this.predictor.checksRows) return { ...batch, recheck };
      if (allFinite(batch.data)) return { ...batch, finite: true };
      recheck();
      return batch;
    };
  }

  private namedBatches(
    data: Table<object> | readonly Record<string, unknown>[],
    batchRows: number,
  ): (start: number, end: number) => Matrix {
    const writers = this.inputs.all().map((input, j) => {
      if (!(data instanceof Table)) return this.recordWriter(data, input.name, this.readers()[j]);
      if (!data.has(input.name)) throw missingColumn(input.name, data.names);
      return columnWriter(data.get(input.name), input, this.readers()[j]);
    });
    const buffer = withTexts(sharedMatrix(batchRows, writers.length), this.inputs.all(), (name) =>
      data instanceof Table ? columnTexts(data.get(name)) : data.map((record) => record[name]),
    );
    return (start, end) => {
      const batch = sliceRows(buffer, 0, end - start);
      writeRows(writers, start, batch);
      return batch;
    };
  }

  /** A key that some records lack is a gap there. One that all lack is a missing column. */
  private recordWriter(records: readonly Record<string, unknown>[], name: string, read: CellReader): ColumnWriter {
    if (records.length > 0 && !records.some((record) => hasCell(record, name)))
      throw missingColumn(name, Object.keys(records[0]));
    const isPlainName = !(name in Object.prototype);
    return (start, end, out, offset, stride) => {
      for (let row = start, to = offset; row < end; row++, to += stride) {
        out[to] = isPlainName || hasCell(records[row], name) ? read(records[row][name], row) : Number.NaN;
      }
    };
  }

  private requirePositions(cols: number): void {
    const category = !this.inputs.fromMatrix && this.inputs.all().find((input) => input.levels || isText(input));
    if (category) {
      const message = `This model reads the ${category.levels ? "category" : "text"} ${quote(category.name)}, so it needs a table or records, not number arrays.`;
      throw new LernwerkError("BAD_DATA", message, { column: category.name });
    }
    if (cols !== this.inputs.length) {
      throw new LernwerkError(
        "BAD_DATA",
        `The model reads ${count(this.inputs.length, "column")}, but the data has ${cols}.`,
      );
    }
  }
}

/** A class's getters count as cells, but `constructor` and its kin must be the record's own. */
const hasCell = (record: object, name: string): boolean =>
  Object.hasOwn(record, name) || (name in record && !(name in Object.prototype));

function missingColumn(name: string, present: readonly string[]): LernwerkError {
  const message = `The model needs the column ${quote(name)}, but the data has only ${quoteList(present)}. Add it, with gaps if its values are unknown.`;
  return new LernwerkError("UNKNOWN_COLUMN", message, { column: name });
}
