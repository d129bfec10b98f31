import { type Features, readBlock, readRows } from "../../prepare/features.ts";

const TILE_ROWS = 256;

/** Which features' exact values a row of a window holds, and where. */
export interface ExactLayout {
  readonly coarse: Uint8Array;
  readonly exactCols: number;
  readonly exactPlaces: Int32Array;
}

/** Whole rows are far quicker to copy, so where most features are coarse, the others come along. */
export function layOutExact(coarse: Uint8Array): ExactLayout {
  const cols = coarse.length;
  const exactPlaces = new Int32Array(cols);
  let count = 0;
  for (let feature = 0; feature < cols; count += coarse[feature++]) exactPlaces[feature] = count;
  if (count <= 0.6 * cols) return { coarse, exactCols: count, exactPlaces };
  for (let feature = 0; feature < cols; feature++) exactPlaces[feature] = feature;
  return { coarse, exactCols: cols, exactPlaces };
}

export function copyExact(
  features: Features,
  { coarse, exactCols, exactPlaces }: ExactLayout,
  out: Float64Array,
): void {
  const { rows, cols } = features;
  if (exactCols === cols) readRows(features, 0, rows, out);
  else if (exactCols > 0) {
    for (let rowStart = 0; rowStart < rows; rowStart += TILE_ROWS) {
      const rowEnd = Math.min(rowStart + TILE_ROWS, rows);
      for (let colStart = 0; colStart < cols; colStart++) {
        if (!coarse[colStart]) continue;
        const offset = rowStart * exactCols + exactPlaces[colStart];
        const block = { rowStart, rowEnd, colStart, colEnd: colStart + 1, offset, rowStride: exactCols, colStride: 0 };
        readBlock(features, block, out);
      }
    }
  }
}

/** As `copyExact`, for the listed rows. */
export function pickExact(features: Features, layout: ExactLayout, list: Int32Array, out: Float64Array): void {
  const { data, cols } = features.source;
  const tile = new Float64Array(TILE_ROWS * cols);
  for (let first = 0; first < list.length; first += TILE_ROWS) {
    const rows = Math.min(TILE_ROWS, list.length - first);
    for (let i = 0, to = 0; i < rows; i++)
      for (let from = list[first + i] * cols, end = from + cols; from < end; from++) tile[to++] = data[from];
    const source = { data: tile, rows, cols };
    copyExact({ ...features, rows, source }, layout, out.subarray(first * layout.exactCols));
  }
}
