import { arrayOf, check, type Part } from "../../core/part.ts";
import type { Setting } from "../../core/predictor.ts";
import type { Trees } from "./nodes.ts";
import { areSound } from "./sound.ts";

/** After these checks every descent ends at a leaf of its own tree, and every index is in bounds. */
export function readTrees(part: Part, { features, outputs }: Setting): Trees {
  const weights = arrayOf(part, "weights", Float32Array, { allow: "nan" });
  const entryValues = arrayOf(part, "entryValues", Float64Array);
  const trees: Trees = {
    roots: arrayOf(part, "roots", Int32Array, { below: weights.length }),
    nodes: arrayOf(part, "nodes", Int32Array, { length: 2 * weights.length }),
    values: arrayOf(part, "values", Float64Array, { length: weights.length, allow: "nan" }),
    weights,
    sets: arrayOf(part, "sets", Int32Array),
    entryOutputs: arrayOf(part, "entryOutputs", Uint16Array, { length: entryValues.length, below: outputs }),
    entryValues,
  };
  const { roots } = trees;
  check(part, roots[0] === 0 && roots.every((root, tree) => tree === 0 || root > roots[tree - 1]), "roots");
  check(part, areSound(trees, features.levels, outputs), "nodes");
  return trees;
}
