import { type Split, slice } from "./arrays.ts";
import { classes, counts, linear, rounded, tenCopies } from "./made-data.ts";
import { california, letter, mnist } from "./public-data.ts";

export const SHAPES = ["full", "small", "medium", "tenfold", "other"] as const;
export type Shape = (typeof SHAPES)[number];

interface DataSet {
  full(): Split;
  /** Absent where it would take more than about a gigabyte. */
  tenfold?(): Split;
  /** Wide, with few distinct values, or with many classes. */
  other?(): Split;
}

/** The shapes that are the first rows of the full one. */
const FIRST_ROWS = { small: 200, medium: 2_000 };

const DATA_SETS = {
  california: { full: california, tenfold: () => tenCopies(california()), other: () => rounded(linear(4_000, 60)) },
  letter: { full: letter, tenfold: () => tenCopies(letter()), other: () => classes(4_000, 200) },
  mnist: { full: () => mnist(60_000, 10_000), other: () => classes(60_000, 100, 30) },
  mnist10k: {
    full: () => mnist(10_000, 2_000),
    tenfold: () => tenCopies(mnist(10_000, 2_000)),
    other: () => classes(10_000, 100, 30),
  },
  classes100k: { full: () => classes(1e5), tenfold: () => classes(1e6), other: () => rounded(classes(2e4, 200, 10)) },
  classes500k: { full: () => classes(5e5), tenfold: () => classes(5e6), other: () => classes(5e4, 280, 10) },
  linearWide: { full: () => linear(500, 5000, 30, 1000), other: () => linear(100, 20_000, 5, 500) },
  linear1m: { full: () => linear(1e6, 50), other: () => linear(5e4, 500) },
  coarse: { full: () => rounded(linear(20_000, 12)) },
  counts: { full: () => counts(10_000, 2_000, 20) },
} satisfies Record<string, DataSet>;

export type DataName = keyof typeof DATA_SETS;

/** Undefined where the data set does not come in this shape. */
export function makerOf(name: DataName, shape: Shape): (() => Split) | undefined {
  const dataSet: DataSet = DATA_SETS[name];
  if (shape !== "small" && shape !== "medium") return dataSet[shape];
  return () => {
    const { train, test } = dataSet.full();
    return { train: slice(train, 0, FIRST_ROWS[shape]), test: slice(test, 0, FIRST_ROWS[shape]) };
  };
}
