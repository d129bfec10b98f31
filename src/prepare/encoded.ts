import { allFinite } from "../compute/kernels/finite.ts";
import { sharedArray } from "../core/arrays.ts";
import { merged, once } from "../core/lazy.ts";
import { type Matrix, sliceRows } from "../core/matrix.ts";
import { openPart } from "../core/open-part.ts";
import { arrayOf, check, onlyChild, type Part, part } from "../core/part.ts";
import type { Feature, FeatureList, ModelKind, Query } from "../core/predictor.ts";
import {
  CODE,
  DAY,
  type Encoding,
  type Features,
  HAS_TERM,
  IS_GAP,
  IS_LEVEL,
  keepsValues,
  levelsOf,
  OPERATIONS,
  PHASE,
  PIXEL,
  readRows,
  SINE,
  VALUE,
  WEEK,
} from "./features.ts";
import { MOST_LEVELS } from "./inputs.ts";
import { termCount, withTerms } from "./text/term-rows.ts";
import { readTextEncoding, termNames } from "./text/text-part.ts";

/** Features per batch: 8 MB, enough for a child to share among threads. */
const BATCH_VALUES = 1 << 20;
/** A text counts as this many features when rows are batched. */
const TERMS_PER_ROW = 64;

export function encodedPart({ text, ...arrays }: Encoding, child: Part): Part {
  if (!text) return part("encoded", { arrays, children: [child] });
  const { idf, ...params } = text;
  return part("encoded", { params, arrays: { ...arrays, idf }, children: [child] });
}

/** The features of any rows of inputs, such as held-out ones, under an encoding that is fitted already. */
export function encodeRows(encoding: Encoding, inputs: Matrix): Features {
  const { rows } = inputs;
  return { rows, cols: encoding.input.length, ...withTerms(inputs, encoding.text), encoding, verbatim: false };
}

/** Turns inputs into features for its child. */
export const encodedKind: ModelKind = {
  kind: "encoded",
  open(encoded, setting) {
    const encoding = readEncoding(encoded, setting.features);
    const cols = encoding.input.length;
    const { text } = encoding;
    const terms = once(() => (text ? termNames(text, setting.features.all()) : []));
    const { input, operation } = encoding;
    const features: FeatureList = {
      length: cols,
      levels: operation.includes(CODE) ? input.map((_, j) => levelsOf(encoding, j)) : new Int32Array(cols),
      all: once(() =>
        Array.from(input, (index, j) =>
          describeFeature(encoding, j, setting.features.all()[index], terms, setting.features.length),
        ),
      ),
    };
    const featureNames = once(() =>
      features
        .all()
        .map(({ name }) => name)
        .concat(text?.sparse ? terms() : []),
    );
    const keeps = !text && keepsValues(encoding, setting.features.length);
    const keepsGaps = encoding.fill.every(Number.isNaN);
    const batchRows = Math.ceil(BATCH_VALUES / (cols + (text ? TERMS_PER_ROW : 0)));
    const oneRow = new Float64Array(cols);
    const onInputs = (inner: Pick<Query, "predict">, outputs: number): Query => ({
      outputs,
      predict(source, out, threads) {
        if (keeps && (keepsGaps || source.finite || source.recheck || allFinite(source.data))) {
          let mayHaveGaps = false;
          const recheck = (): void => {
            mayHaveGaps = true;
            source.recheck?.();
          };
          inner.predict(source.recheck ? { ...source, recheck } : source, out, threads);
          if (keepsGaps || !mayHaveGaps) return;
        }
        const buffer = source.rows === 1 ? oneRow : sharedArray(Float64Array, Math.min(source.rows, batchRows) * cols);
        for (let start = 0; start < source.rows; start += batchRows) {
          const rows = Math.min(batchRows, source.rows - start);
          const view = encodeRows(encoding, rows === source.rows ? source : sliceRows(source, start, start + rows));
          readRows(view, 0, rows, buffer);
          const answers = out.subarray(start * outputs, (start + rows) * outputs);
          inner.predict({ data: buffer.subarray(0, rows * cols), rows, cols, sparse: view.sparse }, answers, threads);
        }
      },
    });
    const child = openPart(onlyChild(encoded), {
      ...setting,
      features,
      sparse: text?.sparse ? termCount(text) : 0,
      ask: (data, query, options) => setting.ask(data, onInputs(query, query.outputs), options),
    });
    const termInputs = once(() =>
      (text?.vocabularies ?? []).flatMap(({ input, terms }) => terms.map(() => setting.features.all()[input].input)),
    );
    return {
      explain({ row, inputs }) {
        const view = encodeRows(encoding, row);
        readRows(view, 0, 1, oneRow);
        const encodedRow = { data: oneRow, rows: 1, cols, sparse: view.sparse };
        return child.explain({ row: encodedRow, reference: encoding.fill, inputs, termInputs: termInputs() });
      },
      details: merged(
        {
          get featureNames() {
            return featureNames();
          },
        },
        child.details,
      ),
      predict: onInputs(child, setting.outputs).predict,
      checksRows: keeps && child.checksRows,
    };
  },
};

