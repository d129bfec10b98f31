export { transposeCodes } from "../trees/kernels/transpose.as";
export { measure, narrowScores, regressionGradients, writeTerms } from "./gradients.as";
export { addBins, addRows, clear, sumBins } from "./histogram.as";
export { addToScores, drawRows, listRange, partition } from "./lists.as";
export { describe, setLimits } from "./scan.as";
export { bestFeature, markFeatures, rateFeatures } from "./search.as";
