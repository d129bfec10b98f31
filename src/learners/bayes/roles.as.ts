// Shared by columns.ts and its kernel.

// What a column holds.
export const NUMBER = 0;
/** A number that must not be cut at 0. */
export const MEASUREMENT = 1;
export const DATE = 2;
/** A date's place in a cycle. The date itself counts the gaps. */
export const CYCLE = 3;
export const CATEGORY = 4;

// How many values it has. The kernel asks only where that matters.
export const UNASKED = 0;
export const ASKED = 1;
export const TWO = 2;
export const MORE = 3;
