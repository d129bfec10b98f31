import { withArena } from "../../compute/kernels/arena.ts";
import { type Kernel, loadKernels, roundUp } from "../../compute/kernels/load.ts";
import type { Batch } from "../../core/predictor.ts";
import { GAUSSIAN, LARGEST_VALUE, type Opened } from "./layout.ts";
import { addTerms, plainPredictor } from "./plain-scores.ts";
import wasm from "./scores.as.ts?wasm";

type Kernels = Record<"setModel" | "softmax", Kernel> & { score(...sizesAndAddresses: number[]): number };

/** Fewer do not repay copying the table. */
const FEWEST_ROWS = 4;
const TILE_VALUES = 4096;
/** Scores are written and read a little past their end. */
const SLACK = 12;

/** Gives the function that writes each row's probabilities. */
export function predictor(model: Opened): (x: Batch, out: Float64Array) => void {
  const { classes, starts, distributions, center, factor, offsets, table } = model;
  const cols = distributions.length;
  const stride = roundUp(cols, 4);
  const spaceLength = stride * (4 + (distributions.includes(GAUSSIAN) ? 2 * classes : 0));
  const tileRows = Math.ceil(TILE_VALUES / (cols + classes));
  const tableAt = 4 * stride + classes;
  const spaceAt = tableAt + starts[cols];
  const plain = plainPredictor(model);
  return (x, out) => {
    const { data, rows, sparse } = x;
    if (rows < FEWEST_ROWS) return plain(x, out);
    let finite = true;
    const height = Math.min(rows, tileRows);
    const tileAt = spaceAt + spaceLength;
    const scoresAt = tileAt + height * cols + SLACK;
    withArena(8 * scoresAt, (arena) => {
      const { setModel, score, softmax } = loadKernels<Kernels>(wasm, arena.memory);
      const all = arena.array(Float64Array, scoresAt + height * classes + SLACK);
      const base = all.byteOffset;
      // scores.as.ts describes the layout.
      [center, factor, distributions, starts.subarray(0, cols), offsets].forEach((some, i) => {
        all.set(some, i * stride);
      });
      all.set(table.subarray(0, starts[cols]), tableAt);
      setModel(base, cols, classes, base + 8 * spaceAt, LARGEST_VALUE);
      for (let first = 0; first < rows; first += height) {
        const count = Math.min(height, rows - first);
        const scores = all.subarray(scoresAt, scoresAt + count * classes);
        all.set(data.subarray(first * cols, (first + count) * cols), tileAt);
        if (!score(base + 8 * scoresAt, base + 8 * tileAt, count)) finite = false;
        if (sparse) addTerms(model, sparse, first, scores);
        softmax(base + 8 * scoresAt, count, classes);
        out.set(scores, first * classes);
      }
    });
    if (!finite) x.recheck?.();
  };
}
