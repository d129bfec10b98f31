import type { DataName } from "./data/data-sets.ts";

export interface Workload<Data = DataName> {
  /** The factory's name. peer.py finds the peers' estimators from it. */
  readonly learner: string;
  /** Both sides get these. Lernwerk also gets `standardize: false` where it has that option. */
  readonly options?: Readonly<Record<string, unknown>>;
  readonly data: Data;
  /** Stands in for the other shape of `data`, where the learner cannot take that. */
  readonly other?: DataName;
  /** How many times as fast as scikit-learn it should be, at full size. */
  readonly target: number;
}

export const WORKLOADS: readonly Workload[] = [
  { learner: "randomForestClassifier", data: "classes100k", target: 10 },
  { learner: "randomForestRegressor", data: "california", target: 5 },
  { learner: "randomForestClassifier", data: "mnist", target: 4 },
  { learner: "extraTreesClassifier", data: "classes100k", target: 3 },
  { learner: "extraTreesRegressor", data: "california", target: 3 },
  { learner: "decisionTreeClassifier", data: "classes100k", target: 8 },
  { learner: "decisionTreeRegressor", data: "california", target: 3 },
  { learner: "gradientBoostingClassifier", options: { earlyStopping: false }, data: "classes500k", target: 1.3 },
  {
    learner: "gradientBoostingRegressor",
    options: { maxIter: 500, earlyStopping: false },
    data: "california",
    target: 2,
  },
  { learner: "linearRegression", data: "linear1m", target: 6 },
  { learner: "polynomialRegression", options: { degree: 3 }, data: "california", other: "coarse", target: 4 },
  { learner: "ridge", data: "linear1m", target: 4 },
  { learner: "ridge", data: "linearWide", target: 4 },
  { learner: "ridge", options: { alpha: 1 }, data: "linearWide", target: 1 },
  { learner: "lasso", data: "linear1m", target: 4 },
  { learner: "lasso", data: "linearWide", target: 4 },
  { learner: "elasticNet", data: "linear1m", target: 4 },
  { learner: "elasticNet", data: "linearWide", target: 4 },
  { learner: "huberRegressor", data: "linear1m", target: 4 },
  { learner: "logisticRegression", data: "classes500k", target: 3 },
  { learner: "logisticRegression", options: { maxIter: 100 }, data: "mnist", target: 3 },
  { learner: "kNeighborsClassifier", options: { nNeighbors: 3 }, data: "mnist", target: 2 },
  { learner: "kNeighborsRegressor", data: "california", target: 2 },
  { learner: "mlpClassifier", options: { hiddenLayerSizes: [128], maxIter: 10 }, data: "mnist", target: 2 },
  { learner: "mlpRegressor", options: { hiddenLayerSizes: [64, 64], maxIter: 50 }, data: "california", target: 2 },
  { learner: "svc", options: { C: 10, probability: false }, data: "mnist10k", target: 5 },
  { learner: "svc", options: { C: 10, probability: false }, data: "letter", target: 5 },
  { learner: "svc", options: { C: 10, probability: true }, data: "letter", target: 5 },
  { learner: "svr", data: "california", target: 6 },
  { learner: "kMeans", options: { nClusters: 16, nInit: 1 }, data: "classes500k", target: 2 },
  { learner: "pca", options: { nComponents: 10 }, data: "linear1m", target: 1 },
  { learner: "pca", options: { nComponents: 50 }, data: "mnist", target: 1 },
  { learner: "pca", options: { nComponents: 0.9 }, data: "linearWide", target: 2 },
  { learner: "isolationForest", data: "classes500k", target: 4 },
  { learner: "linearSvc", data: "classes500k", target: 2 },
  { learner: "gaussianNb", data: "classes500k", target: 3 },
  { learner: "multinomialNb", data: "mnist", other: "counts", target: 1 },
  { learner: "bernoulliNb", data: "mnist", target: 2 },
];
