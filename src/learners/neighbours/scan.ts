import { type Kernel, roundUp } from "../../compute/kernels/load.ts";
import type { NumericArray } from "../../core/arrays.ts";
import { type Finder, GROUP, type Poll, pollBytes, pollKernels, type Staged } from "./finder.ts";
import type { Points, Sparsity } from "./points.ts";
import wasm from "./scan.as.ts?wasm";
import { pairsOf, projectionError, type Recipe, type Sketch, sketchWriter, writerBytes } from "./sketch.ts";

type Kernels = Record<"setPoints" | "score" | "find", Kernel>;

/** A sketch and its points in a kernel's memory. */
export interface StagedSketch
  extends Staged<Pick<Sketch, "codes" | "axes"> & Pick<Points, "values" | "palette"> & Sparsity> {
  readonly recipe: Recipe;
  readonly rounding: number;
}

/** `place` gives the address of an array in that memory. */
export function stageSketch(
  { codes, rounding, ...recipe }: Sketch,
  { values, palette, sparsity }: Points,
  place: (array: NumericArray | undefined) => number,
): StagedSketch {
  return {
    recipe,
    rounding,
    codes: place(codes),
    axes: place(recipe.axes),
    values: place(values),
    palette: place(palette),
    usual: place(sparsity?.usual),
    starts: place(sparsity?.starts),
    columns: place(sparsity?.columns),
  };
}

const scoresRow = (count: number): number => 4 * roundUp(count, 64);
/** A row for each query in a group, then one row's hands and piles. */
const scoresBytes = (count: number): number => (GROUP + 1) * scoresRow(count) + scoresRow(count / 16);
const rulerBytes = (cols: number): number => 128 + 32 * cols;

/** What one thread needs for itself. */
export const scanSpaceBytes = (recipe: Recipe, { count, cols }: Points): number =>
  pollBytes(count) + scoresBytes(count) + rulerBytes(cols) + writerBytes(recipe, GROUP);

export function scanFinder(poll: Poll, sketch: StagedSketch, space: number): Finder {
  const {
    memory,
    count,
    cols,
    k,
    voters: { squared },
  } = poll;
  const { recipe, codes, axes, rounding } = sketch;
  const { setPoints, score, find } = pollKernels<Kernels>(wasm, poll, space);
  const scores = space + pollBytes(count);
  const row = scoresRow(count);
  const ruler = scores + scoresBytes(count);
  setPoints(sketch.values, sketch.palette, sketch.usual, sketch.starts, sketch.columns, ruler);
  const writer = sketchWriter(recipe, { cols, squared }, GROUP, memory, axes, ruler + rulerBytes(cols));
  const groupAt = writer.codes.byteOffset;
  const roundingsAt = writer.roundings.byteOffset;
  const pairs = pairsOf(recipe);
  const normsAt = groupAt + 4 * pairs * GROUP;
  const margin = rounding + projectionError(recipe, squared);
  // A projection ranks points roughly, so more of them are worth measuring for a tight limit.
  const wanted = Math.min(count, recipe.axes.length > 0 ? 2 * k + 8 : k);
  return (out, queries, rows) => {
    writer.write(queries, rows);
    score(+squared, scores, row, codes, Math.ceil(count / GROUP), pairs, groupAt, rows);
    find(out, queries, rows, scores, wanted, normsAt, roundingsAt, recipe.scale, margin);
  };
}
