import { type Arena, withArena } from "../compute/kernels/arena.ts";
import { withTeam } from "../compute/team.ts";
import { threadsFor } from "../compute/threads.ts";
import { binKernels, type Input, roomBytes, start } from "./bins.task.ts";
import source from "./bins.task.ts?source";
import { BINS, type Bins, between } from "./bins-layout.ts";
import { type Features, levelsOf, readBlock, readRows } from "./features.ts";

/** Each group of staged columns is a pass over the rows. Two take at most 24 MB, or two bytes a value. */
const MOST_GROUPS = 8;
const MOST_GROUP_VALUES = 3 << 19;
/** A group that uses whole cache lines of each row gains nothing by growing beyond the cache. */
const AMPLE_GROUP = 32;
const CACHED_VALUES = 1 << 16;
/** So few values stay in cache, and are binned as rows. */
const MOST_UNTURNED = 1 << 18;
const OPERATIONS_PER_VALUE = 10;

/** Keeping bins for later fits takes a copy, so it waits for a second fit, and ends at this many codes. */
const MOST_KEPT_CODES = 1 << 24;

/** A search gives the same features to many fits. */
const known = /* @__PURE__ */ new WeakMap<Features, Map<number, Recipe & { bins: Bins }>>();

interface Recipe {
  /** For a numeric feature's values. Below the default, the last bin is always free for gaps. */
  readonly maxBins: number;
  /** Bins then hold about equal weight. */
  readonly weights: Float64Array | undefined;
}

/** The fit's own memory. Binning leaves its result in these arrays of the arena, and gives back what else it takes. */
interface Room extends Pick<Bins, "codes" | "edges"> {
  readonly arena: Arena;
}

/** Puts each value in one of its feature's bins. Later calls may get the same small arrays: never write to them. */
export function binFeatures(
  features: Features,
  room: Room,
  maxThreads: number,
  { maxBins = BINS, weights }: Partial<Recipe> = {},
): Bins {
  const { codes, edges } = room;
  const versions = known.get(features);
  const version = versions?.get(maxBins);
  if (version && version.weights === weights) {
    codes.set(version.bins.codes);
    edges.set(version.bins.edges);
    return { ...version.bins, codes, edges };
  }
  const bins = makeBins(features, room, { maxBins, weights }, maxThreads);
  if (!versions) known.set(features, new Map());
  else if (codes.length <= MOST_KEPT_CODES)
    versions.set(maxBins, { maxBins, weights, bins: { ...bins, codes: codes.slice(), edges: edges.slice() } });
  return bins;
}

/** Room for `edges`. Each feature uses only the start of its share, and its gap's place. */
export const edgeRoom = (arena: Arena, cols: number): Float64Array =>
  arena.array(Float64Array, cols * BINS, cols * BINS);

/** Laid out like `edges`: the largest value, seen or not, that belongs to each bin. From a feature's last bin on, +∞. */
export function thresholdsOf({ cols, edges, sizes, coarse }: Bins): Float64Array {
  const thresholds = new Float64Array(edges.length).fill(Number.POSITIVE_INFINITY);
  for (let feature = 0; feature < cols; feature++) {
    for (let at = feature * BINS; at < feature * BINS + sizes[feature] - 1; at++) {
      thresholds[at] = coarse[feature] ? edges[at] : between(edges[at], edges[at + 1], 0.5);
    }
  }
  return thresholds;
}

/** The column-major codes of other rows of the binned features. */
export function binLike(features: Features, { sizes, levels }: Bins, thresholds: Float64Array): Uint8Array {
  const { rows, cols } = features;
  return withArena(rows * (cols + 8) + thresholds.byteLength + roomBytes(rows), (arena) => {
    const { binCodes, binByEdges } = binKernels(arena.memory);
    const codes = arena.array(Uint8Array, rows * cols);
    const values = arena.array(Float64Array, rows);
    const room = arena.array(Uint8Array, roomBytes(rows)).byteOffset;
    const edges = arena.copy(thresholds).byteOffset;
    for (let col = 0; col < cols; col++) {
      readColumns(features, col, col + 1, values, 0);
      const own = codes.byteOffset + col * rows;
      if (levels[col] > 0) binCodes(values.byteOffset, 8, rows, own, levels[col]);
      else binByEdges(values.byteOffset, 8, rows, room, own, edges + 8 * col * BINS, Math.max(1, sizes[col]));
    }
    return codes.slice();
  });
}

function readColumns(features: Features, colStart: number, colEnd: number, out: Float64Array, offset: number): void {
  const { rows } = features;
  readBlock(features, { rowStart: 0, rowEnd: rows, colStart, colEnd, offset, rowStride: 1, colStride: rows }, out);
}

/** The calling thread stages columns while its helpers bin them. */
function makeBins(
  features: Features,
  { arena, codes, edges }: Room,
  { maxBins, weights }: Recipe,
  maxThreads: number,
): Bins {
  const { rows, cols, encoding } = features;
  const threads = threadsFor(rows * cols * OPERATIONS_PER_VALUE, maxThreads);
  const asRows = rows * cols <= MOST_UNTURNED;
  const affordable = Math.max(cols / MOST_GROUPS, MOST_GROUP_VALUES / rows);
  const useful = Math.max(AMPLE_GROUP, CACHED_VALUES / rows);
  const group = asRows ? cols : Math.min(cols, Math.max(threads, Math.floor(Math.min(affordable, useful))));
  const stagedCols = Math.min(2 * group, cols);
  const { top } = arena;
  const input: Input = {
    memory: arena.memory,
    rows,
    maxBins,
    weights: weights && arena.copy(weights),
    sizes: arena.array(Int32Array, cols),
    coarse: arena.array(Uint8Array, cols),
    gaps: arena.array(Uint8Array, cols),
    levels: arena.array(Uint8Array, cols),
    staged: arena.array(Float64Array, stagedCols * rows, stagedCols * rows),
    stride: asRows ? cols : 1,
    codes,
    edges,
    counters: arena.array(Int32Array, 2),
    rooms: arena.array(Uint8Array, threads * roomBytes(rows), threads * roomBytes(rows)),
  };
  const { sizes, coarse, gaps, levels, staged } = input;
  for (let feature = 0; feature < cols; feature++) levels[feature] = levelsOf(encoding, feature);
  const stage = (first: number): void =>
    readColumns(features, first, Math.min(first + group, cols), staged, (first % (2 * group)) * rows);
  withTeam({ start, source }, input, threads, (round) => {
    if (asRows) readRows(features, 0, rows, staged);
    else stage(0);
    for (let first = 0; first < cols; first += group) {
      const count = Math.min(group, cols - first);
      input.counters[0] = first;
      round(count, { meanwhile: () => stage(first + group) });
    }
  });
  arena.top = top;
  return {
    rows,
    cols,
    codes,
    edges,
    sizes: sizes.slice(),
    coarse: coarse.slice(),
    gaps: gaps.slice(),
    levels: levels.slice(),
  };
}
