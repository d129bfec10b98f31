export const ARRAY_TYPES = {
  f64: Float64Array,
  f32: Float32Array,
  i32: Int32Array,
  u32: Uint32Array,
  i16: Int16Array,
  u16: Uint16Array,
  u8: Uint8Array,
} as const;

export type NumericArray =
  Float64Array | Float32Array | Int32Array | Uint32Array | Int16Array | Uint16Array | Uint8Array;

export interface ArrayType<T extends NumericArray> {
  new (buffer: ArrayBufferLike, byteOffset?: number, length?: number): T;
  readonly BYTES_PER_ELEMENT: number;
}

const SMALLEST_WEIGHED_BYTES = 1 << 20;
const ballast = new WeakMap<object, ArrayBuffer>();

/** A zeroed array that workers read and write in place, where the platform has shared memory. */
export function sharedArray<T extends NumericArray>(type: ArrayType<T>, length: number): T {
  const bytes = length * type.BYTES_PER_ELEMENT;
  if (typeof SharedArrayBuffer === "undefined") return new type(new ArrayBuffer(bytes));
  const buffer = new SharedArrayBuffer(bytes);
  weigh(buffer);
  return new type(buffer);
}

/**
 * V8 does not count shared memory when it decides to collect garbage, so dead shared arrays pile up. An ordinary buffer
 * of the same size and lifetime makes it count; its pages are never touched, so it takes no real memory.
 */
export function weigh(buffer: ArrayBufferLike): void {
  if (buffer.byteLength < SMALLEST_WEIGHED_BYTES || ballast.has(buffer)) return;
  ballast.set(buffer, new ArrayBuffer(buffer.byteLength));
}

export function isShared(array: ArrayBufferView): boolean {
  return typeof SharedArrayBuffer !== "undefined" && array.buffer instanceof SharedArrayBuffer;
}

const typeOf = <T extends NumericArray>(array: T): ArrayType<T> => array.constructor as ArrayType<T>;

/** The array itself if it is in shared memory, else a shared copy. */
export function toShared<T extends NumericArray>(array: T): T {
  if (isShared(array) || typeof SharedArrayBuffer === "undefined") return array;
  const copy = sharedArray(typeOf(array), array.length);
  copy.set(array);
  return copy;
}

/** The values at `indices`, in shared memory. */
export function gather<T extends NumericArray>(array: T, indices: ArrayLike<number>): T {
  const picked = sharedArray(typeOf(array), indices.length);
  for (let i = 0; i < indices.length; i++) picked[i] = array[indices[i]];
  return picked;
}

/** 0, 1, …, length − 1. */
export function range(length: number): Int32Array {
  const indices = new Int32Array(length);
  for (let i = 0; i < length; i++) indices[i] = i;
  return indices;
}

/** The indices below `length` that pass the test. */
export function indicesWhere(length: number, test: (index: number) => boolean): Int32Array {
  const indices = new Int32Array(length);
  let found = 0;
  for (let i = 0; i < length; i++) if (test(i)) indices[found++] = i;
  return indices.subarray(0, found);
}

export function joined(arrays: readonly Float64Array[]): Float64Array {
  const all = new Float64Array(arrays.reduce((length, array) => length + array.length, 0));
  let offset = 0;
  for (const array of arrays) {
    all.set(array, offset);
    offset += array.length;
  }
  return all;
}
