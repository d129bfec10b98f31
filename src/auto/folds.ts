import { gather, indicesWhere } from "../core/arrays.ts";
import { type Matrix, matrix, takeRows } from "../core/matrix.ts";
import type { Split } from "../core/splits.ts";
import { type Dataset, takeDataset, withPresentClasses } from "../learners/base/dataset.ts";
import { inputMatrix } from "../prepare/input-reader.ts";
import { type InputColumn, learnInputs, MOST_KEPT_LEVELS } from "../prepare/inputs.ts";
import type { Prepared } from "./fit-recipe.ts";
import { columnsOf } from "./protocol/problem.ts";
import { roomForSteps, type Steps } from "./steps/steps.ts";
import type { Workload } from "./trial.ts";

/** Per worker, beside the fold in use. */
const MOST_CACHED_BYTES = 200e6;
/** A fold with more values is made anew for each fit, so that the steps can overwrite it and need no second matrix. */
const MOST_CACHED_VALUES = 12e6;

export interface Fold extends Prepared {
  /** The held-out rows, with all the search's classes, and their inputs' numbers. */
  readonly heldOut: Dataset;
  readonly held: Matrix;
  /** Those of them whose class the fold was trained on, with its own class indices. */
  readonly watch: { readonly values: Matrix; readonly y: Float64Array };
}

export const inputsOf = (dataset: Dataset): InputColumn[] => learnInputs(columnsOf(dataset), MOST_KEPT_LEVELS);

/**
 * The columns are let go, since the inputs' numbers replace them. With `onlyFor`, the result serves one fit with those
 * steps, which overwrite its values.
 */
export function prepare(dataset: Dataset, inputs = inputsOf(dataset), onlyFor?: Steps): Prepared {
  const { rows } = dataset.y;
  const room = onlyFor && roomForSteps(onlyFor, rows, inputs.length);
  const out = room && matrix(room.subarray(0, rows * inputs.length), rows, inputs.length);
  const values = inputMatrix(columnsOf(dataset), rows, inputs, out);
  return { dataset: { ...dataset, source: values }, inputs, values, room, encoded: new Map() };
}

function makeFold(whole: Dataset, { train, test }: Split, onlyFor?: Steps): Fold {
  const prepared = prepare(withPresentClasses(takeDataset(whole, train)), undefined, onlyFor);
  const heldOut = takeDataset(whole, test);
  const held = inputMatrix(columnsOf(heldOut), test.length, prepared.inputs);
  const heldY = heldOut.y.data;
  if (prepared.dataset.classes.length === whole.classes.length)
    return { ...prepared, heldOut, held, watch: { values: held, y: heldY } };
  const own = gather(
    Float64Array.from(whole.classes, (label) => prepared.dataset.classes.indexOf(label)),
    heldY,
  );
  const known = indicesWhere(test.length, (row) => own[row] >= 0);
  return { ...prepared, heldOut, held, watch: { values: takeRows(held, known), y: gather(own, known) } };
}

/** In order of last use. */
const cache = new Map<string, Fold>();

const bytesOf = ({ values, held, encoded }: Fold): number =>
  values.data.byteLength * (1 + encoded.size / 2) + 2 * held.data.byteLength;

/** The fold for one fit with these steps. */
export function foldOf({ id, train, stages }: Workload, stage: number, index: number, steps: Steps): Fold {
  const split = stages.splits[stage][index];
  if (split.train.length * columnsOf(train).length > MOST_CACHED_VALUES) {
    forgetFolds();
    return makeFold(train, split, steps);
  }
  const key = `${id} ${stage} ${index}`;
  let fold = cache.get(key);
  cache.delete(key);
  let bytes = [...cache.values()].reduce((sum, other) => sum + bytesOf(other), 0);
  for (const [otherKey, other] of cache) {
    if (bytes <= MOST_CACHED_BYTES && otherKey.startsWith(`${id} `)) continue;
    bytes -= bytesOf(other);
    cache.delete(otherKey);
  }
  fold ??= makeFold(train, split);
  if (bytesOf(fold) > MOST_CACHED_BYTES) fold.encoded.clear();
  cache.set(key, fold);
  return fold;
}

export const forgetFolds = (): void => cache.clear();
