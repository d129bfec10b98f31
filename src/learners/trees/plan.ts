import { Random } from "../../core/random.ts";
import type { Features } from "../../prepare/features.ts";
import type { Rules } from "./rules.ts";
import type { Common, Workspace } from "./workspace.ts";

/** All that a thread needs to grow any tree of a model. */
export interface Plan {
  readonly memory: WebAssembly.Memory;
  readonly rules: Rules;
  readonly common: Common;
  /** What windows are filled from, unless one holds the whole data. */
  readonly features: Features | undefined;
  /** One for each thread, and the number that threads have taken. */
  readonly workspaces: readonly Workspace[];
  readonly workspacesTaken: Int32Array;
}

/** Counts how often a tree draws each row, and returns the seed of the tree's other choices. */
export function drawRows({ seed, draws }: Rules, tree: number, counts: Int32Array): number {
  const random = new Random(seed, tree);
  counts.fill(draws === 0 ? 1 : 0);
  for (let i = 0; i < draws; i++) counts[random.below(counts.length)]++;
  return random.bits();
}
