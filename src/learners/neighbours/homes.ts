import { Arena } from "../../compute/kernels/arena.ts";
import { weigh } from "../../core/arrays.ts";

/** Many points and their sketch are kept in a kernel's memory from the start, so that a search needs no copy. The key is their `values`. */
export const homes = /* @__PURE__ */ new WeakMap<object, Arena>();

/** Each memory reserves gigabytes of address space, so only a few at a time are as small as that. */
const LARGE_BYTES = 10 << 20;
const SMALL_BYTES = 2 << 20;
const MOST_SMALL = 8;

let small = 0;
let collected: FinalizationRegistry<undefined> | undefined;

/** A memory for that many bytes, if they deserve one. */
export function newHome(bytes: number): Arena | undefined {
  // Where shared memory cannot pass between threads, a model must hold none.
  if (typeof SharedArrayBuffer === "undefined" || bytes < (small < MOST_SMALL ? SMALL_BYTES : LARGE_BYTES))
    return undefined;
  const home = new Arena();
  home.reserve(bytes);
  weigh(home.memory.buffer);
  if (bytes < LARGE_BYTES) {
    collected ??= new FinalizationRegistry(() => small--);
    collected.register(home.memory, undefined);
    small++;
  }
  return home;
}
