import { expect, test } from "vitest";
import { joinTrees } from "./nodes.ts";
import { areSound } from "./sound.ts";

// A split on a number, whose right child splits on a category. The last leaf has two outputs.
const tree = () => ({
  roots: Int32Array.of(0),
  nodes: Int32Array.of(0, 1, -1, 0, 6, 1, -1, 1, -2, 0),
  values: Float64Array.of(Infinity, 1, 0, 1, 0),
  weights: Float32Array.of(3, 1, 2, 1, 1),
  sets: Int32Array.of(1),
  entryOutputs: Uint16Array.of(0, 1),
  entryValues: Float64Array.of(0.5, 0.5),
});
const COUNT = 2000;
const forest = () => joinTrees(Array.from({ length: COUNT }, tree));
const passes = (trees) => areSound(trees, Int32Array.of(0, 3), 2);

test("sound trees pass, however many", () => {
  expect([passes(tree()), passes(forest())]).toEqual([true, true]);
});

test.each([
  ["a link to itself", "nodes", 1, 0],
  ["a child with two parents", "nodes", 1, 2],
  ["a link past the end", "nodes", 5, 2],
  ["a link that overflows", "nodes", 5, 2 ** 31 - 1],
  ["nodes without a parent", "nodes", 0, -1],
  ["an unknown feature", "nodes", 0, 8],
  ["a number as a category", "nodes", 4, 2],
  ["an unknown output", "nodes", 3, 2],
  ["a negative output", "nodes", 3, -1],
  ["too many outputs", "nodes", 8, -(2 ** 31)],
  ["entries past the end", "nodes", 9, 2 * COUNT - 1],
  ["a threshold that is no number", "values", 0, Number.NaN],
  ["an infinite leaf", "values", 1, Infinity],
  ["a set between words", "values", 2, 0.5],
  ["a set past the end", "values", 2, COUNT],
  ["an infinite weight", "weights", 4, Infinity],
])("%s is found in any tree", (_, array, at, value) => {
  for (const index of [0, 819, COUNT - 1]) {
    const trees = forest();
    trees[array][index * tree()[array].length + at] = value;
    expect(passes(trees)).toBe(false);
  }
});
