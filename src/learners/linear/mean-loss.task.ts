import { blockKernels } from "../../compute/kernels/blocks.ts";
import { dotKernels } from "../../compute/kernels/dots.ts";
import { type FloatArray, type Precision, roundUp } from "../../compute/kernels/load.ts";
import { logLossKernels } from "../../compute/kernels/log-loss.ts";
import { productKernels } from "../../compute/kernels/product.ts";
import type { Terms } from "../../compute/kernels/sparse-rows.ts";
import { tile } from "../../compute/kernels/tile.ts";
import { type RowStream, stagedAddress } from "../../compute/linalg/row-stream.ts";
import { lossKernels } from "./loss-kernels.ts";

export interface Lane {
  /** A block that is not in the cache: its labels, its weights, and its features. */
  readonly block: Uint8Array;
  readonly scores: FloatArray;
  /** Laid out as the job's `slopes`. */
  readonly gradient: FloatArray;
  /** The derivative by each offset, then the loss, and then its derivative by Huber's scale. */
  readonly sums: Float64Array;
  readonly spare: Uint8Array;
}

export interface LossJob {
  readonly memory: WebAssembly.Memory;
  readonly stream: RowStream;
  readonly terms: Terms;
  readonly precision: Precision;
  /** How a block holds its features. Dense ones run along the longer side, since short runs waste the vectors. */
  readonly layout: "sparse" | "columns" | "rows" | "rounded";
  readonly outputs: number;
  readonly epsilon: number | undefined;
  readonly labels: Float64Array;
  readonly weights: Float64Array | undefined;
  /** Brings the weights to a mean of 1, so that any of them suit float32. */
  readonly weightFactor: number;
  readonly center: Float64Array;
  readonly factor: Float64Array;
  /** A padded row per output; for sparse blocks, a padded row per feature. */
  readonly slopes: FloatArray;
  /** One per output, and then Huber's scale. */
  readonly offsets: Float64Array;
  readonly lanes: readonly Lane[];
  /** Holds packed blocks for later passes, as long as it has room. */
  readonly cache: Uint8Array;
  /** How much of the cache is taken, and then for each block 1 + its place there, or 0. Units are 64 bytes. */
  readonly places: Int32Array;
}

/** A step adds the loss and gradient of its lane's blocks in the round's groups. */
export function start(job: LossJob): (lane: number) => void {
  const { stream, precision, layout, outputs, offsets, labels, weights, weightFactor, terms, cache, places } = job;
  const { cols, blockRows: height, cursor } = stream;
  const { transpose, compress, addSparseProduct } = blockKernels(job.memory);
  const { addProduct } = productKernels(job.memory, precision);
  const { addDots } = dotKernels(job.memory, precision);
  const { fillScores, addLoss } = logLossKernels(job.memory);
  const { writeHead, packRows, packRounded, addRoundedDots, addRoundedRows, addHuberLoss, clear } = lossKernels(
    job.memory,
  );
  const slopes = job.slopes.byteOffset;
  const headBytes = 2 * height * precision;
  const stride = job.slopes.length / outputs;

  /** Which blocks find room in the cache is chance, but a block gives the same bits wherever it lies. */
  const claim = (index: number, bytes: number): number | undefined => {
    const units = roundUp(bytes, 64) / 64;
    const place = Atomics.load(places, 0) * 64 < cache.length ? Atomics.add(places, 0, units) : Infinity;
    if ((place + units) * 64 > cache.length) return undefined;
    places[index + 1] = place + 1;
    return cache.byteOffset + place * 64;
  };

  const pack = (index: number, lane: number): number => {
    const { block } = job.lanes[lane];
    const head = (layout === "sparse" ? undefined : claim(index, block.length)) ?? block.byteOffset;
    const first = index * height;
    const rows = Math.min(height, stream.rows - first);
    const weightsAt = weights ? weights.byteOffset + 8 * first : 0;
    writeHead(precision, head, height, labels.byteOffset + 8 * first, weightsAt, weightFactor, rows);
    const staged = [stagedAddress(stream, index), rows, cols, job.center.byteOffset, job.factor.byteOffset] as const;
    const to = head + headBytes;
    if (layout === "rows") packRows(precision, to, stride, height, ...staged);
    else if (layout === "rounded") packRounded(to, stride, height, ...staged);
    else if (layout === "columns") transpose(precision, to, height, ...staged);
    else {
      const bytes =
        headBytes + compress(precision, to, height, ...staged, terms[0] && terms[0] + 4 * first, terms[1], terms[2]);
      const place = claim(index, bytes);
      if (place) cache.set(block.subarray(0, bytes), place - cache.byteOffset);
    }
    return head;
  };

  const addBlock = (block: number, { scores, gradient, sums, spare }: Lane): void => {
    const x = block + headBytes;
    const s = tile(scores.byteOffset, outputs, height);
    fillScores(precision, s.address, offsets.byteOffset, height, outputs);
    if (layout === "rows") addDots(s, tile(slopes, outputs, stride), tile(x, height, stride));
    else if (layout === "rounded") addRoundedDots(s.address, slopes, x, height, stride, ~0xffff);
    else if (layout === "columns") addProduct(s, tile(slopes, outputs, cols, stride), tile(x, cols, height));
    else addSparseProduct(precision, false, s.address, x, height, slopes, outputs, spare.byteOffset);
    const weightsAt = block + height * precision;
    if (job.epsilon) addHuberLoss(sums.byteOffset, s.address, block, weightsAt, height, offsets[1], job.epsilon);
    else addLoss(precision, sums.byteOffset, s.address, block, weightsAt, height, outputs);
    const to = gradient.byteOffset;
    if (layout === "rows") addProduct(tile(to, outputs, stride), s, tile(x, height, stride));
    else if (layout === "rounded") addRoundedRows(to, s.address, x, height, stride, ~0xffff);
    else if (layout === "columns") addDots(tile(to, outputs, cols, stride), s, tile(x, cols, height));
    else addSparseProduct(precision, true, s.address, x, height, to, outputs, spare.byteOffset);
  };

  return (lane) => {
    if (cursor[0] === 0) {
      clear(job.lanes[lane].gradient.byteOffset, job.lanes[lane].gradient.byteLength);
      job.lanes[lane].sums.fill(0);
    }
    for (let group = cursor[0]; group < cursor[1]; group++) {
      const index = group * stream.lanes + lane;
      if (index * height >= stream.rows) return;
      const place = places[index + 1];
      addBlock(place > 0 ? cache.byteOffset + (place - 1) * 64 : pack(index, lane), job.lanes[lane]);
    }
  };
}
