import type { ArrayType, NumericArray } from "./arrays.ts";
import { LernwerkError } from "./errors.ts";

/** One node of a model. Parts are plain data, so saving, exporting and sending to a thread are one walk. */
export interface Part {
  readonly kind: string;
  /** Small JSON values. */
  readonly params: Readonly<Record<string, unknown>>;
  readonly arrays: Readonly<Record<string, NumericArray>>;
  readonly children: readonly Part[];
}

const DEEPEST_NESTING = 16;

export function part(kind: string, { params = {}, arrays = {}, children = [] }: Partial<Omit<Part, "kind">>): Part {
  return { kind, params, arrays, children };
}

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null;

export function isPart(value: unknown, depth = 0): value is Part {
  return (
    depth < DEEPEST_NESTING &&
    isObject(value) &&
    typeof value.kind === "string" &&
    isObject(value.params) &&
    isObject(value.arrays) &&
    Array.isArray(value.children) &&
    value.children.every((child) => isPart(child, depth + 1))
  );
}

export function damaged(reason: string): LernwerkError {
  const message = `The model file is damaged: ${reason}. Copy it again, or train a new model.`;
  return new LernwerkError("BAD_MODEL_FILE", message, { value: reason });
}

/** A part may come from a damaged file, so whatever prediction relies on is checked when the part is opened. */
export function check(part: Part, condition: boolean, what: string): asserts condition {
  if (!condition) throw damaged(`its ${part.kind} part has invalid ${what}`);
}

export interface ArrayRules<T extends NumericArray> {
  readonly length?: number;
  /** Every value is an index below this limit. */
  readonly below?: T extends Float32Array | Float64Array ? never : number;
  /** Floats must be finite unless this says otherwise. */
  readonly allow?: "infinity" | "nan";
}

export function arrayOf<T extends NumericArray>(
  part: Part,
  name: string,
  type: ArrayType<T>,
  rules: ArrayRules<NoInfer<T>> = {},
): T {
  const array = part.arrays[name];
  const { length, below, allow } = rules;
  check(part, array instanceof type && (length === undefined || array.length === length), name);
  const isFloat = array instanceof Float64Array || array instanceof Float32Array;
  if (below !== undefined) check(part, allBelow(array, below), name);
  else if (isFloat && allow !== "nan") {
    // These searches are native, so they are quick before the engine has optimised anything.
    check(part, !(allow ? [NaN] : [NaN, Infinity, -Infinity]).some((value) => array.includes(value)), name);
  }
  return array as T;
}

/** A loop that met every type of array would be several times as slow, so the indices pass through one type. */
function allBelow(indices: NumericArray, limit: number): boolean {
  if (indices instanceof Uint8Array && limit > 255) return true;
  const some = new Uint32Array(Math.min(indices.length, 4096));
  for (let start = 0; start < indices.length; start += some.length) {
    some.set(indices.subarray(start, start + some.length));
    for (let i = 0; i < some.length; i++) if (some[i] >= limit) return false;
  }
  return true;
}

export function numberOf(part: Part, name: string): number {
  const value = part.params[name];
  check(part, typeof value === "number" && Number.isFinite(value), name);
  return value;
}

export function choiceOf<const T>(part: Part, name: string, choices: readonly T[]): T {
  const value = part.params[name] as T;
  check(part, choices.includes(value), name);
  return value;
}

export function onlyChild(part: Part): Part {
  check(part, part.children.length === 1, "children");
  return part.children[0];
}
