import type { Arena } from "../../compute/kernels/arena.ts";
import { bindKernels } from "../../compute/kernels/bind.ts";
import wasm from "./centers.as.ts?wasm";
import type { Workspace } from "./workspace.ts";

type Name = "setScale" | "findMeans" | "shift" | "publishCenters" | "moveCenters" | "setCandidate" | "rowAt";

/** centers.as.ts describes them. */
export type CenterKernels = Record<Name, (...values: number[]) => number> & { readonly means: Float64Array };

export function centerKernels(arena: Arena, space: Workspace): CenterKernels {
  const { cols, clusters, x, weights = 0, centers, columns, moves, candidates, tried, width, rough, lanes } = space;
  const [{ tallies }, next = lanes[0]] = lanes;
  const means = arena.array(Float64Array, tallies.length);
  const kernels = bindKernels<CenterKernels>(wasm, arena.memory, {
    ...{ cols, clusters, x, weights, centers, columns, moves, candidates, tried, width, tallies, means },
    roughCenters: rough.centers,
    roughColumns: rough.columns,
    squares: rough.squares,
    roughCandidates: rough.candidates,
    candidateSquares: rough.candidateSquares,
    scale: rough.scale,
    laneBytes: next.tallies.byteOffset - tallies.byteOffset,
    lanes: lanes.length,
  });
  return { ...kernels, means };
}
