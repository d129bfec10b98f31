import { readFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { type OutputChunk, type Plugin, rolldown } from "rolldown";

const ENTRY = "\0entry:";
const EMPTY = "\0empty";
const RUNTIME = "src/export/js/runtime";
const STAND_INS = "src/export/js/stand-ins";
/** What an exported model has in place of the library's threads, and of kernels that only save time. */
const REPLACED = new Map([
  [resolve("src/compute/team.ts"), resolve(STAND_INS, "team.ts")],
  [resolve("src/compute/platform.ts"), resolve(STAND_INS, "platform.ts")],
  [resolve("src/compute/kernels/finite.ts"), resolve(STAND_INS, "finite.ts")],
  [resolve("src/learners/base/greatest.ts"), resolve(STAND_INS, "greatest.ts")],
  [resolve("src/learners/bayes/scores.ts"), resolve(STAND_INS, "bayes-scores.ts")],
  [resolve("src/learners/linear/scores.ts"), resolve(STAND_INS, "scores.ts")],
  [resolve("src/learners/trees/batch.ts"), resolve(STAND_INS, "batch.ts")],
  [resolve("src/learners/trees/sound.ts"), resolve(STAND_INS, "sound.ts")],
]);

/**
 * The module behind `catalog/kinds.ts?linked`. It holds the prediction code as chunks of text that share what they have
 * in common, with an entry for each kind that the catalog imports, so that an export picks chunks and needs no bundler.
 */
export async function linkPredictors(catalog: string, kernels: Plugin): Promise<string> {
  const kinds = [...(await readFile(catalog, "utf8")).matchAll(/^import \{([^}]+)\} from "(.+)"/gm)].flatMap(
    ([, names, path]) =>
      (names.match(/\w+/g) ?? []).map((name) => ({ name, from: JSON.stringify(resolve(dirname(catalog), path)) })),
  );
  const entries = new Map(kinds.map(({ name, from }) => [ENTRY + name, `export { ${name} as kind } from ${from};`]));
  const standIns: Plugin = {
    name: "stand-ins",
    resolveId(id, importer) {
      if (entries.has(id)) return id;
      // Only helper threads run these scripts.
      if (id.endsWith("?source")) return EMPTY;
      const standIn = importer && REPLACED.get(resolve(dirname(importer), id));
      return standIn && standIn !== importer ? standIn : null;
    },
    load: (id) => (id === EMPTY ? 'export default "";' : entries.get(id)),
  };
  const bundle = await rolldown({
    input: {
      open: resolve(RUNTIME, "open.ts"),
      images: resolve(RUNTIME, "images.ts"),
      ...Object.fromEntries(kinds.map(({ name }) => [name, ENTRY + name])),
    },
    platform: "browser",
    plugins: [standIns, kernels],
    checks: { bundlerTimings: false },
    treeshake: { moduleSideEffects: false },
  });
  const { output } = await bundle.generate({
    format: "cjs",
    entryFileNames: "[name]",
    chunkFileNames: "[name]-[hash]",
    minify: true,
    comments: false,
    generatedCode: { symbols: false },
  });
  await bundle.close();
  const chunks = (output as OutputChunk[]).map(({ fileName, code, imports }) => [fileName, { code, imports }]);
  return [
    ...kinds.map(({ name, from }) => `import { ${name} } from ${from};`),
    `export const chunks = ${JSON.stringify(Object.fromEntries(chunks))};`,
    `export const entries = () => new Map([${kinds.map(({ name }) => `[${name}.kind, "${name}"]`)}]);`,
  ].join("\n");
}
