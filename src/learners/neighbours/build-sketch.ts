import type { Arena } from "../../compute/kernels/arena.ts";
import type { Matrix } from "../../core/matrix.ts";
import type { Features } from "../../prepare/features.ts";
import { axesSampleRows, chooseAxes } from "./axes.ts";
import { boxRadius, codesLength, RADIUS, type Recipe, sketchKernels, sketchWriter, writerBytes } from "./sketch.ts";
import type { BlockReader } from "./store-points.ts";
import { readSample, type Survey, surveyKernels } from "./survey.ts";

/** The share of rows that sets the scale. The others may be pulled in, so that an outlier costs the rest no digits. */
const ORDINARY = 0.99;
const HEADROOM = 1.25;
const FEWEST_COLUMNS_TO_PICK = 64;
const GREATEST_PICKED_SHARE = 0.75;

/** `entries` is how many values a point's exact distance takes. It overwrites the survey's sample. */
export function planSketch(
  features: Features,
  survey: Survey,
  squared: boolean,
  entries: number,
  arena: Arena,
): Recipe {
  const { measureExtents, countDirections } = surveyKernels(arena);
  const picked = squared ? varyingColumns(features, arena) : undefined;
  const narrow = (all: Matrix): Matrix => {
    if (!picked) return all;
    const { data, rows, cols } = all;
    const { byteOffset, length } = picked;
    sketchKernels(arena.memory).pickColumns(data.byteOffset, data.byteOffset, rows, cols, byteOffset, length);
    return { data: data.subarray(0, rows * length), rows, cols: length };
  };
  const { data, rows, cols } = narrow(survey.sample);
  const center = narrow({ data: survey.center, rows: 1, cols: features.cols }).data;
  const extents = arena.array(Float64Array, rows);
  measureExtents(extents.byteOffset, data.byteOffset, rows, cols, center.byteOffset, +squared);
  const scale = (squared ? RADIUS : boxRadius(cols)) / (HEADROOM * extents.sort()[Math.floor(ORDINARY * (rows - 1))]);
  const recipe = { center, scale: scale > 0 && scale < Infinity ? scale : 1, axes: new Float32Array(0) };
  const directions = (): number => countDirections(data.byteOffset, rows, cols, center.byteOffset);
  const sampled = squared ? axesSampleRows(features.rows, cols, directions) : 0;
  const size = { rows: features.rows, entries };
  const axes =
    sampled > 0 ? chooseAxes(narrow(readSample(features, sampled, arena)), recipe, size, arena) : recipe.axes;
  return { picked: picked?.slice(), center: center.slice(), scale: recipe.scale, axes };
}

/** Where many columns hardly vary, as at the edge of images, the others. Standardised ones all vary alike. */
function varyingColumns({ cols, verbatim, sourceStats }: Features, arena: Arena): Int32Array | undefined {
  if (!verbatim || !sourceStats || cols < FEWEST_COLUMNS_TO_PICK) return undefined;
  const [deviations, sorted] = [arena.copy(sourceStats.sd), arena.copy(sourceStats.sd.slice().sort())];
  const listed = arena.array(Int32Array, cols);
  const count = surveyKernels(arena).listVarying(listed.byteOffset, deviations.byteOffset, sorted.byteOffset, cols);
  return count > 0 && count <= GREATEST_PICKED_SHARE * cols ? listed.subarray(0, count) : undefined;
}

/** Sketches blocks of up to `most` rows as they are stored. `rounding` is the sketch's own once all have passed. */
export function sketcher(recipe: Recipe, cols: number, squared: boolean, most: number, arena: Arena) {
  const axes = arena.copy(recipe.axes).byteOffset;
  const bytes = writerBytes(recipe, most);
  const space = arena.array(Uint8Array, bytes, bytes).byteOffset;
  const writer = sketchWriter(recipe, { cols, squared }, most, arena.memory, axes, space);
  let rounding = 0;
  const read: BlockReader = (block, row, height, codes) => {
    // The places that the last group leaves empty are saved too, so they must not hold what the arena held before.
    if (row === 0 && height < most) writer.codes.fill(0);
    rounding = Math.max(rounding, writer.write(block, height));
    codes.set(writer.codes.subarray(0, codesLength(recipe, height)), codesLength(recipe, row));
  };
  return { read, rounding: () => rounding };
}
