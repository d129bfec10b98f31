import type { Trees } from "./nodes.ts";
import { drawRows, type Plan } from "./plan.ts";
import { attachKernels } from "./workspace.ts";

const SPLITS_PER_CALL = 256;

/** A step grows one tree. */
export function start(plan: Plan): (tree: number) => Trees {
  const seat = Atomics.add(plan.workspacesTaken, 0, 1);
  const space = plan.workspaces[seat];
  const kernels = attachKernels(plan, space);
  // The calling thread starts before any helper is asked.
  if (seat === 0) kernels.prepare();
  return (tree) => {
    kernels.plant(drawRows(plan.rules, tree, space.drawCounts));
    while (kernels.branch(SPLITS_PER_CALL));
    kernels.finish();
    const [nodes, words, entries] = space.lengths;
    return {
      roots: new Int32Array(1),
      nodes: space.nodes.slice(0, 2 * nodes),
      values: space.values.slice(0, nodes),
      weights: space.weights.slice(0, nodes),
      sets: space.sets.slice(0, words),
      entryOutputs: space.entryOutputs.slice(0, entries),
      entryValues: space.entryValues.slice(0, entries),
    };
  };
}
