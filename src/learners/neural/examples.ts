import type { Arena } from "../../compute/kernels/arena.ts";
import { roundUp } from "../../compute/kernels/load.ts";
import { sampleRows } from "../../compute/linalg/row-tiles.ts";
import { countZeros } from "../../compute/linalg/zeros.ts";
import { featureRows } from "../../prepare/feature-rows.ts";
import { type Features, readRows } from "../../prepare/features.ts";
import type { TrainingData } from "../base/definition.ts";
import { netKernels } from "./kernels.ts";
import { listBytes } from "./network.ts";

export type Rows = NonNullable<TrainingData["validation"]>;

/** Rows as the kernels read them. */
export interface Examples extends Pick<Rows, "y" | "weights"> {
  /** Per row, the addresses where its entries, or its dense values, begin and end. */
  readonly spans: Uint32Array;
}

const BLOCK_VALUES = 1 << 15;
const SAMPLED_ROWS = 64;

/** The share of the values that are not 0, judged from a sample. */
export const densityOf = (features: Features): number =>
  countZeros(sampleRows(featureRows(features), SAMPLED_ROWS)).density;

/** Dense products take about this share of the time per value, and dense rows half the memory. */
export const keepsDense = (density: number): boolean => density > 0.55;

/** About what `listExamples` takes. */
export const examplesBytes = ({ rows, cols }: Features, density: number): number =>
  rows * (keepsDense(density) ? 4 * (cols + 1) : listBytes(density * cols));

export function listExamples(arena: Arena, { features, y, weights }: Rows, isDense: boolean): Examples {
  const { rows, cols } = features;
  const kernels = netKernels(arena.memory);
  const write = isDense ? kernels.writeDense : kernels.listNonZeros;
  const blockRows = Math.min(rows, Math.ceil(BLOCK_VALUES / cols));
  const block = arena.array(Float64Array, blockRows * cols);
  const room = blockRows * listBytes(cols);
  const spans = new Uint32Array(2 * rows);
  for (let start = 0; start < rows; start += blockRows) {
    const end = Math.min(start + blockRows, rows);
    readRows(features, start, end, block);
    let address = arena.array(Uint8Array, room, room).byteOffset;
    for (let row = start; row < end; row++) {
      spans[2 * row] = address;
      address += write(block.byteOffset + 8 * (row - start) * cols, cols, address);
      spans[2 * row + 1] = address;
    }
    // The room that the rows have left goes back.
    arena.top = roundUp(address, 64);
  }
  return { spans, y, weights };
}
