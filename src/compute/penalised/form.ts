import type { Matrix } from "../../core/matrix.ts";
import type { Arena } from "../kernels/arena.ts";
import { roundUp } from "../kernels/load.ts";
import { type Tile, tile } from "../kernels/tile.ts";
import { matrixRows } from "../linalg/row-stream.ts";
import { forEachTile } from "../linalg/row-tiles.ts";
import { penalisedKernels } from "./kernels.ts";

/** Some of a matrix's rows or columns. The other arrays have a value for each of `places`. */
export interface Side extends Record<"u" | "v" | "scale", Float64Array> {
  readonly places: Int32Array;
}

/**
 * A part of a matrix of products, centred and scaled: the entry for row i and column j is
 * `(products[i][j] / total − u[i] × v[j] − v[i] × u[j]) × scale[i] × scale[j]`.
 */
export interface Form {
  readonly products: Matrix;
  readonly total: number;
  readonly rows: Side;
  readonly cols: Side;
}

/** Its rows are padded with zeros to a multiple of 4. */
export function writeForm({ products, total, rows, cols }: Form, arena: Arena): Tile {
  const { formRows } = penalisedKernels(arena.memory);
  const [height, count] = [rows.places.length, cols.places.length];
  const stride = roundUp(count, 4);
  const to = arena.array(Float64Array, height * stride).byteOffset;
  const rowsAt = placeSide(rows, arena);
  const colsAt = cols === rows ? rowsAt : placeSide(cols, arena);
  forEachTile(arena, matrixRows(products), (band, first, length) =>
    formRows(to, stride, band, first, first + length, products.cols, total, rowsAt, height, colsAt, count),
  );
  return tile(to, height, count, stride);
}

function placeSide({ u, v, scale, places }: Side, arena: Arena): number {
  const { length } = places;
  const side = arena.array(Float64Array, 4 * length);
  side.set(u);
  side.set(v, length);
  side.set(scale, 2 * length);
  new Int32Array(side.buffer, side.byteOffset + 24 * length, length).set(places);
  return side.byteOffset;
}
