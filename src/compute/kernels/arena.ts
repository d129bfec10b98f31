import { type ArrayType, type NumericArray, weigh } from "../../core/arrays.ts";
import { LernwerkError } from "../../core/errors.ts";

const PAGE = 65_536;
const MOST_PAGES = 65_536;
/** Arrays start on a cache line, so that threads which write to neighbouring arrays do not share one. */
const ALIGNMENT = 64;
/** A thread keeps its scratch memory for good, so jobs that need more get a memory that can be collected. */
const LARGEST_SCRATCH_JOB = 32 << 20;
/** The most that a job may plan for: a memory ends at 2³² bytes, and plans leave out small arrays. */
export const LARGEST_ARENA = 4e9;
const SCRATCH = "lernwerk.scratch.1";
/** Doubles in a page of the operating system. */
const PAGE_WORDS = 512;

/** Large arenas that no job is using: one for each depth of nesting. */
const spares: WeakRef<Arena>[] = [];

/**
 * Hands out arrays in a WebAssembly memory. An array's `byteOffset` is its address for a kernel, and a kernel may read
 * one vector beyond either end. The memory is shared, so arrays stay valid as it grows and can go to a team with it.
 */
export class Arena {
  readonly memory = new WebAssembly.Memory({ initial: 1, maximum: MOST_PAGES, shared: true });
  /** Where the next array goes. */
  top = ALIGNMENT;
  /** Memory from here on is still zero. Leaving it untouched keeps reserved space from costing anything. */
  private fresh = 0;
  /** Asking the memory for these would cost as much as the rest of a small allocation. */
  private buffer = this.memory.buffer;
  private words = new Float64Array(this.buffer);

  /** An array of zeros. The first `unset` values, which the caller will overwrite, may hold anything. */
  array<T extends NumericArray>(type: ArrayType<T>, length: number, unset = 0): T {
    const start = this.top;
    const end = start + Math.ceil((length * type.BYTES_PER_ELEMENT) / ALIGNMENT) * ALIGNMENT;
    if (end + ALIGNMENT > this.buffer.byteLength) this.reserve(end - start);
    const array = new type(this.buffer, start, length);
    if (start < this.fresh)
      clear(this.words, (start + unset * type.BYTES_PER_ELEMENT) >>> 3, Math.min(end, this.fresh) / 8);
    this.top = end;
    this.fresh = Math.max(this.fresh, end);
    return array;
  }

  copy<T extends NumericArray>(values: T): T {
    const array = this.array(values.constructor as ArrayType<T>, values.length, values.length);
    array.set(values);
    return array;
  }

  /** Makes room for `bytes` more, in one step. */
  reserve(bytes: number): void {
    const pages = Math.ceil((this.top + bytes + ALIGNMENT) / PAGE);
    if (pages > MOST_PAGES) {
      const message = `This job needs ${(bytes / 2 ** 30).toFixed(1)} GB of working memory in one piece, and the limit is 4 GB. Use fewer columns.`;
      throw new LernwerkError("LIMIT_EXCEEDED", message);
    }
    const missing = pages - this.memory.buffer.byteLength / PAGE;
    if (missing > 0) this.memory.grow(missing);
    this.buffer = this.memory.buffer;
    this.words = new Float64Array(this.buffer);
  }
}

/**
 * Shared memory is filled one element at a time, so the widest type is the fastest. In a large arena, an earlier job may
 * only have reserved a page, which takes no real memory as long as it is only read.
 */
function clear(words: Float64Array, from: number, to: number): void {
  if (to <= LARGEST_SCRATCH_JOB / 8) words.fill(0, from, to);
  else {
    for (let at = from; at < to; at++) {
      if (Object.is(words[at], 0)) continue;
      const last = Math.min(to - 1, at | (PAGE_WORDS - 1));
      words.fill(0, at, last + 1);
      at = last;
    }
  }
}

/** Lends this thread's own memory, for tiles. Arrays are valid until `work` returns. Calls may nest. */
export function withScratch<Result>(work: (arena: Arena) => Result): Result {
  // Each memory reserves gigabytes of address space, so the copies of this module in embedded scripts share one.
  const scope = globalThis as unknown as Record<symbol, Arena | undefined>;
  const key = Symbol.for(SCRATCH);
  scope[key] ??= new Arena();
  const arena = scope[key];
  const { top } = arena;
  try {
    return work(arena);
  } catch (error) {
    // A helper of a failed team may still be writing to it.
    scope[key] = undefined;
    throw error;
  } finally {
    arena.top = top;
  }
}

/**
 * Lends memory for a job whose arrays take about `bytes`. Small jobs reuse the scratch memory. The engine collects a
 * large one only after several more have been made, so it serves again for as long as it is still there.
 */
export function withArena<Result>(bytes: number, work: (arena: Arena) => Result): Result {
  if (bytes <= LARGEST_SCRATCH_JOB) return withScratch(work);
  const arena = spares.pop()?.deref() ?? new Arena();
  arena.top = ALIGNMENT;
  arena.reserve(bytes);
  weigh(arena.memory.buffer);
  const result = work(arena);
  // Not after a failure, as in `withScratch`.
  spares.push(new WeakRef(arena));
  return result;
}
