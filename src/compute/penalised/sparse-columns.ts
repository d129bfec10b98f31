import { addRow, type SparseRows, transpose } from "../../core/sparse.ts";
import type { Arena } from "../kernels/arena.ts";
import type { Columns } from "./columns.ts";
import { penalisedKernels } from "./kernels.ts";

export function sparseColumns(x: SparseRows, arena: Arena): Columns {
  const { rows, cols } = x;
  const byColumn = transpose(x);
  const { starts, columns: rowAt, values } = byColumn;
  const layout = {
    values: arena.copy(values).byteOffset,
    starts: arena.copy(starts).byteOffset,
    rows: arena.copy(rowAt).byteOffset,
  };
  const { sparseDots } = penalisedKernels(arena.memory);
  return {
    rows,
    cols,
    sparse: x,
    arena,
    layout,
    writeDots: (to, vector, squared) =>
      sparseDots(to, layout.values, cols, layout.starts, layout.rows, vector, squared),
    rowProducts() {
      const data = new Float64Array(rows * rows);
      for (let j = 0; j < cols; j++) {
        for (let at = starts[j]; at < starts[j + 1]; at++) addRow(byColumn, j, values[at], data, rowAt[at] * rows);
      }
      return { data, rows, cols: rows };
    },
  };
}
