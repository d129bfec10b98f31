// What grower.ts binds by name: the arrays of workspace.ts, as addresses, and the rules of rules.ts.

export declare const rows: usize;
export declare const cols: usize;
export declare const stride: usize;
/** The room for one tree in each array of `grown`. */
export declare const nodes: usize;
export declare const packs: usize;
export declare const sizes: usize;
export declare const isCategory: usize;
export declare const codes: usize;
export declare const codesByRow: usize;
export declare const weights: usize;
export declare const scores: usize;
export declare const gradients: usize;
export declare const stage: usize;

export declare const sums: usize;
export declare const features: usize;
export declare const cuts: usize;
export declare const sets: usize;
export declare const lefts: usize;
export declare const values: usize;

export declare const shardCount: usize;
export declare const shardTable: usize;
export declare const slots: i32;
export declare const histograms: usize;
export declare const terms: usize;
export declare const scales: usize;
export declare const gains: usize;
export declare const order: usize;
export declare const candidates: usize;
export declare const freeSlots: usize;
export declare const shuffled: usize;

export declare const outputs: usize;
export declare const logLoss: bool;
export declare const subsample: f64;
export declare const maxFeatures: usize;
export declare const maxDepth: f64;
export declare const minLeafRows: i32;
export declare const minLevelRows: i32;
export declare const minHessian: f64;
export declare const l2: f64;
export declare const smoothing: f64;

/** Has the team run the steps of the order. */
export declare function share(parts: usize): void;
