import { arrayOf, check, type Part } from "../../core/part.ts";
import { finiteArrayOf } from "../base/finite-array.ts";

export const METRICS = ["euclidean", "manhattan"] as const;
export type Metric = (typeof METRICS)[number];

/** Where most values are their column's usual one, as in images and indicators, only the others are kept. */
export type Sparsity = {
  readonly usual: Float64Array;
  /** Where each point's values begin, and where the last one's end. */
  readonly starts: Int32Array;
  readonly columns: Uint16Array;
};

/** The training rows' features, without rounding. */
export interface Points {
  readonly count: number;
  readonly cols: number;
  readonly squared: boolean;
  /** Row-major, unless there is a sparsity. */
  readonly values: Float64Array | Uint8Array;
  /** Where there are at most 256 distinct values, as in images, `values` are places in this list. */
  readonly palette: Float64Array | undefined;
  readonly sparsity: Sparsity | undefined;
}

export function readPoints(part: Part, count: number, cols: number, metric: Metric): Points {
  const palette = part.arrays.palette && arrayOf(part, "palette", Float64Array);
  const valuesOf = (length: number): Points["values"] =>
    palette
      ? arrayOf(part, "values", Uint8Array, { length, below: palette.length })
      : finiteArrayOf(part, "values", length);
  const shape = { count, cols, squared: metric === "euclidean", palette };
  if (!part.arrays.usual) return { ...shape, values: valuesOf(count * cols), sparsity: undefined };
  const usual = arrayOf(part, "usual", Float64Array, { length: cols });
  const columns = arrayOf(part, "columns", Uint16Array, { below: cols });
  const starts = arrayOf(part, "starts", Int32Array, { length: count + 1, below: columns.length + 1 });
  check(
    part,
    starts.every((start, i) => i === 0 || start >= starts[i - 1]),
    "starts",
  );
  return { ...shape, values: valuesOf(columns.length), sparsity: { usual, starts, columns } };
}
