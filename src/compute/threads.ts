import { checkOption } from "../core/options.ts";
import { coreCount } from "./platform.ts";

/** Below this many operations (a millisecond or two), sharing a job costs more than it saves. */
const SMALLEST_SHARED_WORK = 2e6;
const MOST_THREADS = 256;
const HELPER_LOST = "HelperLost";

let cores: number | undefined;

/** The caller's `threads` option, or every core. */
export function resolveThreads(owner: string, threads: number | undefined): number {
  if (threads !== undefined) {
    checkOption(owner, "threads", { type: "integer", min: 1, max: MOST_THREADS }, threads);
    return threads;
  }
  cores ??= coreCount();
  return cores;
}

/** How many of `threads` a job of about `operations` simple steps deserves. */
export const threadsFor = (operations: number, threads: number): number =>
  Math.max(1, Math.min(threads, 1 + Math.floor(operations / SMALLEST_SHARED_WORK)));

export function helperLost(): Error {
  return Object.assign(new Error("A worker thread failed."), { name: HELPER_LOST });
}

/**
 * Runs a job that may use teams. If a helper fails, its half-done step cannot be trusted, so the whole job runs again
 * on this thread alone, which gives the same bits.
 */
export function withThreads<Result>(threads: number, job: (threads: number) => Result): Result {
  try {
    return job(threads);
  } catch (error) {
    if (error instanceof Error && error.name === HELPER_LOST) return job(1);
    throw error;
  }
}
