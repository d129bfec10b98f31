import { range } from "../core/arrays.ts";
import { LernwerkError } from "../core/errors.ts";
import type { Matrix } from "../core/matrix.ts";
import { columnStats, type Stats } from "./column-stats.ts";
import {
  CODE,
  COSINE,
  DAY,
  type Encoding,
  type Features,
  HAS_TERM,
  IS_GAP,
  IS_LEVEL,
  keepsValues,
  PHASE,
  PIXEL,
  SINE,
  VALUE,
  WEEK,
  YEAR,
} from "./features.ts";
import { refuseInfinity } from "./input-reader.ts";
import { codeCount, type InputColumn, type InputList, isText, matrixInputs, withStats } from "./inputs.ts";
import { planText, type Target, type TextNeeds } from "./text/plan-text.ts";
import { type TextEncoding, termCount, withTerms } from "./text/term-rows.ts";

/** What a learner needs of its features. */
export interface EncodingNeeds {
  /**
   * `native`: categories as codes and gaps as NaN, for trees. `indicators`: a 0/1 feature per category, and gaps filled
   * with the mean and flagged. `contrasts`: the same without the commonest category, beside an unpenalised intercept.
   */
  readonly style: "native" | "indicators" | "contrasts";
  /** Whether numbers and dates are standardised. Indicators and pixels never are. */
  readonly standardize: boolean;
  /** Given by a learner that takes `features.sparse`. Any other gets a few telling words of each text as indicators. */
  readonly text?: TextNeeds;
  /** Takes the place of `columnStats` on a matrix of numbers, for a trainer that does work of its own in that pass. */
  readonly measure?: (source: Matrix, weights: Float64Array | undefined, target?: Target) => Stats;
}

/** Fewer rows cannot tell a weekly or yearly pattern from noise. */
const FEWEST_ROWS_FOR_CYCLES = 50;

interface Recipe {
  readonly operation: number;
  readonly argument?: number;
  readonly center?: number;
  readonly factor?: number;
  readonly fill?: number;
}

interface ColumnData {
  readonly source: Matrix;
  readonly index: number;
  readonly weights: Float64Array | undefined;
  readonly stats: Stats;
  /** Each input as one number. */
  readonly values: Encoding;
}

/**
 * Fits the encoding on training rows. The inputs, which a matrix of numbers does without, come back with their ranges
 * and gaps. A target helps to select words.
 */
export function planFeatures(
  source: Matrix,
  inputs: readonly InputColumn[] | undefined,
  weights: Float64Array | undefined,
  needs: EncodingNeeds,
  target?: Target,
): { features: Features; inputs: InputList } {
  const stats = (!inputs && needs.measure?.(source, weights, target)) || columnStats(source, weights);
  const listed = (): readonly InputColumn[] => inputs ?? matrixInputs(source.cols);
  if (stats.min.includes(-Infinity) || stats.max.includes(Infinity)) refuseInfinity(source, listed(), 0);
  const native = needs.style === "native";
  const flagsNoGaps = native || !stats.gaps.some(Boolean);
  const text = inputs && planText(source, inputs, weights, needs.text, target);
  const values = valueEncoding(stats, needs);
  const recipesOf = (input: InputColumn, index: number): Recipe[] => {
    const column = { source, index, weights, stats, values };
    return text && isText(input) ? termRecipes(text, column) : recipesFor(input, column, needs);
  };
  const encoding = !inputs && flagsNoGaps ? values : encodingOf(listed().map(recipesOf), native, text);
  const cols = encoding.input.length;
  if (text && cols + termCount(text) === 0)
    throw new LernwerkError("EMPTY_DATA", "There is nothing to learn from: the text holds no words.");
  const verbatim = !text && flagsNoGaps && (!(inputs || needs.standardize) || keepsValues(encoding, source.cols));
  return {
    features: {
      rows: source.rows,
      cols,
      ...withTerms(source, text),
      encoding,
      verbatim,
      sourceStats: stats,
      sourceTypes: inputs?.map(({ type }) => type),
    },
    inputs: withStats(inputs, source, stats),
  };
}

