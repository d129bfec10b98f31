import { allFinite } from "../../compute/kernels/finite.ts";
import { pairMatrix } from "../../compute/linalg/pairs.ts";
import { transposed } from "../../compute/linalg/transpose.ts";
import { LernwerkError } from "../../core/errors.ts";
import { once } from "../../core/lazy.ts";
import { isMatrix, type Matrix } from "../../core/matrix.ts";
import { arrayOf, check, choiceOf, numberOf } from "../../core/part.ts";
import type { ModelKind, Query } from "../../core/predictor.ts";
import { sampledShares } from "../../core/sampled-shares.ts";
import { count } from "../../core/wording.ts";
import { inOriginalUnits } from "../../prepare/original-units.ts";
import { checkData, rowCount } from "../base/data.ts";
import { finiteArrayOf } from "../base/finite-array.ts";
import type { Projection } from "../base/targetless-types.ts";
import { project } from "./project.ts";

type Details = Pick<
  Projection,
  "components" | "explainedVariance" | "explainedVarianceRatio" | "transform" | "inverseTransform"
>;

/** Answers `(row − mean) · component` for each component. Whitened, one without variance answers 0. */
export const componentsKind: ModelKind<Details> = {
  kind: "components",
  open(part, { task, outputs, features, ask }) {
    check(part, task === "projection", "task");
    const cols = features.length;
    const mean = arrayOf(part, "mean", Float64Array, { length: cols });
    const variances = arrayOf(part, "variances", Float64Array, { length: outputs });
    const components = finiteArrayOf(part, "components", outputs * cols);
    const total = numberOf(part, "totalVariance");
    const whiten = choiceOf(part, "whiten", [true, false]);
    const precision = choiceOf(part, "float32", [true, undefined]) ? 4 : 8;
    const scaledBy = (scale: (sd: number) => number): Matrix => {
      const factors = variances.map((variance) => (variance > 0 ? scale(Math.sqrt(variance)) : 0));
      const data = whiten ? components.map((value, at) => value * factors[Math.floor(at / cols)]) : components;
      return { data, rows: outputs, cols };
    };
    const points = scaledBy((sd) => 1 / sd);
    const query: Query = {
      outputs,
      predict: (x, out, threads) => project({ measure: "dot", x, center: mean, points, precision }, out, threads),
    };
    const copy = once(() => ({ data: components.slice(), rows: outputs, cols }));
    return {
      predict: query.predict,
      checksRows: true,
      explain: sampledShares,
      details: {
        get components() {
          return copy();
        },
        explainedVariance: variances.slice(),
        explainedVarianceRatio: variances.map((variance) => (total > 0 ? variance / total : 0)),
        transform: (rows, options) => ask(rows, query, options),
        inverseTransform(coordinates) {
          const x = readCoordinates(coordinates, outputs);
          if (x.rows === 0) return { ...x, cols };
          const back = pairMatrix({ measure: "dot", x, points: transposed(scaledBy((sd) => sd)) }, 1);
          for (let at = 0; at < back.data.length; at++) back.data[at] += mean[at % cols];
          return inOriginalUnits(back, features.all());
        },
      },
    };
  },
};

function readCoordinates(given: unknown, cols: number): Matrix {
  const data = checkData(given);
  if (rowCount(data) === 0) return { data: new Float64Array(0), rows: 0, cols };
  if (!isMatrix(data) || data.cols !== cols) {
    const message = `inverseTransform takes a matrix or number arrays with ${count(cols, "column")}, one per component.`;
    throw new LernwerkError("BAD_DATA", message);
  }
  if (allFinite(data.data)) return data;
  const at = data.data.findIndex((value) => !Number.isFinite(value));
  const [row, value] = [Math.floor(at / cols) + 1, data.data[at]];
  const message = `Row ${row}, coordinate ${(at % cols) + 1}: ${value} is not a finite number.`;
  throw new LernwerkError("BAD_VALUE", message, { row, value });
}
