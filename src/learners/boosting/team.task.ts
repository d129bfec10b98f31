import { treeAdder } from "./add-tree.ts";
import { deriver } from "./derive.ts";
import { bindGrower } from "./grower.ts";
import { type Common, DERIVE, FOLLOW_ORDER, LANES_TAKEN, type Lane, TASK } from "./workspace.ts";

export interface Input {
  readonly common: Common;
  readonly lanes: readonly Lane[];
}

/** Neither a step nor a tree of one shard asks for a round. */
const noRound = (): void => {};

export function start({ common, lanes }: Input): (index: number) => void {
  const { stage } = common;
  const derive = deriver(common);
  let step: ((part: number) => void) | undefined;
  let addTree: ((output: number) => void) | undefined;
  return (index) => {
    if (stage[TASK] === DERIVE) derive(index);
    else if (stage[TASK] === FOLLOW_ORDER) {
      step ??= bindGrower(common, lanes[0], noRound).step;
      step(index);
    } else {
      addTree ??= treeAdder(common, lanes[Atomics.add(stage, LANES_TAKEN, 1)], noRound);
      addTree(index);
    }
  };
}
