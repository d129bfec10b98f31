import type { Arena } from "../../compute/kernels/arena.ts";
import { withTeam } from "../../compute/team.ts";
import { threadsFor } from "../../compute/threads.ts";
import { BLOCK, CACHED_ROWS_PER_TERM } from "./forms.as.ts";
import { pairCount } from "./pairs.ts";
import { bindSolver, type Job, start, type TrainingPoints } from "./solve.task.ts";
import source from "./solve.task.ts?source";
import { allocateWorkspace, workspaceBytes } from "./workspace.ts";

/** How threads and memory are spent. No result depends on it. */
export interface Plan {
  readonly threads: number;
  /** With many pairs, each thread solves its own. With few, the threads share each update. */
  readonly solvers: number;
  /** Of the largest pair. */
  readonly variables: number;
  /** Per solver. */
  readonly cacheValues: number;
  readonly bytes: number;
}

const FEWEST_CACHED_ROWS = 16;

/** `terms` is the mean number of entries in a query. */
export function planSolvers(
  starts: Int32Array,
  cols: number,
  terms: number,
  cacheSize: number,
  maxThreads: number,
): Plan {
  const pairs = pairCount(starts.length - 1);
  const [largest, next = 0] = starts
    .subarray(1)
    .map((end, group) => end - starts[group])
    .sort()
    .reverse();
  const variables = largest + next;
  const mean = (starts[starts.length - 1] * Math.min(2, starts.length - 1)) / (starts.length - 1);
  const worthwhile = threadsFor((pairs * mean ** 2 * (terms + 8)) / 64, maxThreads);
  const solvers = pairs >= 2 * worthwhile || variables <= 2 * BLOCK ? Math.min(pairs, worthwhile) : 1;
  const threads = solvers > 1 ? solvers : Math.min(worthwhile, Math.ceil(variables / BLOCK / 2));
  const allowedRows = Math.floor((cacheSize * 2 ** 20) / (4 * variables * solvers));
  const usefulRows = Math.min(variables, CACHED_ROWS_PER_TERM * Math.ceil(terms + 8));
  const cacheValues = variables * Math.max(FEWEST_CACHED_ROWS, Math.min(allowedRows, usefulRows));
  return { threads, solvers, variables, cacheValues, bytes: solvers * workspaceBytes(variables, cols, cacheValues) };
}

/** Fills the job's results. The workspaces' memory is free again afterwards. */
export function solveAll(
  points: TrainingPoints,
  job: Job,
  plan: Plan,
  arena: Arena,
  progress: (fraction: number) => void,
): void {
  const { top } = arena;
  const pairs = pairCount(job.groups);
  const workspaces = Array.from({ length: plan.solvers }, () =>
    allocateWorkspace(arena, plan.variables, points.space.origin.length, plan.cacheValues),
  );
  const input = { points, job, workspaces, taken: arena.array(Int32Array, 1) };
  withTeam({ start, source }, input, plan.threads, (round) => {
    if (plan.solvers > 1) return round(pairs, { onProgress: (done) => progress(done / pairs) });
    let [pair, widest, done] = [0, 0, 0];
    // The gap closes about geometrically.
    const { solvePair } = bindSolver(input, workspaces[0], round, (gap) => {
      widest = Math.max(widest, gap);
      done = Math.max(done, Math.log(widest / gap) / Math.log((2 * widest) / job.tol));
      if (done > 0) progress((pair + done) / pairs);
    });
    while (pair < pairs) {
      widest = done = 0;
      solvePair(pair);
      progress(++pair / pairs);
    }
  });
  arena.top = top;
}
