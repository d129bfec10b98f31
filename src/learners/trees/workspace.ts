import type { Arena } from "../../compute/kernels/arena.ts";
import { type Bindings, bindKernels } from "../../compute/kernels/bind.ts";
import type { Kernel } from "../../compute/kernels/load.ts";
import type { ArrayType, NumericArray } from "../../core/arrays.ts";
import { BINS } from "../../prepare/bins-layout.ts";
import { valueReader } from "../../prepare/feature-value.ts";
import { type ExactLayout, pickExact } from "./exact.ts";
import wasm from "./kernels.as.ts?wasm";
import type { Plan } from "./plan.ts";
import type { Rules } from "./rules.ts";

/** As in kernels/row-scan.as.ts. */
const MOST_SORTED = 2048;
/** Kernels work on several entries at a time, and so run a little past an array's end. */
const SLACK = 16;

/** What all threads read, by the names of kernels/settings.as.ts. An array stands for its address. */
export type Common = Bindings & ExactLayout;

/** The sizes that a workspace depends on. `setWords` is the most that one split on a category takes. */
export interface Extent {
  readonly rows: number;
  readonly cols: number;
  readonly setWords: number;
  readonly exactCols: number;
}

export const mostLeaves = (rows: number, { minLeafRows, maxLeaves, maxDepth }: Rules): number =>
  Math.min(Math.ceil(rows / minLeafRows), maxLeaves, 2 ** maxDepth);

/** One thread's arrays, which kernels/settings.as.ts describes. Only a few need zeros, as a later tree finds none in the others. */
export function makeWorkspace(arena: Arena, { rows, cols, setWords }: Extent, rules: Rules) {
  const width = rules.classes + 2;
  const leaves = mostLeaves(rows, rules);
  const entries = Math.min(rows, leaves * rules.classes);
  const unset = <T extends NumericArray>(type: ArrayType<T>, length: number): T => arena.array(type, length, length);
  return {
    drawCounts: unset(Int32Array, rows),
    rows: arena.array(Int32Array, 2 * rows + SLACK),
    pairs: unset(Float64Array, 4 * rows),
    terms: unset(Float64Array, 2 * rows + SLACK),
    someKeys: unset(Uint8Array, rows + SLACK),
    otherKeys: unset(Uint8Array, rows + SLACK),
    rowValues: unset(Float64Array, rows + SLACK),
    picked: unset(Int32Array, rows + SLACK),
    totals: unset(Float64Array, width),
    lefts: unset(Float64Array, width),
    channelClasses: unset(Int32Array, width),
    classChannels: arena.array(Int32Array, width),
    sums: arena.array(Float64Array, BINS * width),
    counts: unset(Int32Array, BINS),
    marks: arena.array(Uint8Array, BINS),
    order: arena.array(Uint8Array, BINS + SLACK),
    gains: unset(Float64Array, 2 * BINS + SLACK),
    sides: unset(Uint8Array, BINS),
    sorting: unset(Uint8Array, 2 * BINS + 12 * MOST_SORTED),
    shuffled: unset(Int32Array, cols),
    constants: unset(Int32Array, 2 * cols),
    shortlist: unset(Float64Array, 2 * cols),
    drafts: unset(Float64Array, 6 * leaves),
    waiting: unset(Int32Array, leaves),
    nodes: unset(Int32Array, 4 * leaves),
    values: unset(Float64Array, 2 * leaves),
    weights: unset(Float32Array, 2 * leaves),
    // A leaf may hold a split that it never got children for.
    sets: unset(Int32Array, 2 * leaves * setWords),
    entryOutputs: unset(Uint16Array, entries),
    entryValues: unset(Float64Array, entries),
    lengths: unset(Int32Array, 4),
  };
}

/** Room for the rows of a subtree. All threads share a window that holds the whole data, whose columns are `codes`. */
export function makeWindow(arena: Arena, windowRows: number, { rows, cols, exactCols }: Extent) {
  return {
    windowCodes: arena.array(Uint8Array, windowRows < rows ? windowRows * cols : 0),
    codesByRow: arena.array(Uint8Array, windowRows * cols),
    exact: arena.array(Float64Array, windowRows * exactCols, windowRows * exactCols),
  };
}

export type Workspace = Readonly<ReturnType<typeof makeWorkspace> & ReturnType<typeof makeWindow>>;

/** An upper bound, windows aside. */
export const workspaceBytes = ({ rows, cols, setWords }: Omit<Extent, "exactCols">, rules: Rules): number =>
  84 * rows + (92 + 8 * setWords) * mostLeaves(rows, rules) + 28 * cols + 2100 * rules.classes + 49_152;

interface Kernels extends Record<"prepare" | "plant" | "finish", Kernel> {
  branch(splits: number): number;
}

/** Makes this thread's kernels for a workspace. It writes no memory: a late helper may find the fit already over. */
export function attachKernels({ memory, rules, common, features }: Plan, space: Workspace): Kernels {
  return bindKernels(wasm, memory, {
    ...rules,
    ...common,
    ...space,
    readWindow: (start, count) =>
      features && pickExact(features, common, space.rows.subarray(start, start + count), space.exact),
    readValue: features ? valueReader(features) : () => {},
  });
}
