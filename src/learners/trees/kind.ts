import { withTeam } from "../../compute/team.ts";
import { threadsFor } from "../../compute/threads.ts";
import { sharedArray, toShared } from "../../core/arrays.ts";
import type { Matrix } from "../../core/matrix.ts";
import { needsNewerLernwerk } from "../../core/model-file.ts";
import { check, numberOf } from "../../core/part.ts";
import type { ModelKind } from "../../core/predictor.ts";
import { throughSoftmax } from "../../core/shares.ts";
import { softmax } from "../../core/softmax.ts";
import { quote } from "../../core/wording.ts";
import type { Needs } from "../base/definition.ts";
import { suitsSweep } from "./batch.ts";
import { singleTree } from "./describe.ts";
import type { Trees } from "./nodes.ts";
import { start } from "./predict.task.ts";
import source from "./predict.task.ts?source";
import { readTrees } from "./read.ts";
import { treeExplainer } from "./shapley.ts";
import { addLeaves } from "./walker.ts";

export interface TreeDetails {
  /** With the option `oobScore`: accuracy or R² on the training rows, each judged by the trees that did not see it. */
  readonly oobScore: number | undefined;
  /** Of gradient boosting: the rounds that the model holds. */
  readonly iterations: number | undefined;
}

/** A block is long enough to pay for fetching each tree, and short enough to stay in cache itself. */
const BLOCK_ROWS = 8192;
const OPERATIONS_PER_DESCENT = 40;
const OPERATIONS_PER_SWEEP = 10;
const OPERATIONS_PER_COPY = 4;

/** Answers `link(sum of the leaves reached / divisor)`. */
export const treesKind: ModelKind<TreeDetails> = {
  kind: "trees",
  open(part, setting) {
    const { link, oobScore, iterations } = part.params;
    if (link !== "identity" && link !== "softmax") throw needsNewerLernwerk(`trees with the link ${quote(link)}`);
    const trees = readTrees(part, setting);
    const divisor = numberOf(part, "divisor");
    check(part, divisor > 0 && numberOf(part, "weightUnit") > 0, "scale");
    const onlyRow = new Int32Array(1);
    const isSingle = trees.roots.length === 1 && link === "identity" && divisor === 1;
    let explainSum: ReturnType<typeof treeExplainer> | undefined;
    return {
      explain(question) {
        explainSum ??= treeExplainer(trees, setting, divisor);
        return link === "softmax" ? throughSoftmax(explainSum(question)) : explainSum(question);
      },
      details: {
        ...(isSingle && singleTree(trees, setting, numberOf(part, "weightUnit"))),
        oobScore: oobScore === undefined ? undefined : numberOf(part, "oobScore"),
        iterations: iterations === undefined ? undefined : numberOf(part, "iterations"),
      },
      predict(x, out, threads) {
        const sums = { data: out.fill(0), rows: x.rows, cols: setting.outputs };
        if (x.rows === 1) addLeaves(trees, 0, trees.roots.length, x, onlyRow, sums);
        else addInBlocks(trees, x, sums, threads);
        if (divisor !== 1) for (let i = 0; i < out.length; i++) out[i] /= divisor;
        if (link === "softmax") for (let row = 0; row < x.rows; row++) softmax(out, row * sums.cols, sums.cols);
      },
    };
  },
};

/** The part of a definition that all learners of this kind share. */
export const treeModel = {
  needs: (): Needs => ({ style: "native", standardize: false }),
  kinds: [treesKind],
} as const;

export function addInBlocks(trees: Trees, x: Matrix, sums: Matrix, maxThreads: number): void {
  // Helpers need a copy of the rows, which a few trees do not repay.
  const perRow = trees.roots.length * (suitsSweep(trees) ? OPERATIONS_PER_SWEEP : OPERATIONS_PER_DESCENT);
  const threads = perRow > 2 * OPERATIONS_PER_COPY * x.cols ? threadsFor(x.rows * perRow, maxThreads) : 1;
  const blocks = threads * Math.ceil(x.rows / BLOCK_ROWS / threads);
  const input = { trees, x, sums, blockRows: Math.ceil(x.rows / blocks) };
  if (threads > 1) {
    input.x = { ...x, data: toShared(x.data) };
    input.sums = { ...sums, data: sharedArray(Float64Array, sums.data.length) };
  }
  withTeam({ start, source }, input, threads, (round) => round(Math.ceil(x.rows / input.blockRows)));
  if (threads > 1) sums.data.set(input.sums.data);
}