function readEncoding(encoded: Part, inputs: FeatureList): Encoding {
  const input = arrayOf(encoded, "input", Int32Array, { below: inputs.length });
  const { length } = input;
  const encoding = {
    input,
    operation: arrayOf(encoded, "operation", Uint8Array, { length, below: OPERATIONS }),
    argument: arrayOf(encoded, "argument", Float64Array, { length }),
    center: arrayOf(encoded, "center", Float64Array, { length }),
    factor: arrayOf(encoded, "factor", Float64Array, { length }),
    fill: arrayOf(encoded, "fill", Float64Array, { length, allow: "nan" }),
    text: readTextEncoding(encoded, inputs),
  };
  const terms = encoding.text ? termCount(encoding.text) : 0;
  const sparse = encoding.text?.sparse ? terms : 0;
  const isTermColumn = (column: number): boolean =>
    Number.isInteger(column) && column >= inputs.length && column < inputs.length + terms - sparse;
  const isValid = (operation: number, j: number): boolean =>
    operation === HAS_TERM ? isTermColumn(encoding.argument[j]) : operation !== CODE || hasTrueCodes(j);
  const hasTrueCodes = (j: number): boolean =>
    encoding.argument[j] === inputs.levels[input[j]] &&
    encoding.argument[j] <= MOST_LEVELS + 1 &&
    encoding.center[j] === 0 &&
    encoding.factor[j] === 1 &&
    Number.isNaN(encoding.fill[j]);
  const hasArguments = encoding.operation.includes(CODE) || encoding.operation.includes(HAS_TERM);
  check(encoded, length + sparse > 0 && (!hasArguments || encoding.operation.every(isValid)), "features");
  return encoding;
}

function describeFeature(
  encoding: Encoding,
  j: number,
  source: Feature,
  terms: () => readonly string[],
  inputs: number,
): Feature {
  const operation = encoding.operation[j];
  const argument = encoding.argument[j];
  return {
    input: source.input,
    labels: source.labels,
    gaps: source.gaps,
    unit: operation === HAS_TERM ? "term" : operation === PHASE ? argument : source.unit,
    name: operation === HAS_TERM ? terms()[argument - inputs] : featureName(source, operation, argument),
    center: encoding.center[j],
    factor: encoding.factor[j],
    levels: levelsOf(encoding, j),
  };
}

function featureName({ name, labels = [] }: Feature, operation: number, argument: number): string {
  if (operation === VALUE || operation === CODE || operation === PIXEL) return name;
  if (operation === IS_GAP) return `${name} is empty`;
  if (operation === IS_LEVEL) return `${name}=${labels[argument]}`;
  const cycle = `${name} time of ${argument === DAY ? "day" : argument === WEEK ? "week" : "year"}`;
  return operation === PHASE ? cycle : `${operation === SINE ? "sin" : "cos"}(${cycle})`;
}
