import { toShared } from "../core/arrays.ts";
import type { Matrix } from "../core/matrix.ts";
import type { Part } from "../core/part.ts";
import type { ModelKind } from "../core/predictor.ts";
import type { Dataset } from "../learners/base/dataset.ts";
import type { Definition, Train } from "../learners/base/definition.ts";
import type { Learner } from "../learners/base/learner-types.ts";
import { planTraining } from "../learners/base/train-pipeline.ts";
import { runTraining } from "../learners/base/training.ts";
import { encodedPart, encodeRows } from "../prepare/encoded.ts";
import type { Features } from "../prepare/features.ts";
import type { InputColumn } from "../prepare/inputs.ts";
import { planFeatures } from "../prepare/plan-encoding.ts";
import { type Derivation, derive, derivedPart } from "./steps/derived.ts";
import { fitLogTarget } from "./steps/log-target.ts";
import { fitSteps } from "./steps/steps.ts";
import type { Recipe } from "./trial.ts";

/** What `auto` needs of the catalog, which lies below it. */
export interface Catalog {
  readonly learners: readonly Learner[];
  readonly kinds: readonly ModelKind[];
}

export const definitionOf = ({ learners }: Catalog, { learner }: Recipe): Definition =>
  (learners.find(({ name }) => name === learner) as Learner).definition;

/** Training rows as their inputs' numbers. Recipes that need the same features get the same object, and so share bins. */
export interface Prepared {
  readonly dataset: Dataset;
  readonly inputs: readonly InputColumn[];
  readonly values: Matrix;
  /** Memory that begins with `values`, and that the steps may overwrite. */
  readonly room?: Float64Array;
  readonly encoded: Map<string, { readonly derivation: Derivation | undefined; readonly features: Features }>;
}

export interface Fitted {
  /** From the inputs to the answers. */
  readonly part: Part;
  /** The trainer's own part within it, and its features for other rows of inputs. */
  readonly trained: Part;
  featuresFor(values: Matrix): Features;
}

/** `watch` holds rows for early stopping: their inputs' numbers and their targets. */
export function fitRecipe(
  definition: Definition,
  { options, steps }: Recipe,
  prepared: Prepared,
  threads: number,
  watch?: { values: Matrix; y: Float64Array },
): Fitted {
  const log = steps.logTarget && fitLogTarget(prepared.dataset.y.data);
  const targetsOf = (y: Float64Array): Float64Array => toShared(log ? log.forward(y) : y);
  const dataset = { ...prepared.dataset, y: { ...prepared.dataset.y, data: targetsOf(prepared.dataset.y.data) } };
  const resolved = options as Parameters<Definition["needs"]>[0];
  const needs = definition.needs(resolved);

  const key = JSON.stringify([steps, needs.style, needs.standardize, needs.text]);
  let encoded = prepared.encoded.get(key);
  if (!encoded) {
    const { derivation, inputs, values } = fitSteps(steps, prepared.values, prepared.inputs, dataset, prepared.room);
    encoded = { derivation, features: planFeatures(values, inputs, undefined, needs, dataset).features };
    prepared.encoded.set(key, encoded);
  }
  const { derivation, features } = encoded;
  const featuresFor = (values: Matrix): Features =>
    encodeRows(features.encoding, derivation ? derive(derivation, values) : values);
  const validation = watch && { features: featuresFor(watch.values), y: targetsOf(watch.y), weights: undefined };
  const { training, assemble } = planTraining({ dataset, options: resolved, needs, threads }, features, validation);
  const trained = assemble(runTraining(training, definition.trainer.train as Train<object>));

  const inner = encodedPart(features.encoding, trained);
  const outer = derivation ? derivedPart(derivation, inner) : inner;
  return { part: log ? log.wrap(outer) : outer, trained, featuresFor };
}
