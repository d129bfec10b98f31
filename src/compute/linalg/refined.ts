import { withScratch } from "../kernels/arena.ts";
import { dotKernels } from "../kernels/dots.ts";
import { roundUp } from "../kernels/load.ts";
import { productKernels } from "../kernels/product.ts";
import { tile } from "../kernels/tile.ts";
import { factorise, trustedEigenvalue } from "./factorise.ts";
import { leastSquares, type Problem } from "./least-squares.ts";
import { targetScaling } from "./reduce.ts";
import { leastEigenvalue, solveGram } from "./triangular.ts";
import { largestMagnitude } from "./vectors.ts";

/** Down to this eigenvalue, each step of refinement gains about three digits or more. */
const LEAST_REFINABLE = 1e-12;
/** With fewer columns, QR costs no more than the passes of refinement do. */
const FEWEST_COLUMNS = 64;
const MOST_STEPS = 4;
/** The error that a step leaves is about the square of its relative size. */
const LAST_STEP = 1e-5;
const TILE_ROWS = 32;

/**
 * `leastSquares` for callers that need no R. A Gram matrix too ill-conditioned to trust still serves for iterative
 * refinement (Björck 1987), whose passes are linear in the columns where QR's is quadratic.
 */
export function refinedLeastSquares(problem: Problem, threads: number): Float64Array {
  // What is left of a column may be the rounding of its offset, which only QR tells from a real difference.
  const { scalings } = problem;
  const offset = Math.max(0, ...(scalings?.center.map((center, j) => Math.abs(center * scalings.factor[j])) ?? []));
  const trusted = trustedEigenvalue(problem);
  const refinable = Math.min(trusted, Math.max(LEAST_REFINABLE, (1e3 * Number.EPSILON * offset) ** 2));
  const factorisation = factorise(problem, threads, problem.source.cols < FEWEST_COLUMNS ? trusted : refinable);
  const { method, kept, r } = factorisation;
  const solution = leastSquares(factorisation);
  if (method === "qr" || leastEigenvalue(r) >= trusted) return solution;
  for (let steps = 0; steps < MOST_STEPS; steps++) {
    const products = residualProducts(problem, solution);
    const step = solveGram(
      r,
      Float64Array.from(kept, (j) => products[j]),
    );
    kept.forEach((j, k) => {
      solution[j] += step[k];
    });
    if (largestMagnitude(step) <= LAST_STEP * largestMagnitude(solution)) break;
  }
  return solution;
}

/** Aᵀ·(y − A·solution). */
function residualProducts({ source, y, weights, scalings, intercept }: Problem, solution: Float64Array): Float64Array {
  const { rows, cols } = source;
  const lead = intercept ? 1 : 0;
  const stride = roundUp(cols, 4);
  const factors = new Float64Array(cols).map((_, j) => scalings?.factor[j] ?? 1);
  const target = targetScaling(scalings);
  return withScratch((arena) => {
    const { centre, addDots } = dotKernels(arena.memory, 8);
    const { addProduct } = productKernels(arena.memory, 8);
    const [raw, centred, slopes, sums] = [TILE_ROWS, TILE_ROWS, 1, 1].map((count) =>
      arena.array(Float64Array, count * stride),
    );
    const residuals = arena.array(Float64Array, TILE_ROWS);
    const centers = arena.copy(factors.map((_, j) => scalings?.center[j] ?? 0));
    slopes.set(factors.map((factor, j) => factor * solution[lead + j]));
    const products = new Float64Array(lead + cols);
    for (let start = 0; start < rows; start += TILE_ROWS) {
      const height = Math.min(TILE_ROWS, rows - start);
      const x = tile(centred.byteOffset, height, stride);
      const perRow = tile(residuals.fill(lead * solution[0]).byteOffset, 1, height);
      source.read(start, start + height, raw);
      centre(tile(x.address, height, cols, stride), raw.byteOffset, centers.byteOffset);
      addDots(perRow, tile(slopes.byteOffset, 1, stride), x);
      for (let i = 0, row = start; i < height; i++, row++) {
        residuals[i] = ((y[row] - target.center) * target.factor - residuals[i]) * (weights ? weights[row] : 1);
        products[0] += lead * residuals[i];
      }
      addProduct(tile(sums.byteOffset, 1, stride), perRow, x);
    }
    products.set(
      factors.map((factor, j) => factor * sums[j]),
      lead,
    );
    return products;
  });
}
