// Addresses and rules, which workspace.ts binds by name. Each thread has its own instance.

export declare const rowCount: usize;
export declare const colCount: usize;
/** The bins' codes, column-major, and 256 f64 per feature: see bins-layout.ts. */
export declare const codes: usize;
export declare const edges: usize;
/** u8 per feature. */
export declare const coarse: usize;
export declare const gaps: usize;
export declare const levels: usize;
/** The most rows of a window (window.as.ts), their codes in both orders, and the coarse features' f64, row-major. */
export declare const windowRows: usize;
export declare const windowCodes: usize;
export declare const codesByRow: usize;
export declare const exact: usize;
/** The length of such a row, and u32 per feature: its place there. */
export declare const exactCols: usize;
export declare const exactPlaces: usize;
/** f64 per row. Without weights, that address is 0. */
export declare const targets: usize;
export declare const rowWeights: usize;
/** n · log₂ n for n up to `rowCount`. */
export declare const entropyTerms: usize;

// As in rules.ts.
export declare const classes: usize;
export declare const targetUnit: f64;
export declare const weightUnit: f64;
export declare const entropy: bool;
export declare const randomCuts: bool;
export declare const polish: bool;
export declare const maxFeatures: usize;
export declare const maxDepth: u32;
export declare const maxLeaves: u32;
export declare const minRowsToSplit: u32;
export declare const minLeafRows: u32;
export declare const minLeafShare: f64;
export declare const minGain: f64;
export declare const leafCost: f64;

/** u32 per row of the data: how often the tree drew it. */
export declare const drawCounts: usize;
/** u32 per position: a row of the data, or of the open window. */
export declare const rows: usize;
/** 16 bytes per position: the row's weight and target. */
export declare const pairs: usize;
/** 16 bytes per row of the node: what it adds to a slot of two sums, or in wider ones its weight and its class's offset. */
export declare const terms: usize;
/** u8 per row of the node, twice: the keys in hand, and those of the best cut. */
export declare const someKeys: usize;
export declare const otherKeys: usize;
/** f64 per row of the node: its exact value. */
export declare const rowValues: usize;
/** u32 per row of the node, for lists of some of them. */
export declare const picked: usize;
/** f64 per channel: the node's sums, and room for those left of a cut. */
export declare const totals: usize;
export declare const lefts: usize;
/** u32 per channel: its class; and per class: its channel plus 1, or 0. */
export declare const channelClasses: usize;
export declare const classChannels: usize;
/** The histogram: `width` f64 per slot, u32 rows per slot, u8 marks per slot, and the slots in use. */
export declare const sums: usize;
export declare const counts: usize;
export declare const marks: usize;
export declare const order: usize;
/** f64 for each of 256 cuts or slots, twice. */
export declare const gains: usize;
/** i8 per slot: where the best cut of a category sends it, or −1. */
export declare const sides: usize;
/** Room for the files of these names. */
export declare const sorting: usize;
export declare const shuffled: usize;
export declare const constants: usize;
export declare const shortlist: usize;
export declare const drafts: usize;
export declare const waiting: usize;

/** The tree, as in nodes.ts, and three u32: the lengths of `values`, `sets` and `entryValues`. */
export declare const nodes: usize;
export declare const values: usize;
export declare const weights: usize;
export declare const sets: usize;
export declare const entryOutputs: usize;
export declare const entryValues: usize;
export declare const lengths: usize;
