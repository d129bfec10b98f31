import { type Features, readBlock } from "./features.ts";

/** For the few single values that a trainer needs beyond its own copy. */
export function valueReader(features: Features): (row: number, feature: number) => number {
  const { data, cols } = features.source;
  if (features.verbatim) return (row, feature) => data[row * cols + feature];
  const value = new Float64Array(1);
  return (rowStart, colStart) => {
    readBlock(
      features,
      { rowStart, rowEnd: rowStart + 1, colStart, colEnd: colStart + 1, offset: 0, rowStride: 1, colStride: 0 },
      value,
    );
    return value[0];
  };
}
