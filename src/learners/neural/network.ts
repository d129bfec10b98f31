import type { Arena } from "../../compute/kernels/arena.ts";
import { roundUp } from "../../compute/kernels/load.ts";
import type { Random } from "../../core/random.ts";
import { ENTRY_BYTES, netKernels, SPAN_BYTES } from "./kernels.ts";

/** Some units of a layer, with their biases and weights in one piece. */
export interface Panel {
  readonly layer: number;
  readonly firstUnit: number;
  readonly width: number;
  /** Where it begins among the net's parameters. */
  readonly offset: number;
}

/** A layer and the addresses of its values for one batch. */
export interface Layer {
  readonly inputs: number;
  readonly units: number;
  readonly panels: readonly Panel[];
  /** The bytes from one row of `values` or `deltas` to the next. Padding units have no weights, and keep none. */
  readonly rowBytes: number;
  readonly values: number;
  readonly deltas: number;
  /** Its inputs, as a span per row. Those of the first layer point into the data, and the others into `entries`. */
  readonly spans: number;
  readonly entries: number;
}

/** A net in training. It is plain data, and may go to a team. */
export interface Network {
  readonly layers: readonly Layer[];
  /** Where the batch's rows are gathered, if the data is kept dense. */
  readonly dense: { readonly address: number; readonly rowBytes: number } | undefined;
  readonly parameters: Float32Array;
  /** The bytes from a parameter to its gradient, and on to each of its two moments. */
  readonly apart: number;
}

const WIDEST_PANEL = 32;
const panelWidth = (units: number): number => (units > 16 ? WIDEST_PANEL : units > 4 ? 16 : 4);

/** Room for a row's entries, and for the one that a kernel may write beyond them. */
export const listBytes = (inputs: number): number => (inputs + 1) * ENTRY_BYTES;

/** Rows that are an even number of cache lines apart would compete for half the cache's places, or fewer. */
const staggered = (bytes: number): number => (bytes < 256 ? bytes : roundUp(bytes, 64) | 64);

/** `sizes` counts the inputs, then the units of each layer. */
export const countWeights = (sizes: readonly number[]): number =>
  sizes.slice(1).reduce((sum, units, layer) => sum + (sizes[layer] + 1) * units, 0);

/** At most what `allocateNetwork` takes. */
export function networkBytes([inputs, ...units]: readonly number[], batchSize: number): number {
  const padded = units.map((count) => roundUp(count, panelWidth(count)));
  const perRow = 4 * inputs + 16 * padded.reduce((sum, count) => sum + count + 16, 0);
  return 16 * countWeights([inputs, ...padded]) + batchSize * perRow;
}

export function allocateNetwork(arena: Arena, sizes: readonly number[], batchSize: number, isDense: boolean): Network {
  const perRow = (bytes: number): number => arena.array(Uint8Array, batchSize * bytes).byteOffset;
  let offset = 0;
  const layers = sizes.slice(1).map((units, layer): Layer => {
    const inputs = sizes[layer];
    const panels: Panel[] = [];
    let firstUnit = 0;
    while (firstUnit < units) {
      const width = panelWidth(units - firstUnit);
      panels.push({ layer, firstUnit, width, offset });
      firstUnit += width;
      offset += roundUp((inputs + 1) * width, 16);
    }
    const rowBytes = layer === 0 && isDense ? staggered(4 * firstUnit) : 4 * firstUnit;
    const entries = perRow(layer === 0 ? 0 : listBytes(inputs));
    const [values, deltas, spans] = [rowBytes, rowBytes, SPAN_BYTES].map(perRow);
    return { inputs, units, panels, rowBytes, values, deltas, spans, entries };
  });
  const rowBytes = staggered(roundUp(4 * (sizes[0] + 1), 16));
  const dense = isDense ? { address: perRow(rowBytes), rowBytes } : undefined;
  return { layers, dense, parameters: arena.array(Float32Array, 4 * offset).subarray(0, offset), apart: 4 * offset };
}

/** The model has the parameters layer by layer: the biases, and then a row per input. */
function exchange({ layers, parameters }: Network, arena: Arena, weights: Float32Array, toModel: boolean): void {
  const { copyRows } = netKernels(arena.memory);
  let start = weights.byteOffset;
  for (const { inputs, units, panels } of layers) {
    for (const { firstUnit, width, offset } of panels) {
      const model = [start + 4 * firstUnit, units] as const;
      const panel = [parameters.byteOffset + 4 * offset, width] as const;
      const [to, from] = toModel ? [model, panel] : [panel, model];
      copyRows(...to, ...from, inputs + 1, Math.min(width, units - firstUnit));
    }
    start += 4 * (inputs + 1) * units;
  }
}

/** The gradient's place is free before and after training. */
const spareWeights = ({ parameters, apart }: Network, sizes: readonly number[]): Float32Array =>
  new Float32Array(parameters.buffer as ArrayBuffer, parameters.byteOffset + apart, countWeights(sizes));

/** Uniform, as in Glorot and Bengio (2010), with scikit-learn's narrower range for the logistic function. */
export function initialise(
  arena: Arena,
  network: Network,
  sizes: readonly number[],
  activation: string,
  random: Random,
): void {
  const { drawUniform, clear } = netKernels(arena.memory);
  const spread = activation === "logistic" ? 2 : 6;
  const weights = spareWeights(network, sizes);
  const state = arena.copy(random.state);
  let start = weights.byteOffset;
  for (const { inputs, units } of network.layers) {
    drawUniform(start, (inputs + 1) * units, Math.sqrt(spread / (inputs + units)), state.byteOffset);
    start += 4 * (inputs + 1) * units;
  }
  random.state.set(state);
  exchange(network, arena, weights, false);
  clear(weights.byteOffset, weights.byteLength);
}

export function modelWeights(arena: Arena, network: Network, sizes: readonly number[]): Float32Array {
  const weights = spareWeights(network, sizes);
  exchange(network, arena, weights, true);
  return weights.slice();
}
