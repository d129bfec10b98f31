import type { Arena } from "../kernels/arena.ts";
import { roundUp } from "../kernels/load.ts";
import type { RowSource } from "./row-stream.ts";

/** 64 kB: a tile is still in cache when a kernel reads it. */
const TILE_VALUES = 8192;

/** Shows a kernel all rows in order, a few at a time, at an address in the arena. */
export function forEachTile(
  arena: Arena,
  { rows, cols, read }: RowSource,
  visit: (address: number, first: number, count: number) => void,
): void {
  const height = Math.min(rows, roundUp(TILE_VALUES / cols, RUN));
  const tile = arena.array(Float64Array, height * cols, height * cols);
  for (let first = 0; first < rows; first += height) {
    const count = Math.min(height, rows - first);
    read(first, first + count, tile);
    visit(tile.byteOffset, first, count);
  }
}

const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;
/** Rows are sampled in short runs, since encoding one row costs nearly as much as encoding several. */
export const RUN = 8;

/** One from each of `size` equal stretches, at a place that follows no period that the data might have. */
function sampled(index: number, size: number, length: number): number {
  const first = Math.floor((index * length) / size);
  return first + Math.floor(((index * GOLDEN_RATIO) % 1) * (Math.floor(((index + 1) * length) / size) - first));
}

/** `size` of the rows, which is a multiple of `RUN`, or all if there are no more. Read them in whole runs, as tiles do. */
export function sampleRows(source: RowSource, size: number): RowSource {
  const { rows, cols } = source;
  if (rows <= size) return source;
  const read: RowSource["read"] = (start, end, out) => {
    for (let index = start; index < end; index += RUN) {
      const first = RUN * sampled(index / RUN, size / RUN, Math.floor(rows / RUN));
      source.read(first, first + RUN, out.subarray((index - start) * cols));
    }
  };
  return { rows: size, cols, read };
}
