import { Random } from "../core/random.ts";

const LAYERS = 128;
const TAIL = 3.442619855899;
const LAYER_AREA = 9.91256303526217e-3;

const bell = (x: number): number => Math.exp(-0.5 * x * x);

function zigguratEdges(): Float64Array {
  const edges = new Float64Array(LAYERS + 1);
  edges.set([LAYER_AREA / bell(TAIL), TAIL]);
  for (let i = 2; i < LAYERS; i++) edges[i] = Math.sqrt(-2 * Math.log(LAYER_AREA / edges[i - 1] + bell(edges[i - 1])));
  return edges;
}

/** Draws from posteriors, each in a time that does not depend on the counts. */
export class Draws extends Random {
  private readonly edges = zigguratEdges();
  private readonly heights = this.edges.map(bell);

  /** Marsaglia and Tsang's ziggurat: 97 draws in 100 take one random word and no logarithm. */
  override normal(): number {
    const bits = this.bits();
    const layer = bits & (LAYERS - 1);
    const x = ((bits >> 7) + 0.5) * 2 ** -24 * this.edges[layer];
    return Math.abs(x) < this.edges[layer + 1] ? x : this.normalAtEdge(x, layer);
  }

  private normalAtEdge(x: number, layer: number): number {
    if (layer > 0) {
      const low = this.heights[layer];
      return low + this.uniform() * (this.heights[layer + 1] - low) < bell(x) ? x : this.normal();
    }
    for (;;) {
      const excess = -Math.log(1 - this.uniform()) / TAIL;
      if (-2 * Math.log(1 - this.uniform()) > excess * excess) return Math.sign(x) * (TAIL + excess);
    }
  }

  /** Marsaglia and Tsang's method, for a shape of at least 1. */
  private gamma(shape: number): number {
    const d = shape - 1 / 3;
    const c = 1 / Math.sqrt(9 * d);
    for (;;) {
      const x = this.normal();
      const root = 1 + c * x;
      if (root <= 0) continue;
      const v = root * root * root;
      const u = this.uniform();
      const square = x * x;
      // The chance of rejection falls as 1/d, and so does this bound on it.
      if ((1 - u) * d > 0.0331 * square * square) return d * v;
      if (Math.log(u) < square / 2 + d * (1 - v + Math.log(v))) return d * v;
    }
  }

  beta(a: number, b: number): number {
    if (a < 1 || b < 1) return 1 / (1 + Math.exp(this.logGamma(b) - this.logGamma(a)));
    const x = this.gamma(a);
    return x / (x + this.gamma(b));
  }

  /** At a shape such as 0.001, half of all gamma draws are below the smallest double. Their logarithms are not. */
  private logGamma(shape: number): number {
    return Math.log(this.gamma(shape + 1)) + Math.log(1 - this.uniform()) / shape;
  }
}
