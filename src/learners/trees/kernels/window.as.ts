// A window is a subtree's rows, copied side by side with their exact values. Small data is one window, open for good.
// Of large data, only one window is in memory at a time, and the few values that nodes above it need come one by one.
import { codes, codesByRow, colCount, rowCount, rows, windowCodes, windowRows } from "./settings.as";
import { transposeCodes } from "./transpose.as";

/** Fills `exact` with the rows of the data that the positions from `start` on name. */
declare function readWindow(start: usize, count: usize): void;
export declare function readValue(row: usize, feature: usize): f64;

export let inWindow = false;
/** The column-major codes that `rows` points into, and a column's length. */
export let columns: usize = 0;
export let columnLength: usize = 0;

export function leaveWindow(): void {
  inWindow = windowRows === rowCount;
  columns = codes;
  columnLength = rowCount;
}

/** Renumbers the rows of a node, which no node outside it needs again. */
export function enterWindow(start: usize, count: usize): void {
  readWindow(start, count);
  const list = rows + (start << 2);
  for (let feature: usize = 0; feature < colCount; feature++) {
    const from = codes + feature * rowCount;
    const to = windowCodes + feature * count;
    for (let i: usize = 0; i < count; i++) store<u8>(to + i, load<u8>(from + load<usize>(list + (i << 2))));
  }
  transposeCodes(windowCodes, codesByRow, count, colCount);
  for (let i: usize = 0; i < count; i++) store<usize>(list + (i << 2), i);
  inWindow = true;
  columns = windowCodes;
  columnLength = count;
}
