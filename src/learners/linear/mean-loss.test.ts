import { expect, test } from "vitest";
import { matrixRows } from "../../compute/linalg/row-stream.ts";
import { toShared } from "../../core/arrays.ts";
import { matrix } from "../../core/matrix.ts";
import { Random } from "../../core/random.ts";
import { withMeanLoss } from "./mean-loss.ts";

test.each([
  [11, 3, {}],
  [11, 3, { density: 0.2 }],
  [35, 1, { step: 1e-3 }],
])("rows that do not fit the cache give the same bits (%i columns, %i outputs, %o)", (cols, outputs, storage) => {
  const rows = 60_001;
  const random = new Random(1);
  const values = new Float64Array(rows * cols).map(() => (random.uniform() < 0.2 ? random.normal() : 0));
  const data = {
    source: matrixRows(matrix(values, rows, cols)),
    labels: toShared(new Float64Array(rows).map(() => random.below(Math.max(2, outputs)))),
    totalWeight: rows,
    outputs,
    scalings: { center: new Float64Array(cols), factor: new Float64Array(cols).fill(2) },
    ...storage,
    precision: 4,
  };
  const coefficients = new Float64Array(outputs * (cols + 1)).map(() => random.normal());
  const passes = (cacheBytes, threads) =>
    withMeanLoss({ ...data, cacheBytes }, threads, (loss, arena) =>
      [1, 2, 3].map(() => {
        const gradient = arena.array(Float64Array, coefficients.length);
        return [loss(arena.copy(coefficients), gradient), ...gradient];
      }),
    );
  const [expected] = passes(1e9, 1);
  for (const cacheBytes of [0, 500_000, 1e9]) expect(passes(cacheBytes, 2)).toEqual([expected, expected, expected]);
});
