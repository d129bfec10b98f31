import type { Matrix } from "../../core/matrix.ts";
import type { Arena } from "../kernels/arena.ts";
import { type Kernel, loadKernels, roundUp } from "../kernels/load.ts";
import wasm from "../kernels/symmetric.as.ts?wasm";
import { matrixRows } from "./row-stream.ts";
import { forEachTile } from "./row-tiles.ts";

type Kernels = Record<"divide" | "multiply" | "reduceRows", Kernel> & { placeRows(...addresses: number[]): number };

export const symmetricKernels = ({ memory }: Arena): Kernels => loadKernels(wasm, memory);

/** Copies a symmetric matrix into the layout of symmetric.as.ts, with its rows and columns in the given order. */
export function packSymmetric(matrix: Matrix, order: Int32Array, arena: Arena) {
  const size = matrix.rows;
  const { placeRows } = symmetricKernels(arena);
  const even = roundUp(size, 2);
  const packed = arena.array(Float64Array, (even * (even + 2)) / 2);
  const orderAt = arena.copy(order).byteOffset;
  let largest = 0;
  forEachTile(arena, matrixRows(matrix), (band, first, count) => {
    largest = Math.max(largest, placeRows(packed.byteOffset, size, orderAt, band, first, count));
  });
  return { packed, largest };
}
