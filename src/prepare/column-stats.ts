import { withScratch } from "../compute/kernels/arena.ts";
import { columnMoments } from "../compute/kernels/moments.ts";
import { matrixRows, type RowSource } from "../compute/linalg/row-stream.ts";
import { largestMagnitude } from "../compute/linalg/vectors.ts";
import { gather } from "../core/arrays.ts";
import type { Matrix } from "../core/matrix.ts";
import type { Scalings } from "../core/predictor.ts";

export interface ColumnStats {
  /** Weighted, over the cells that are no gaps; 0 if all are. */
  readonly mean: number;
  readonly sd: number;
  /** What brings the column to a standard deviation of 1. A constant has 0, so that its rounding noise is not scaled up. */
  readonly factor: number;
  readonly min: number;
  readonly max: number;
  readonly gaps: number;
}

/** A value per column in each array. An object per column would cost more than many a fit on wide data. */
export type Stats = { readonly [Name in keyof ColumnStats]: Float64Array };

const eachStat = <Value>(make: (name: keyof Stats) => Value): Record<keyof Stats, Value> => ({
  mean: make("mean"),
  sd: make("sd"),
  factor: make("factor"),
  min: make("min"),
  max: make("max"),
  gaps: make("gaps"),
});

export const statsAt = (stats: Stats, column: number): ColumnStats => eachStat((name) => stats[name][column]);

/** Of the first columns, and then of the second. */
export function joinStats(first: Stats, second: Stats): Stats {
  const { length } = first.mean;
  return eachStat((name) => {
    const all = new Float64Array(length + second.mean.length);
    all.set(first[name]);
    all.set(second[name], length);
    return all;
  });
}

export const pickStats = (stats: Stats, columns: ArrayLike<number>): Stats =>
  eachStat((name) => gather(stats[name], columns));

/** 128 kB: a tile is still in cache when the kernel reads it. */
const TILE_VALUES = 16_384;

export const columnStats = (values: Matrix, weights?: Float64Array): Stats =>
  streamedStats(matrixRows(values), weights);

/** One pass, from the heaviest row round. Sums are taken around its values, so neither offsets nor weights cost digits. */
export function streamedStats({ rows, cols, read }: RowSource, weights?: Float64Array): Stats {
  return withScratch((arena) => {
    const tileRows = Math.min(rows, Math.max(16, Math.floor(TILE_VALUES / cols)));
    const tile = arena.array(Float64Array, tileRows * cols, tileRows * cols);
    const tileWeights = arena.array(Float64Array, tileRows).fill(1);
    const moments = columnMoments(arena, cols);
    const first = weights ? weights.indexOf(largestMagnitude(weights)) : 0;
    for (let done = 0, end = first; done < rows; ) {
      const start = end % rows;
      end = Math.min(start + tileRows, start < first ? first : rows);
      done += end - start;
      read(start, end, tile);
      if (weights) tileWeights.set(weights.subarray(start, end));
      moments.add(tile, tileWeights, end - start);
    }
    return moments.finish();
  });
}

/** To mean 0 and standard deviation 1. */
export const standardScalings = ({ mean, factor }: Stats): Scalings => ({ center: mean, factor });
