import { logLossKernels } from "../../compute/kernels/log-loss.ts";
import { boostingKernels } from "./kernels.ts";
import { BLOCK, type Common, PARTS } from "./workspace.ts";

/** A part computes the gradients of its share of the blocks, with their measures, and the loss of watched ones. */
export function deriver(space: Common): (part: number) => void {
  const { memory, rules, stride, firstWatched, losses, lossSums, stage } = space;
  const { outputs, quantile } = rules;
  const kernels = boostingKernels(memory);
  const logLoss = rules.logLoss ? logLossKernels(memory) : undefined;
  const [gradients, weights, scores, targets, measures] = [
    space.gradients,
    space.weights,
    space.scores,
    space.targets,
    space.measures,
  ].map((array) => array.byteOffset);
  return (part) => {
    const sums = lossSums[part];
    const end = Math.floor((losses.length * (part + 1)) / stage[PARTS]);
    for (let block = Math.floor((losses.length * part) / stage[PARTS]); block < end; block++) {
      const row = block * BLOCK;
      const isWatched = row >= firstWatched;
      const to = gradients + 4 * row * outputs;
      const weight = weights + 4 * row;
      if (logLoss) {
        for (let k = 0; k < outputs; k++) kernels.narrowScores(to + 4 * k * BLOCK, scores + 8 * (k * stride + row));
        // Its steps are bounded, so the log loss cannot diverge.
        sums[outputs] = 0;
        logLoss.addLoss(4, isWatched ? sums.byteOffset : 0, to, targets + 4 * row, weight, BLOCK, outputs);
        losses[block] = sums[outputs];
      } else losses[block] = kernels.regressionGradients(to, scores + 8 * row, targets + 8 * row, weight, quantile);
      for (let k = 0; k < outputs && !isWatched; k++)
        kernels.measure(measures + 16 * (block * outputs + k), to + 4 * k * BLOCK, weight, logLoss ? 1 : 0);
    }
  };
}
