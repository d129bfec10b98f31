// For wide data, the slopes are a combination of the training rows, so there is an unknown per row (Saunders et al. 1998).
import { indicesWhere } from "../../core/arrays.ts";
import type { Matrix } from "../../core/matrix.ts";
import { withArena } from "../kernels/arena.ts";
import { dot } from "../linalg/vectors.ts";
import { Workspace } from "../linalg/workspace.ts";
import { type Columns, columnDots } from "./columns.ts";
import type { Side } from "./form.ts";
import type { RidgeSystem } from "./sample.ts";

export interface Rows {
  readonly y: Float64Array;
  /** Each training row's share of their weight, and 0 for the others. */
  readonly shares: Float64Array;
  /** Each held-out row's weight, and 0 for the others. */
  readonly heldOut: Float64Array;
  readonly targetMean: number;
  readonly intercept: boolean;
}

/** Of the uncentred rows. `x` has a value for each of `places`. */
export function slopesOf(
  columns: Columns,
  x: Float64Array,
  { places, scale }: Pick<Side, "places" | "scale">,
  intercept: boolean,
): Float64Array {
  const multipliers = new Float64Array(columns.rows);
  const total = intercept ? dot(x, scale) : 0;
  for (let a = 0; a < places.length; a++) multipliers[places[a]] = scale[a] * (x[a] - total * scale[a]);
  return columnDots(columns, multipliers);
}

/** The rows that have a weight, its roots, and the centred target times them. */
export function weightedRows({ y, targetMean }: Rows, weights: Float64Array) {
  const places = indicesWhere(y.length, (i) => weights[i] > 0);
  const [scale, target] = [0, 1].map(() => new Float64Array(places.length));
  for (let a = 0; a < places.length; a++) {
    scale[a] = Math.sqrt(weights[places[a]]);
    target[a] = scale[a] * (y[places[a]] - targetMean);
  }
  return { places, scale, target };
}

/** `products` is X·Xᵀ. */
export function dualSystem(columns: Columns, products: Matrix, rows: Rows): RidgeSystem {
  const { shares, intercept } = rows;
  const withMean = new Float64Array(products.rows);
  if (intercept) {
    withArena(8 * products.data.length, (arena) => {
      const space = new Workspace(arena, 8, 1);
      const mean = space.put({ data: shares, rows: 1, cols: products.cols });
      withMean.set(space.take(space.dots(mean, space.put(products))).data);
    });
  }
  const half = dot(shares, withMean) / 2;
  const sideOf = (weights: Float64Array): Side & { target: Float64Array } => {
    const some = weightedRows(rows, weights);
    const u = some.scale.map((_, a) => withMean[some.places[a]] - half);
    return { ...some, u, v: new Float64Array(u.length).fill(1) };
  };
  const [training, tested] = [sideOf(shares), sideOf(rows.heldOut)];
  const form = { products, total: 1, rows: training, cols: training };
  const { target } = tested;
  return {
    form,
    rhs: training.target,
    slopes: (x) => slopesOf(columns, x, training, intercept),
    heldOut:
      target.length > 0
        ? { form: { ...form, rows: tested }, isSquared: false, target, squares: dot(target, target) }
        : undefined,
  };
}
