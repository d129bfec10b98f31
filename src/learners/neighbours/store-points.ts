import type { Arena } from "../../compute/kernels/arena.ts";
import type { ArrayType, NumericArray } from "../../core/arrays.ts";
import type { Part } from "../../core/part.ts";
import { type Features, readRows } from "../../prepare/features.ts";
import { GROUP } from "./finder.ts";
import { homes, newHome } from "./homes.ts";
import { type Survey, surveyKernels } from "./survey.ts";

const BLOCK_VALUES = 1 << 13;
const GREATEST_SPARSE_DENSITY = 0.4;
const MOST_SPARSE_COLUMNS = 1 << 16;
const MOST_CODES = 256;
const HASH_SLOTS = 4096;
/** Room for sparse values, relative to what the sample suggests. Pages that stay untouched cost nothing. */
const SLACK = 1.5;

/** Gets the address of each block of rows, and the array for the sketch, which lies beside the points. */
export type BlockReader = (block: number, row: number, height: number, codes: Int32Array) => void;

export interface Storage {
  /** About how many values a point keeps. */
  readonly entries: number;
  /** Whole groups. */
  readonly blockRows: number;
  /** Gives the arrays that `readPoints` reads, and the sketch's. `allow` is asked for the points' bytes first. */
  store(codesLength: number, allow: (bytes: number) => void, read: BlockReader): Part["arrays"];
}

/** The sample suggests the smallest form that keeps the points exact. If the other rows do not fit it, the pass starts again. */
export function planStorage(features: Features, { sample, usual }: Survey, arena: Arena): Storage {
  const { rows, cols } = features;
  const { listUnusual, encode } = surveyKernels(arena);
  const blockRows = GROUP * Math.ceil(BLOCK_VALUES / cols / GROUP);
  const unset = <T extends NumericArray>(type: ArrayType<T>): T =>
    arena.array(type, blockRows * cols, blockRows * cols);
  const [block, listed, columns, places] = [
    unset(Float64Array),
    unset(Float64Array),
    unset(Uint16Array),
    unset(Uint8Array),
  ];
  const slots = arena.array(Uint16Array, HASH_SLOTS);
  const ends = arena.array(Int32Array, blockRows);
  const palette = arena.array(Float64Array, MOST_CODES);
  let distinct = 0;
  const hasPalette = (): boolean => distinct <= MOST_CODES;
  const list = (address: number, height: number, first: number): number =>
    listUnusual(listed.byteOffset, columns.byteOffset, ends.byteOffset, first, address, height, cols, usual.byteOffset);

  let unusual = 0;
  for (let row = 0; row < sample.rows; row += blockRows)
    unusual += list(sample.data.byteOffset + 8 * row * cols, Math.min(blockRows, sample.rows - row), 0);
  const isSparse = unusual <= GREATEST_SPARSE_DENSITY * sample.data.length && cols <= MOST_SPARSE_COLUMNS;
  const entries = isSparse ? unusual / sample.rows : cols;

  /** Fills `listed` and `places` from rows at an address, as far as they apply, and tells with how many values. */
  function compress(address: number, height: number, first: number): number {
    const count = isSparse ? list(address, height, first) : height * cols;
    const values = isSparse ? listed.byteOffset : address;
    if (hasPalette())
      distinct = encode(places.byteOffset, values, count, palette.byteOffset, distinct, slots.byteOffset);
    return count;
  }
  for (let row = 0; row < sample.rows && hasPalette(); row += blockRows)
    compress(sample.data.byteOffset + 8 * row * cols, Math.min(blockRows, sample.rows - row), 0);

  let room = Math.min(rows * cols, Math.ceil(SLACK * entries * rows) + block.length);
  function store(codesLength: number, allow: (bytes: number) => void, read: BlockReader): Part["arrays"] {
    const hadPalette = hasPalette();
    const bytes = room * ((hadPalette ? 1 : 8) + (isSparse ? 2 : 0));
    allow(bytes);
    const home = newHome(bytes + 4 * codesLength);
    const make = <T extends NumericArray>(type: ArrayType<T>, length: number): T =>
      home?.array(type, length) ?? new type(new ArrayBuffer(length * type.BYTES_PER_ELEMENT));
    const codes = make(Int32Array, codesLength);
    const all = hadPalette ? make(Uint8Array, room) : make(Float64Array, room);
    const sparse = isSparse && { starts: new Int32Array(rows + 1), columns: make(Uint16Array, room) };
    let total = 0;
    for (let row = 0; row < rows; row += blockRows) {
      const height = Math.min(blockRows, rows - row);
      readRows(features, row, row + height, block);
      const count = compress(block.byteOffset, height, total);
      if (total + count > room || hasPalette() !== hadPalette) {
        if (total + count > room) room = Math.min(rows * cols, 2 * room);
        return store(codesLength, allow, read);
      }
      all.set((hadPalette ? places : isSparse ? listed : block).subarray(0, count), total);
      if (sparse) {
        sparse.columns.set(columns.subarray(0, count), total);
        sparse.starts.set(ends.subarray(0, height), row + 1);
      }
      total += count;
      read(block.byteOffset, row, height, codes);
    }
    const values = all.subarray(0, total);
    if (home) homes.set(values, home);
    return {
      values,
      codes,
      ...(sparse && { usual: usual.slice(), starts: sparse.starts, columns: sparse.columns.subarray(0, total) }),
      ...(hadPalette && { palette: palette.slice(0, distinct) }),
    };
  }
  return { entries, blockRows, store };
}
