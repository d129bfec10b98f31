import { withArena } from "../../compute/kernels/arena.ts";
import { type Kernel, loadKernels } from "../../compute/kernels/load.ts";
import type { Encoding } from "../../prepare/features.ts";
import type { Columns } from "./columns.ts";
import { type BayesArrays, startsOf } from "./layout.ts";
import wasm from "./table.as.ts?wasm";
import type { Tallies } from "./tally.ts";

type Kernels = Record<"setUp" | "writeColumns" | "toShares" | "toOdds", Kernel>;

interface Setting {
  readonly alpha: number;
  readonly varSmoothing?: number;
  readonly standardize?: boolean;
  readonly varPrior?: number;
  readonly priors: Float64Array;
  /** Whether a term is there or not, rather than counted. */
  readonly binaryTerms: boolean;
}

/** `levels` and `terms` are weighted counts in the table's layout. */
export function writeTable(
  { argument, text }: Encoding,
  { distributions, countsGaps, center, factor, widest }: Columns,
  {
    sums,
    depth,
    totals,
    origin,
    scale,
    levels,
    terms,
  }: Tallies & { levels: Map<number, Float64Array>; terms: Float64Array },
  { alpha, varSmoothing = 1e-9, standardize = true, varPrior = 0, priors, binaryTerms }: Setting,
): Pick<BayesArrays, "table" | "offsets"> {
  const [classes, cols] = [totals.length, distributions.length];
  const starts = startsOf(distributions, argument, classes);
  return withArena(8 * (starts[cols] + terms.length + sums.length), (arena) => {
    const { setUp, writeColumns, toShares, toOdds } = loadKernels<Kernels>(wasm, arena.memory);
    const [table, columns, spare] = [starts[cols] + terms.length, 6 * cols, classes].map((length) =>
      arena.array(Float64Array, length),
    );
    const offsets = arena.copy(priors.map(Math.log));
    const [startsAt, sumsAt, totalsAt] = [starts, sums, totals].map((array) => arena.copy(array).byteOffset);
    [distributions, countsGaps, center, factor, origin, scale].forEach((values, i) => {
      columns.set(values, i * cols);
    });
    setUp(classes, totalsAt, offsets.byteOffset, spare.byteOffset, alpha);
    writeColumns(
      table.byteOffset,
      startsAt,
      columns.byteOffset,
      cols,
      sumsAt,
      depth,
      varSmoothing,
      varPrior,
      standardize ? 0 : widest,
    );
    for (const [j, counts] of levels) {
      table.set(counts, starts[j] + classes);
      toShares(table.byteOffset + 8 * (starts[j] + classes), counts.length / classes);
    }
    table.set(terms, starts[cols]);
    let address = table.byteOffset + 8 * starts[cols];
    for (const { terms: own } of text?.vocabularies ?? []) {
      (binaryTerms ? toOdds : toShares)(address, own.length);
      address += 8 * own.length * classes;
    }
    return { table: table.slice(), offsets: offsets.slice() };
  });
}
