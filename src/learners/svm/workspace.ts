import type { Arena } from "../../compute/kernels/arena.ts";
import { LARGEST_WHOLE, mostActive, workingSetSize } from "./forms.as.ts";

const mostMembersOf = (variables: number): number =>
  Math.max(Math.min(variables, LARGEST_WHOLE), workingSetSize(variables));

export function workspaceBytes(variables: number, cols: number, cacheValues: number): number {
  const size = mostMembersOf(variables);
  return (
    4 * (cacheValues + size * (size + cols + 32) + mostActive(variables, cols) * (cols + 1)) + 105 * variables + 4096
  );
}

/** One solver's own arrays, for problems of up to this many variables. The kernels that declare them describe them. */
export function allocateWorkspace(arena: Arena, variables: number, cols: number, cacheValues: number) {
  const size = mostMembersOf(variables);
  const words = (length = size) => arena.array(Int32Array, length);
  const doubles = (length = size) => arena.array(Float64Array, length);
  return {
    runs: words(5),
    beta: doubles(variables),
    lower: doubles(variables),
    upper: doubles(variables),
    residuals: doubles(variables),
    upOffsets: doubles(variables),
    downOffsets: doubles(variables),
    fullBeta: doubles(variables),
    fullResiduals: doubles(variables),

    activePoints: words(variables),
    activePanels: words(mostActive(variables, cols) * cols),
    activeNorms: words(mostActive(variables, cols)),
    outerPlaces: words(variables),
    outerBeta: doubles(variables),
    outerResiduals: doubles(variables),

    mostMembers: size,
    members: words(),
    isMember: arena.array(Uint8Array, variables),
    rising: doubles(),
    falling: doubles(),
    setPanels: words(size * cols),
    setNorms: words(),
    setPoints: words(),
    setRows: words(),
    matrix: words(size * size),
    diagonal: words(),
    up: words(),
    down: words(),
    gains: words(),
    setBeta: doubles(),
    setLower: doubles(),
    setUpper: doubles(),

    pending: words(2),
    missingPoints: words(),
    missingRows: words(),
    changedRows: words(),
    factors: doubles(),
    slotOf: words(variables),
    owners: words(variables),
    used: doubles(variables),
    cacheValues,
    cache: arena.array(Int32Array, cacheValues, cacheValues),
  };
}

export type Workspace = Readonly<ReturnType<typeof allocateWorkspace>>;
