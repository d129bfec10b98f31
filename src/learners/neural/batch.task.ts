import { ACTIVATIONS } from "./activations.ts";
import { type Batch, BLOCK_ROWS, DECAY, DROPOUT_SEED, PHASE, PROPAGATE, RATE, ROWS, UPDATE } from "./batch.ts";
import { netKernels, SPAN_BYTES } from "./kernels.ts";
import { listBytes } from "./network.ts";

/** Rows are independent on the way forward and back, and so are panels in the update: no sum crosses two steps. */
export function start(batch: Batch): (index: number) => void {
  const { network, options, orders, targets, shares, losses, squares } = batch;
  const { layers, dense, apart } = network;
  const kernels = netKernels(batch.memory);
  const parameters = network.parameters.byteOffset;
  const activation = ACTIVATIONS.indexOf(options.activation);
  const panels = layers.flatMap((layer) => layer.panels);

  function writeSums(index: number, first: number, rows: number): void {
    const { inputs, rowBytes, panels, spans, values } = layers[index];
    const sums = values + first * rowBytes;
    const own = spans + first * SPAN_BYTES;
    if (index > 0 || !dense) {
      for (const { offset, width, firstUnit } of panels)
        kernels.forward(parameters + 4 * offset, width, own, rows, sums + 4 * firstUnit, rowBytes);
      return;
    }
    const x = dense.address + first * dense.rowBytes;
    kernels.gatherDense(x, dense.rowBytes, own, rows);
    kernels.clear(sums, rows * rowBytes);
    for (const { offset, width, firstUnit } of panels) {
      const panel = parameters + 4 * offset;
      kernels.denseForward(panel, width, x, rows, sums + 4 * firstUnit, rowBytes, dense.rowBytes, inputs);
    }
  }

  function forward(first: number, rows: number, dropout: number): void {
    for (let index = 0; index < layers.length; index++) {
      const { units, rowBytes, values } = layers[index];
      const sums = values + first * rowBytes;
      writeSums(index, first, rows);
      if (index + 1 === layers.length) break;
      const above = layers[index + 1];
      const entries = above.entries + first * listBytes(units);
      const counter = orders[DROPOUT_SEED] + Math.imul(index, 0x9e3779b9) + first * units;
      kernels.activate(
        activation,
        sums,
        rowBytes,
        units,
        rows,
        entries,
        above.spans + first * SPAN_BYTES,
        dropout,
        counter,
      );
    }
    const { values, deltas, rowBytes, units } = layers[layers.length - 1];
    kernels.writeLosses(
      losses.byteOffset,
      values,
      deltas,
      rowBytes,
      units,
      batch.task === "classification",
      targets.byteOffset,
      shares.byteOffset,
      first,
      rows,
    );
  }

  function backward(first: number, rows: number): void {
    for (let index = layers.length - 1; index > 0; index--) {
      const { rowBytes, panels, spans, deltas } = layers[index];
      const below = layers[index - 1];
      const into = below.deltas + first * below.rowBytes;
      kernels.clear(into, rows * below.rowBytes);
      for (const { offset, width, firstUnit } of panels) {
        const from = deltas + first * rowBytes + 4 * firstUnit;
        kernels.backward(
          parameters + 4 * offset,
          width,
          spans + first * SPAN_BYTES,
          rows,
          from,
          rowBytes,
          into,
          below.rowBytes,
        );
      }
      kernels.applySlopes(
        activation,
        into,
        below.values + first * below.rowBytes,
        rows * below.rowBytes,
        options.dropout,
      );
    }
  }

  const solve = (at: number, bytes: number, decay: number): number =>
    options.solver === "adam"
      ? kernels.adam(at, bytes, apart, orders[RATE], decay, options.beta1, options.beta2, options.epsilon)
      : kernels.sgd(at, bytes, apart, orders[RATE], decay, options.momentum, +options.nesterovsMomentum);

  function update(index: number): void {
    const { layer, offset, width, firstUnit } = panels[index];
    const { inputs, spans, deltas, rowBytes } = layers[layer];
    const biases = parameters + 4 * offset;
    const own = deltas + 4 * firstUnit;
    if (layer > 0 || !dense) kernels.addGradient(biases + apart, width, spans, orders[ROWS], own, rowBytes);
    else
      kernels.addDenseGradient(
        biases + apart,
        width,
        dense.address,
        orders[ROWS],
        own,
        rowBytes,
        dense.rowBytes,
        inputs,
      );
    solve(biases, 4 * width, 0);
    squares[index] = solve(biases + 4 * width, 4 * width * inputs, orders[DECAY]);
  }

  return (index) => {
    if (orders[PHASE] === UPDATE) return update(index);
    const first = index * orders[BLOCK_ROWS];
    const rows = Math.min(orders[BLOCK_ROWS], orders[ROWS] - first);
    forward(first, rows, orders[PHASE] === PROPAGATE ? options.dropout : 0);
    if (orders[PHASE] === PROPAGATE) backward(first, rows);
  };
}
