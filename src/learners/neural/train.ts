import { type Arena, LARGEST_ARENA, withArena } from "../../compute/kernels/arena.ts";
import { withTeam } from "../../compute/team.ts";
import { threadsFor } from "../../compute/threads.ts";
import { range } from "../../core/arrays.ts";
import { type Part, part } from "../../core/part.ts";
import { Random } from "../../core/random.ts";
import { holdOut } from "../../core/splits.ts";
import { count } from "../../core/wording.ts";
import type { TrainingData, TrainingRun } from "../base/definition.ts";
import { requireMemory } from "../base/memory.ts";
import { start } from "./batch.task.ts";
import source from "./batch.task.ts?source";
import { type Batch, ORDERS } from "./batch.ts";
import { type Descent, descend } from "./descend.ts";
import { Epochs } from "./epochs.ts";
import { densityOf, examplesBytes, keepsDense, listExamples } from "./examples.ts";
import { allocateNetwork, countWeights, initialise, modelWeights, networkBytes } from "./network.ts";
import { batchSizeOf, type MlpOptions } from "./options.ts";
import { pacedRound } from "./pace.ts";

/** A thread's share of a batch must repay two meetings and the weights' trip between caches. */
const PRODUCTS_PER_THREAD = 400_000;
/** A batch with more such shares gains from threads wherever they run. */
const MOST_PACED_SHARES = 16;
/** A fit with less than about 50 ms of products is over before a new helper is of use. */
const PRODUCTS_PER_STEP = 150;
/** Fewer held-out rows stop a net by chance, so it trains on all rows and watches their loss. */
const FEWEST_VALIDATION_ROWS = 10;

export function train(data: TrainingData, options: MlpOptions, run: TrainingRun): Part {
  const { task, features, outputs } = data;
  const sizes = [features.cols, ...options.hiddenLayerSizes, task === "classification" && outputs === 2 ? 1 : outputs];
  const batchSize = batchSizeOf(options, features.rows);
  const density = densityOf(features);
  const isDense = keepsDense(density);
  const watched = options.earlyStopping && data.validation ? examplesBytes(data.validation.features, density) : 0;
  const bytes = networkBytes(sizes, batchSize) + examplesBytes(features, density) + watched;
  const job = `A neural net of ${count(countWeights(sizes), "weight")} on ${count(features.rows, "row")}`;
  const linear = task === "regression" ? "ridge" : "logisticRegression";
  requireMemory(bytes, job, `smaller hiddenLayerSizes, fewer rows, or ${linear}`, LARGEST_ARENA);
  const shares = Math.ceil((batchSize * countWeights(sizes)) / PRODUCTS_PER_THREAD);
  const work = (options.maxIter * features.rows * countWeights(sizes)) / PRODUCTS_PER_STEP;
  const threads = Math.min(shares, threadsFor(work, run.threads));

  return withArena(bytes, (arena) => {
    const selections = select(arena, data, options, isDense);
    const network = allocateNetwork(arena, sizes, batchSize, isDense);
    const random = new Random(options.seed, 1);
    initialise(arena, network, sizes, options.activation, random);
    const numbers = (length: number): Float64Array => arena.array(Float64Array, length);
    const batch: Batch = {
      memory: arena.memory,
      network,
      task,
      options,
      orders: numbers(ORDERS),
      targets: numbers(batchSize * (task === "regression" ? outputs : 1)),
      shares: numbers(batchSize),
      losses: numbers(batchSize),
      squares: numbers(network.layers.flatMap((layer) => layer.panels).length),
    };
    const { lossCurve, validationCurve, ...outcome } = withTeam({ start, source }, batch, threads, (round) => {
      const paced = threads > 1 && shares <= MOST_PACED_SHARES ? pacedRound(round, start(batch)) : round;
      return descend(batch, new Epochs(batch, paced, threads), { ...selections, random, progress: run.progress });
    });
    return part("mlp", {
      params: { activation: options.activation, ...outcome },
      arrays: {
        sizes: Int32Array.from(sizes),
        weights: modelWeights(arena, network, sizes),
        lossCurve: Float64Array.from(lossCurve),
        validationCurve: Float64Array.from(validationCurve),
      },
    });
  });
}

function select(
  arena: Arena,
  data: TrainingData,
  options: MlpOptions,
  isDense: boolean,
): Pick<Descent, "training" | "validation"> {
  const { rows } = data.features;
  const examples = listExamples(arena, data, isDense);
  const training = { examples, rows: range(rows) };
  if (options.earlyStopping && data.validation) {
    const held = data.validation;
    return { training, validation: { examples: listExamples(arena, held, isDense), rows: range(held.features.rows) } };
  }
  const heldRows = Math.ceil(rows * options.validationFraction);
  if (!options.earlyStopping || heldRows < FEWEST_VALIDATION_ROWS) return { training, validation: undefined };
  const strata = data.task === "classification" ? data.y : undefined;
  const { train, test } = holdOut(rows, heldRows, { seed: options.seed, strata });
  return { training: { examples, rows: train }, validation: { examples, rows: test } };
}
