export { copyRows } from "../../compute/kernels/arrays.as";
export { addDenseGradient, denseForward, gatherDense, writeDense } from "./dense.as";
export { writeLosses } from "./losses.as";
export { addGradient, backward, forward } from "./panels.as";
export { adam, sgd } from "./solvers.as";
export { activate, applySlopes, clear, listNonZeros } from "./units.as";
export { drawUniform } from "./weights.as";
