import type { Arena } from "../../compute/kernels/arena.ts";
import { roundUp } from "../../compute/kernels/load.ts";
import { BINS } from "../../prepare/bins-layout.ts";
import type { Rules } from "./rules.ts";

// As in layout.as.ts.
export const BLOCK = 256;
const FEATURE_BYTES = 4096 + 320;
export const BAND = 32;
export const SMALLEST_SHARED_STEP = 50_000;

// Places among a node's or a bin's four sums.
export const GRADIENT = 0;
export const HESSIAN = 1;
export const ROWS = 2;
export const WEIGHT = 3;

// Places in `stage`: what a round of the team does, and in how many parts it derives.
export const TASK = 0;
export const PARTS = 1;
/** What this round's rows and features are drawn with, and its cuts (0 for the best cuts). */
export const DRAW_KEY = 2;
export const CUT_KEY = 3;
export const LANES_TAKEN = 4;

// Tasks. A step takes some of the rows, a whole tree, or a part of the first lane's order.
export const DERIVE = 0;
export const GROW = 1;
export const FOLLOW_ORDER = 2;

/** Words in a set of codes. */
export const SET_WORDS = 8;
/** Kernels read lists sixteen rows at a time. */
const SLACK = 32;
/** As in candidates.as.ts. */
const CANDIDATE_BYTES = 48;
const SCRATCH_BYTES = 24 * 1024;
/** Beyond this, or twice this in all lanes, leaves give up their histograms and build them again when they are split. */
const MOST_HISTOGRAM_BYTES = 64 << 20;

export interface Sizes {
  /** Rows to learn from, and rows that are only watched. */
  readonly rows: number;
  readonly watched: number;
  readonly cols: number;
  /** Threads either grow a round's trees side by side, each in its own lane, or share one tree by shards of the rows. */
  readonly lanes: number;
  readonly shards: number;
}

function extents({ rows, watched, cols, lanes }: Sizes, rules: Rules) {
  const firstWatched = roundUp(rows, BLOCK);
  const affordable = Math.floor(MOST_HISTOGRAM_BYTES / Math.max(1, lanes / 2) / (cols * FEATURE_BYTES));
  return {
    firstWatched,
    /** Both kinds of row, each padded to whole blocks with rows of weight 0. */
    stride: firstWatched + roundUp(watched, BLOCK),
    slots: Math.max(2, Math.min(rules.maxLeaves, affordable)),
    nodes: 2 * rules.maxLeaves,
  };
}

/** An upper bound. */
export function workspaceBytes(sizes: Sizes, rules: Rules): number {
  const { stride, slots, nodes } = extents(sizes, rules);
  const { cols, lanes, shards } = sizes;
  const perShard = cols * FEATURE_BYTES + 2 * SCRATCH_BYTES + 16 * nodes;
  const perLane = 32 * stride + slots * cols * (FEATURE_BYTES + 32) + CANDIDATE_BYTES * nodes + shards * perShard;
  return (
    stride * (2 * cols + 16) +
    8 * BINS * cols +
    rules.outputs * (13 * stride + 68 * nodes + 8 * BINS + 1024) +
    lanes * perLane
  );
}

/** The length of `codes`, and of `codesByRow`. */
export const codeCount = (sizes: Sizes, rules: Rules): number => extents(sizes, rules).stride * sizes.cols;

/** What all trees of a fit share. */
export function makeCommon(arena: Arena, sizes: Sizes, rules: Rules, codesByRow: Uint8Array) {
  const { rows, watched, cols, lanes, shards } = sizes;
  const { firstWatched, stride, nodes } = extents(sizes, rules);
  const blocks = stride / BLOCK;
  return {
    memory: arena.memory,
    rules,
    rows,
    watched,
    cols,
    firstWatched,
    stride,
    nodes,
    packs: packingShuffles(arena).byteOffset,
    /** Per feature: its bins, and whether it is a category. */
    sizes: arena.array(Int32Array, cols),
    isCategory: arena.array(Uint8Array, cols),
    codes: arena.array(Uint8Array, cols * stride),
    /** By band, then row, then feature. */
    codesByRow,
    targets: rules.logLoss ? arena.array(Float32Array, stride) : arena.array(Float64Array, stride),
    weights: arena.array(Float32Array, stride),
    /** By output, then row. */
    scores: arena.array(Float64Array, rules.outputs * stride),
    /** By block, then output, then row. */
    gradients: arena.array(Float32Array, rules.outputs * stride),
    /** Per block and output: the sum of the gradients' sizes, and of the hessians. */
    measures: arena.array(Float64Array, 2 * rules.outputs * blocks),
    losses: arena.array(Float64Array, blocks),
    /** For each thread, room for the sums of `addLoss`. */
    lossSums: Array.from({ length: lanes * shards }, () => arena.array(Float64Array, rules.outputs + 1)),
    /** What weights are multiplied by to give terms. */
    weightScale: arena.array(Float32Array, 1),
    /** The round's trees, with room for `nodes` in each output's, and their sizes. */
    grown: makeTrees(arena, rules.outputs * nodes),
    grownSizes: arena.array(Int32Array, rules.outputs),
    /** What the team is to do next; see the places above. */
    stage: arena.array(Int32Array, 5),
  };
}

