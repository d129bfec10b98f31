import { bindKernels } from "../../compute/kernels/bind.ts";
import wasm from "./grower.as.ts?wasm";
import type { Common, Lane } from "./workspace.ts";

/** grower.as.ts and steps.as.ts describe these. */
interface Grower {
  grow(output: number): number;
  addLeaves(): void;
  step(part: number): void;
}

/** This thread's kernels for a lane. Making them writes no memory. */
export function bindGrower(space: Common, { shards, ...lane }: Lane, share: (parts: number) => void): Grower {
  const { memory, rules, grown, lossSums, ...common } = space;
  return bindKernels(wasm, memory, { ...common, ...rules, ...grown, ...lane, shardCount: shards.length, share });
}
