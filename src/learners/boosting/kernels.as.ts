export { transposeCodes } from "../trees/kernels/transpose.as";
export { measure, narrowScores, regressionGradients } from "./gradients.as";