/** Per node. */
function makeTrees(arena: Arena, nodes: number) {
  return {
    sums: arena.array(Int32Array, 4 * nodes),
    /** A split's feature, its last bin on the left, and the codes that it sends right. */
    features: arena.array(Int32Array, nodes),
    cuts: arena.array(Int32Array, nodes),
    sets: arena.array(Int32Array, SET_WORDS * nodes),
    /** 0 for a leaf. */
    lefts: arena.array(Int32Array, nodes),
    values: arena.array(Float64Array, nodes),
  };
}

/** What growing one tree takes. */
export function makeLane(arena: Arena, sizes: Sizes, rules: Rules) {
  const { rows, watched, cols } = sizes;
  const { firstWatched, slots, nodes } = extents(sizes, rules);
  const cut = (count: number, shard: number): number => Math.min(count, roundUp((count * shard) / sizes.shards, BLOCK));
  const shards = Array.from({ length: sizes.shards }, (_, shard) => {
    const [first, end] = [cut(rows, shard), cut(rows, shard + 1)];
    const watchedFirst = firstWatched + cut(watched, shard);
    const watchedEnd = firstWatched + cut(watched, shard + 1);
    const size = end - first + watchedEnd - watchedFirst + SLACK;
    /** `ranges` has where each node's rows start and end. */
    const list = (length: number) => ({
      rows: arena.array(Int32Array, length),
      ranges: arena.array(Int32Array, 2 * nodes),
    });
    // The rows that the tree learns from, and those that only follow its splits to get their scores.
    const drawn = list(end - first + SLACK);
    const passengers = list(rules.subsample < 1 ? size : size - (end - first));
    const lists = [drawn.rows, drawn.ranges, passengers.rows, passengers.ranges].map((array) => array.byteOffset);
    const spare = unset(arena, 4 * (size + Math.ceil(size / 32)));
    const scratch = arena.array(Uint8Array, SCRATCH_BYTES).byteOffset;
    const histogram = unset(arena, shard > 0 ? cols * FEATURE_BYTES : 0);
    return { drawn, entry: [first, end, watchedFirst, watchedEnd, ...lists, spare, scratch, histogram] };
  });
  return {
    shards: shards.map(({ drawn }) => drawn),
    /** For shard.as.ts. */
    shardTable: arena.copy(Uint32Array.from(shards.flatMap(({ entry }) => entry))),
    slots,
    histograms: unset(arena, slots * cols * FEATURE_BYTES),
    candidates: unset(arena, CANDIDATE_BYTES * rules.maxLeaves),
    freeSlots: unset(arena, 4 * slots),
    shuffled: unset(arena, 4 * cols),
    terms: unset(arena, 16 * firstWatched),
    /** What gradients, hessians and weights are multiplied by to give this tree's terms. */
    scales: arena.array(Float32Array, 3),
    /** For the two nodes being searched, per feature: 1 if it is to be tried, and afterwards its gain. */
    gains: arena.array(Float32Array, 2 * cols),
    /** What the next round of steps is to do; see order.as.ts. */
    order: arena.array(Int32Array, 16),
  };
}

const unset = (arena: Arena, bytes: number): number => arena.array(Uint8Array, bytes, bytes).byteOffset;

export type Common = Readonly<ReturnType<typeof makeCommon>>;
export type Lane = Readonly<ReturnType<typeof makeLane>>;

function packingShuffles(arena: Arena): Int32Array {
  const shuffles = arena.array(Int32Array, 64);
  for (let pattern = 0; pattern < 16; pattern++) {
    const lanes = [0, 1, 2, 3].filter((lane) => (pattern >> lane) & 1);
    shuffles.set(
      lanes.map((lane) => 0x03020100 + lane * 0x04040404),
      4 * pattern,
    );
  }
  return shuffles;
}
