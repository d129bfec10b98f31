import { dataFile } from "./data/data-file.ts";
import type { Shape } from "./data/data-sets.ts";
import { flag, markdownTable, megabytes, short, times } from "./markdown.ts";
import { measurePeerFit, type Peer, type Plan } from "./peers.ts";
import { type Figures, medianOf, runScript } from "./processes.ts";
import { type CutOff, isCutOff, scoresOf, secondsOf, speedOf } from "./time-limit.ts";
import type { Workload } from "./workloads.ts";

const ALLOWED_LOSS = 0.005;
const ALLOWED_MEGABYTES = 100;

export type FitFigure = "fit" | "predict" | "seconds" | "score";

export interface Comparison {
  readonly workload: Workload<string>;
  readonly shape: Shape;
  readonly peer: Peer;
  readonly ours: Figures<FitFigure>;
  readonly theirs: Figures<FitFigure> | CutOff;
}

export function nameOf({ learner, options = {}, data }: Omit<Workload<string>, "target">): string {
  const settings = Object.entries(options).map(([name, value]) => `${name}=${JSON.stringify(value)}`);
  return [learner, ...settings, data].join(" ");
}

const competes = (peer: Peer, learner: string) =>
  (peer !== "lightgbm" && peer !== "xgboost") || learner.startsWith("gradientBoosting");

export function compare(workload: Workload, shape: Shape, peers: readonly Peer[], plan: Plan): Comparison[] {
  const { learner, options = {}, data, other } = workload;
  const file = shape === "other" && other ? dataFile(other, "full") : dataFile(data, shape);
  const input = { file, learner, options };
  const others = peers
    .filter((peer) => competes(peer, learner))
    .map((peer) => ({ peer, theirs: measurePeerFit<FitFigure>(peer, "fit", input, plan) }));
  const ours = medianOf(plan.repeats, () => runScript<FitFigure>("fit", input));
  return others.map((other) => ({ workload, shape, ours, ...other }));
}

const ratioOf = ({ ours, theirs }: Comparison) => theirs.seconds / ours.seconds;

const fitAndPredict = ({ fit, predict }: Figures<FitFigure>) => `${short(fit)} + ${short(predict)}`;

function rowOf(comparison: Comparison): string[] {
  const { workload, shape, peer, ours, theirs } = comparison;
  const target = peer === "scikit-learn" && shape === "full" ? workload.target : 1;
  const isCut = isCutOff(theirs);
  return [
    nameOf(workload),
    fitAndPredict(ours),
    isCut ? secondsOf(theirs) : fitAndPredict(theirs),
    flag(speedOf(ours, theirs), ratioOf(comparison) >= target),
    `${target}×`,
    flag(scoresOf(ours, theirs), isCut || ours.score >= theirs.score - ALLOWED_LOSS),
    flag(
      `${megabytes(ours)} / ${isCut ? "none" : megabytes(theirs)}`,
      isCut || ours.megabytes <= theirs.megabytes + ALLOWED_MEGABYTES,
    ),
  ];
}

/** A table for comparisons that share their peer and shape. */
export function comparisonTable(comparisons: readonly Comparison[], data: string): string {
  const [{ peer }] = comparisons;
  const header = ["Workload", "Lernwerk fit + predict, s", `${peer}, s`, "Speed", "Target", "Scores", "Peak memory"];
  const logSum = comparisons.reduce((sum, comparison) => sum + Math.log(ratioOf(comparison)), 0);
  const mean = times(Math.exp(logSum / comparisons.length));
  const cut = comparisons.filter(({ theirs }) => isCutOff(theirs)).length;
  const bounded = `over ${mean} (a lower bound: ${peer} was stopped on ${cut} of ${comparisons.length} rows)`;
  return [
    `### Against ${peer}, ${data}`,
    markdownTable(header, comparisons.map(rowOf)),
    `Geometric mean: ${cut > 0 ? bounded : mean}`,
  ].join("\n\n");
}
