import { LernwerkError } from "../../core/errors.ts";
import type { Matrix } from "../../core/matrix.ts";
import { type Arena, withArena } from "../kernels/arena.ts";
import { basisKernels } from "../kernels/basis.ts";
import { dotKernels } from "../kernels/dots.ts";
import { roundUp } from "../kernels/load.ts";
import { type Tile, tile } from "../kernels/tile.ts";
import { triangleKernels } from "../kernels/triangle.ts";
import { Lanczos, type Multiply } from "../linalg/lanczos.ts";
import { Workspace } from "../linalg/workspace.ts";
import { writeForm } from "./form.ts";
import { penalisedKernels } from "./kernels.ts";
import { isGraded, type Sample } from "./sample.ts";

/** A penalty below the matrix's rounding cannot settle dependent columns, so it is raised to these shares of the diagonal. */
const LEAST_PENALTIES = [1e-14, 1e-12, 1e-10];
/** With a smaller eigenvalue at a diagonal of ones, rounding leaves fewer than seven digits of a solution. */
const LEAST_SOUND_EIGENVALUE = 1e-9;
/** Enough to rank penalties by their errors. */
const PATH_TOLERANCE = 1e-7;

/** The slopes that minimise half the mean squared error + ½ λ Σ w². */
export function ridgeSlopes(sample: Pick<Sample, "ridge">, lambda: number): Float64Array {
  const { form, rhs, slopes } = sample.ridge();
  return slopes(
    withArena(
      12 * rhs.length ** 2,
      (arena) => solveEach(writeForm(form, arena), rhs, Float64Array.of(lambda), arena).data,
    ),
  );
}

/** Whether the rows settle all slopes without a penalty's help. */
export function settlesSlopes(sample: Pick<Sample, "ridge">): boolean {
  const { form, rhs } = sample.ridge();
  const size = rhs.length;
  return withArena(12 * size ** 2, (arena) => {
    const { address, stride } = writeForm(form, arena);
    const r = arena.array(Float64Array, (size * (size + 1)) / 2).byteOffset;
    penalisedKernels(arena.memory).packShifted(r, address, size, stride, -Infinity, -LEAST_SOUND_EIGENVALUE);
    return Boolean(triangleKernels(arena.memory).cholesky(r, size));
  });
}

/** Solves (matrix + λ·I)·x = rhs for each penalty, as rows. Cholesky's method does not mind the units of the unknowns. */
function solveEach({ address, stride }: Tile, rhs: Float64Array, lambdas: Float64Array, arena: Arena): Matrix {
  const size = rhs.length;
  const { cholesky, solveTransposed, solveUpper } = triangleKernels(arena.memory);
  const { packShifted } = penalisedKernels(arena.memory);
  const r = arena.array(Float64Array, (size * (size + 1)) / 2).byteOffset;
  const solution = arena.array(Float64Array, size);
  const data = new Float64Array(lambdas.length * size);
  for (let k = 0; k < lambdas.length; k++) {
    const isDefinite = LEAST_PENALTIES.some((least) => {
      packShifted(r, address, size, stride, lambdas[k], least);
      return cholesky(r, size);
    });
    if (!isDefinite)
      throw new LernwerkError(
        "FIT_FAILED",
        "The features' squares are out of range. Rescale them, or set standardize.",
      );
    solution.set(rhs);
    solveTransposed(r, size, solution.byteOffset);
    solveUpper(r, size, solution.byteOffset);
    data.set(solution, k * size);
  }
  return { data, rows: lambdas.length, cols: size };
}

/** Multiplies by a square matrix whose padding is finite. */
export function multiplier({ address, rows, stride }: Tile, arena: Arena): Multiply {
  const { addDots } = dotKernels(arena.memory, 8);
  const depth = roundUp(rows, 4);
  const matrix = tile(address, rows, depth, stride);
  return (out, vector) => addDots(tile(out, 1, rows), tile(vector, 1, depth), matrix);
}

/**
 * Solves (matrix + λ·I)·x = rhs for each of the falling penalties, as rows. A Krylov space is the same for every shift of
 * its matrix (Frommer and Maass 1999), so one Lanczos run, long enough for the last penalty, solves for all.
 */
export function solveShifted(
  multiply: Multiply,
  rhs: Float64Array,
  lambdas: Float64Array,
  { tolerance, mostSteps }: { tolerance: number; mostSteps: number },
  arena: Arena,
): { solutions: Matrix; converged: boolean } {
  const lanczos = new Lanczos(arena, rhs.length, mostSteps, multiply);
  const { diagonal, beside } = lanczos;
  lanczos.start(rhs);
  let residual = Math.sign(beside[0]);
  for (let k = 0, pivot = Infinity; k < mostSteps && Math.abs(residual) > tolerance; k++) {
    lanczos.step();
    pivot = diagonal[k] + lambdas[lambdas.length - 1] - beside[k] ** 2 / pivot;
    residual *= beside[k + 1] / pivot;
  }
  const [rows, cols] = [lambdas.length, diagonal.length];
  const data = arena.array(Float64Array, rows * cols);
  const [diagonalAt, besideAt] = [diagonal, beside].map((values) => arena.copy(new Float64Array(values)).byteOffset);
  const kernels = penalisedKernels(arena.memory);
  for (let k = 0; k < rows && cols > 0; k++)
    kernels.solveShifted(data.byteOffset + 8 * k * cols, diagonalAt, besideAt, cols, lambdas[k]);
  return { solutions: lanczos.combine({ data, rows, cols }), converged: Math.abs(residual) <= tolerance };
}

/** The held-out error for each of the falling penalties. */
export function ridgeErrors(sample: Sample, lambdas: Float64Array): Float64Array {
  const { form, rhs, heldOut } = sample.ridge();
  const size = rhs.length;
  if (!heldOut) return new Float64Array(lambdas.length);
  return withArena(16 * size * size, (arena) => {
    const { dot } = basisKernels(arena.memory);
    const space = new Workspace(arena, 8, 1);
    const matrix = writeForm(form, arena);
    const limits = { tolerance: PATH_TOLERANCE, mostSteps: size };
    // A Krylov space mixes the unknowns, and so loses the small columns beside large ones.
    const solutions = space.put(
      isGraded(sample)
        ? solveEach(matrix, rhs, lambdas, arena)
        : solveShifted(multiplier(matrix, arena), rhs, lambdas, limits, arena).solutions,
    );
    const products = space.dots(solutions, writeForm(heldOut.form, arena));
    const sums = heldOut.isSquared ? solutions : products;
    const target = arena.copy(heldOut.target).byteOffset;
    const { length } = heldOut.target;
    return lambdas.map((_, k) => {
      const own = sums.address + 8 * k * sums.stride;
      return (
        dot(own, products.address + 8 * k * products.stride, length) - 2 * dot(own, target, length) + heldOut.squares
      );
    });
  });
}
