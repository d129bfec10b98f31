import { expect, test } from "vitest";
import { catalog } from "../catalog/auto.job.ts";
import { Random } from "../core/random.ts";
import { definitionOf, fitRecipe } from "./fit-recipe.ts";
import { inputsOf, prepare } from "./folds.ts";
import { runJob } from "./jobs.ts";
import { setUpProblem } from "./protocol/problem.ts";
import { fitSteps } from "./steps/steps.ts";

const random = new Random(5);
const someDay = () => new Date(random.below(900) * 86_400_000);
const rows = Array.from({ length: 9000 }, (_, i) => {
  const [a, shop] = [random.normal(), random.below(40)];
  const note = `parcel ${random.below(3000)} was ${a > 0 ? "late" : "early"} and the customer called about it`;
  const rest = { b: i % 9 ? random.normal() : null, c: random.normal(), day: someDay(), note };
  return { a, shop: `shop ${shop}`, ...rest, y: a + (shop % 3) + random.normal() };
});
const datasetOf = (data) => setUpProblem(data, "y", {}).train;
const plain = datasetOf(rows);
const manyDates = datasetOf(rows.map(({ a, day, y }) => ({ a, day, sent: someDay(), y })));

test.each([
  ["keep the width", { encodeTarget: true }, plain, true],
  ["drop columns", { omit: ["a", "c"] }, plain, true],
  ["add columns", { dateParts: true, encodeTarget: true }, plain, true],
  ["outgrow the room", { dateParts: true }, manyDates, false],
])("a final fit whose steps %s is the same as one on a copy of the inputs", (_, steps, dataset, inPlace) => {
  const inputs = inputsOf(dataset);
  const [apart, once] = [prepare(dataset), prepare(dataset, inputs, steps)];
  const { values } = fitSteps(steps, once.values, inputs, dataset, once.room);
  expect(values.data.buffer === once.values.data.buffer).toBe(inPlace);
  expect(values).toEqual(fitSteps(steps, apart.values, inputs, dataset).values);

  const learner = catalog().learners.find(({ name }) => name === "decisionTreeRegressor");
  const recipe = { learner: learner.name, options: learner.options, steps };
  const fitted = runJob(catalog(), { name: "fit", recipe, dataset, inputs, threads: 1 });
  expect(fitted.part).toEqual(fitRecipe(definitionOf(catalog(), recipe), recipe, apart, 1).part);
  const a = dataset.source.columns[0].values;
  expect(fitted.inputs[0].range).toEqual([Math.min(...a), Math.max(...a)]);
});