function valueEncoding({ mean, factor }: Stats, { style, standardize }: EncodingNeeds): Encoding {
  const filled = (value: number): Float64Array => new Float64Array(mean.length).fill(value);
  return {
    input: range(mean.length),
    operation: new Uint8Array(mean.length).fill(VALUE),
    argument: filled(0),
    center: standardize ? mean.slice() : filled(0),
    factor: standardize ? factor.slice() : filled(1),
    fill: style === "native" ? filled(Number.NaN) : standardize ? filled(0) : mean.slice(),
  };
}

/** `recipes` has a list per input. */
function encodingOf(recipes: readonly Recipe[][], keepsGaps: boolean, text: TextEncoding | undefined): Encoding {
  const cols = recipes.reduce((count, own) => count + own.length, 0);
  const [input, operation] = [new Int32Array(cols), new Uint8Array(cols)];
  const [argument, center, factor, fill] = [0, 1, 2, 3].map(() => new Float64Array(cols));
  for (let index = 0, j = 0; index < recipes.length; index++) {
    for (let k = 0; k < recipes[index].length; k++, j++) {
      const recipe = recipes[index][k];
      input[j] = index;
      operation[j] = recipe.operation;
      argument[j] = recipe.argument ?? 0;
      center[j] = recipe.center ?? 0;
      factor[j] = recipe.factor ?? 1;
      fill[j] = keepsGaps ? Number.NaN : (recipe.fill ?? 0);
    }
  }
  return { input, operation, argument, center, factor, fill, text };
}

/** An empty text has no terms, and needs no flag. */
function termRecipes({ vocabularies, sparse }: TextEncoding, { source, index }: ColumnData): Recipe[] {
  const first = source.cols + termCount({ vocabularies: vocabularies.filter(({ input }) => input < index) });
  const terms = sparse ? [] : vocabularies.flatMap(({ input, terms }) => (input === index ? terms : []));
  return terms.map((_, j) => ({ operation: HAS_TERM, argument: first + j }));
}

function recipesFor(input: InputColumn, column: ColumnData, needs: EncodingNeeds): Recipe[] {
  const { index, stats, values } = column;
  const native = needs.style === "native";
  if (input.pixel && !native) return [{ operation: PIXEL, factor: 1 / 255, fill: stats.mean[index] / 255 }];
  if (input.levels && native) return [{ operation: CODE, argument: codeCount(input) }];
  const recipes = input.levels
    ? indicators(codeCount(input), column, needs)
    : [{ operation: VALUE, center: values.center[index], factor: values.factor[index], fill: values.fill[index] }];
  if (input.type === "date") recipes.push(...cycles(column, native));
  if (!native && stats.gaps[index] > 0) recipes.push({ operation: IS_GAP });
  return recipes;
}

/** A gap or an unseen category gets each level's share of the training rows, and so an average prediction. */
function indicators(codes: number, { source, index, weights }: ColumnData, { style }: EncodingNeeds): Recipe[] {
  const totals = new Float64Array(codes);
  for (let row = 0; row < source.rows; row++) {
    const code = source.data[row * source.cols + index];
    if (!Number.isNaN(code)) totals[code] += weights?.[row] ?? 1;
  }
  const total = totals.reduce((sum, weight) => sum + weight);
  const all = Array.from(totals, (weight, code) => ({ operation: IS_LEVEL, argument: code, fill: weight / total }));
  return codes === 2 || (codes > 2 && style === "contrasts") ? all.slice(1) : all;
}

/** The time of day, of the week and of the year, where the dates are fine enough and span two such cycles. */
function cycles({ source, index, stats }: ColumnData, native: boolean): Recipe[] {
  if (source.rows - stats.gaps[index] < FEWEST_ROWS_FOR_CYCLES) return [];
  const varies = (period: number): boolean => {
    for (let row = 0; row < source.rows; row++) {
      if ((source.data[row * source.cols + index] - stats.min[index]) % period > 0) return true;
    }
    return false;
  };
  return [DAY, WEEK, YEAR]
    .filter((period) => stats.max[index] - stats.min[index] >= 2 * period && varies(period))
    .flatMap((argument) => (native ? [PHASE] : [SINE, COSINE]).map((operation) => ({ operation, argument })));
}
