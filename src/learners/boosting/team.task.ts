import { treeAdder } from "./add-tree.ts";
import { deriver } from "./derive.ts";
import { Steps } from "./steps.ts";
import { type Common, DERIVE, FOLLOW_ORDER, LANES_TAKEN, type Lane, TASK } from "./workspace.ts";

export interface Input {
  readonly common: Common;
  readonly lanes: readonly Lane[];
}

export function start({ common, lanes }: Input): (index: number) => void {
  const { stage } = common;
  const derive = deriver(common);
  const steps = new Steps(common, lanes[0]);
  let addTree: ((output: number) => void) | undefined;
  return (index) => {
    if (stage[TASK] === FOLLOW_ORDER) steps.run(index);
    else if (stage[TASK] === DERIVE) derive(index);
    else {
      // A lane has one shard, so its tree asks for no round.
      addTree ??= treeAdder(common, lanes[Atomics.add(stage, LANES_TAKEN, 1)], () => {});
      addTree(index);
    }
  };
}
