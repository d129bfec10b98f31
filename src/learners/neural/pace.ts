import type { Round } from "../../compute/team.ts";

/** Rounds that are timed each way, after those that bring the weights to the right caches. A batch takes two. */
const TIMED = 12;
const SETTLING = 2;
/** Rounds between trials. It doubles, since a helper that is late or a core that is busy shows early. */
const FIRST_REST = 64;
const LONGEST_REST = 1024;

/**
 * Runs each round on the team or on the leader alone, whichever was faster at the last trial. A small net's weights cross
 * between cores twice a batch, and what that costs depends on where the threads happen to run. The bits do not.
 */
export function pacedRound(round: Round, step: (index: number) => void): Round {
  const trial = SETTLING + TIMED;
  let [shares, rest, done, started, sharedTime] = [true, FIRST_REST, -FIRST_REST, 0, 0];
  return (count) => {
    if (done === 0) shares = true;
    else if (done === SETTLING || done === trial + SETTLING) started = performance.now();
    else if (done === trial) [shares, sharedTime] = [false, performance.now() - started];
    else if (done === 2 * trial) {
      shares = sharedTime <= performance.now() - started;
      rest = Math.min(LONGEST_REST, 2 * rest);
      done = -rest;
    }
    done++;
    if (shares) round(count);
    else for (let index = 0; index < count; index++) step(index);
  };
}
