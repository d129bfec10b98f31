import { Arena, withScratch } from "../../compute/kernels/arena.ts";
import { withTeam } from "../../compute/team.ts";
import { threadsFor } from "../../compute/threads.ts";
import { type NumericArray, weigh } from "../../core/arrays.ts";
import type { Matrix } from "../../core/matrix.ts";
import { GROUP } from "./finder.ts";
import { homes } from "./homes.ts";
import type { Points } from "./points.ts";
import { scanSpaceBytes, stageSketch } from "./scan.ts";
import { type Job, start } from "./search.task.ts";
import source from "./search.task.ts?source";
import type { Sketch } from "./sketch.ts";
import { stageTree, type Tree, treeSpaceBytes } from "./tree.ts";
import type { Voters } from "./vote.ts";

/** The votes for each of several numbers of neighbours, side by side, or the list of the greatest number. */
export interface Question {
  readonly ks: readonly number[];
  readonly lists: boolean;
}

export type Search = (question: Question, x: Matrix, out: Float64Array, threads: number) => void;

type Staging = Pick<Job, "memory" | "count" | "cols" | "voters" | "index"> & { readonly spaces: number[] };

/**
 * Each memory reserves gigabytes of address space, so a model is copied into scratch memory for each call at first.
 * One that is not tiny gets a memory of its own once the copies add up to this.
 */
const MOST_COPIED_BYTES = 16 << 20;
const TINY_BYTES = 64 << 10;
/** Address space ends at about a hundred memories in a page. Past this many, all models start again with copies. */
const MOST_RESIDENTS = 32;
/** All threads' spaces together. With millions of points, it limits the threads. */
const MOST_SPACE_BYTES = 500e6;
/** Starting a helper delays a search of less than some milliseconds, so these count a third of what they take. */
const OPERATIONS_PER_NEIGHBOUR = 30;
const COLUMNS_PER_OPERATION = 8;
const CODE_BYTES_PER_OPERATION = 200;
/** Threads wait for each other after each round. One alone does better with a round that stays in its cache. */
const ROUND_VALUES = { shared: 1 << 17, alone: 1 << 14 };
const ROUND_STEPS_PER_THREAD = 2;

interface Resident {
  readonly arena: Arena;
  readonly staging: Staging;
}

let residents: { readonly byPoints: WeakMap<Points, Resident>; made: number } | undefined;

function settle(points: Points, stage: (arena: Arena) => Staging): Resident {
  if (!residents || residents.made === MOST_RESIDENTS) residents = { byPoints: new WeakMap(), made: 0 };
  const arena = new Arena();
  const resident = { arena, staging: stage(arena) };
  weigh(arena.memory.buffer);
  residents.byPoints.set(points, resident);
  residents.made++;
  return resident;
}

export function searcher(points: Points, voters: Voters, index: Tree | Sketch): Search {
  const { count, cols, values } = points;
  const scans = "codes" in index;
  const codeBytes = scans ? index.codes.byteLength + index.axes.byteLength : 0;
  const modelBytes =
    codeBytes + values.byteLength + (points.sparsity?.columns.byteLength ?? 0) + voters.targets.byteLength;
  const spaceBytes = scans ? scanSpaceBytes(index, points) : treeSpaceBytes(points);
  let copied = 0;
  const home = homes.get(values);
  let atHome: Resident | undefined;

  function stage(arena: Arena): Staging {
    const placed: unknown[] = home ? [values, points.sparsity?.columns, scans && index.codes] : [];
    const place = (array: NumericArray | undefined): number =>
      array ? (placed.includes(array) ? array : arena.copy(array)).byteOffset : 0;
    return {
      memory: arena.memory,
      count,
      cols,
      voters: { ...voters, rows: place(voters.rows), targets: place(voters.targets), weights: place(voters.weights) },
      index: scans ? stageSketch(index, points, place) : stageTree(arena, index, points),
      spaces: [],
    };
  }

  function withStaging(threads: number, work: (arena: Arena, staging: Staging) => void): void {
    if (home) atHome ??= { arena: home, staging: stage(home) };
    let resident = atHome ?? residents?.byPoints.get(points);
    if (!resident) {
      copied += modelBytes + threads * spaceBytes;
      if (copied <= MOST_COPIED_BYTES || modelBytes <= TINY_BYTES) {
        withScratch((arena) => work(arena, stage(arena)));
        return;
      }
      copied = 0;
      resident = settle(points, stage);
    }
    work(resident.arena, resident.staging);
  }

  return (question, x, out, maxThreads) => {
    const perNeighbour = OPERATIONS_PER_NEIGHBOUR + cols / COLUMNS_PER_OPERATION;
    const operations = perNeighbour * Math.max(...question.ks) + codeBytes / CODE_BYTES_PER_OPERATION;
    const most = Math.min(maxThreads, Math.ceil(x.rows / GROUP), Math.floor(MOST_SPACE_BYTES / spaceBytes));
    const threads = threadsFor(x.rows * operations, most);
    withStaging(threads, (arena, staging) => {
      while (staging.spaces.length < threads)
        staging.spaces.push(arena.array(Uint8Array, spaceBytes, spaceBytes).byteOffset);
      searchInRounds(arena, staging, question, x, out, threads);
    });
  };
}

/** The queries pass through a small buffer in the arena, which never shrinks. */
function searchInRounds(
  arena: Arena,
  staging: Staging,
  { ks, lists }: Question,
  { data, rows, cols }: Matrix,
  out: Float64Array,
  threads: number,
): void {
  const { top } = arena;
  const width = out.length / rows;
  const values = threads > 1 ? ROUND_VALUES.shared : ROUND_VALUES.alone;
  const steps = Math.max(ROUND_STEPS_PER_THREAD * threads, Math.floor(values / (cols + width) / GROUP));
  const roundRows = Math.min(rows, steps * GROUP);
  const queries = arena.array(Float64Array, roundRows * cols, roundRows * cols);
  const answers = arena.array(Float64Array, roundRows * width);
  const counts = arena.array(Int32Array, 2 + ks.length);
  counts.set(ks, 2);
  const asked = { k: Math.max(...ks), ks: lists ? 0 : counts.byteOffset + 8, questions: ks.length };
  const job: Job = { ...staging, ...asked, counts, queries: queries.byteOffset, answers: answers.byteOffset, width };
  withTeam({ start, source }, job, threads, (round) => {
    for (let first = 0; first < rows; first += roundRows) {
      const count = Math.min(roundRows, rows - first);
      counts[1] = count;
      queries.set(data.subarray(first * cols, (first + count) * cols));
      if (first > 0) answers.fill(0);
      round(Math.ceil(count / GROUP));
      out.set(answers.subarray(0, count * width), first * width);
    }
  });
  arena.top = top;
}
