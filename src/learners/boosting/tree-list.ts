import { BINS } from "../../prepare/bins-layout.ts";
import { FEATURE_SHIFT, joinTrees, ON_CATEGORY, SINGLE_LEAF, setWords, type Trees } from "../trees/nodes.ts";
import { type Common, SET_WORDS, WEIGHT } from "./workspace.ts";

/** The trees so far, in the model's format and the data's units. */
export class TreeList {
  private readonly space: Common;
  private readonly thresholds: Float64Array;
  /** With two classes, the one score is that of the second. */
  private readonly firstOutput: number;
  private readonly roots: number[] = [];
  private readonly setStarts: number[] = [];
  /** The first `size` nodes are in use. */
  private size = 0;
  private nodes = new Int32Array(0);
  private values = new Float64Array(0);
  private weights = new Float32Array(0);
  private readonly sets: number[] = [];

  constructor(space: Common, thresholds: Float64Array) {
    this.space = space;
    this.thresholds = thresholds;
    this.firstOutput = space.rules.logLoss && space.rules.outputs === 1 ? 1 : 0;
  }

  addConstant(output: number, score: number, weight: number): void {
    this.begin(1);
    this.addLeaf(output, score, weight);
  }

  add(output: number): void {
    const { grown, grownSizes, nodes, sizes, isCategory, weightScale } = this.space;
    const { features, cuts, lefts, values, sums, sets } = grown;
    const root = output * nodes;
    this.begin(grownSizes[output]);
    for (let node = root; node < root + grownSizes[output]; node++) {
      const weight = sums[4 * node + WEIGHT] / weightScale[0];
      if (lefts[node] === 0) {
        this.addLeaf(output, values[node], weight);
        continue;
      }
      const feature = features[node];
      const set = SET_WORDS * node;
      const gapGoesRight = sets[set + SET_WORDS - 1] >>> 31;
      this.addNode(
        (feature << FEATURE_SHIFT) | (isCategory[feature] * ON_CATEGORY) | gapGoesRight,
        root + lefts[node] - node,
        isCategory[feature] ? this.sets.length : this.thresholds[feature * BINS + cuts[node]],
        weight,
      );
      if (isCategory[feature])
        for (let word = 0; word < setWords(sizes[feature]); word++) this.sets.push(sets[set + word]);
    }
  }

  /** The constants and the trees of the first `rounds`. */
  finish(rounds: number): Trees {
    const count = (rounds + 1) * this.space.rules.outputs;
    const size = this.roots[count] ?? this.size;
    return joinTrees([
      {
        roots: new Int32Array(this.roots).subarray(0, count),
        nodes: this.nodes.subarray(0, 2 * size),
        values: this.values.subarray(0, size),
        weights: this.weights.subarray(0, size),
        sets: new Int32Array(this.sets).subarray(0, this.setStarts[count]),
        entryOutputs: new Uint16Array(0),
        entryValues: new Float64Array(0),
      },
    ]);
  }

  private begin(count: number): void {
    this.roots.push(this.size);
    this.setStarts.push(this.sets.length);
    if (this.size + count <= this.values.length) return;
    const { nodes, values, weights } = this;
    const room = 2 * (this.size + count);
    this.nodes = new Int32Array(2 * room);
    this.values = new Float64Array(room);
    this.weights = new Float32Array(room);
    this.nodes.set(nodes);
    this.values.set(values);
    this.weights.set(weights);
  }

  private addLeaf(output: number, score: number, weight: number): void {
    this.addNode(SINGLE_LEAF, this.firstOutput + output, score * this.space.rules.targetUnit, weight);
  }

  private addNode(test: number, link: number, value: number, weight: number): void {
    const at = this.size++;
    this.nodes[2 * at] = test;
    this.nodes[2 * at + 1] = link;
    this.values[at] = value;
    this.weights[at] = weight;
  }
}
