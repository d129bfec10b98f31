/** The leaves that could be split, and the slots of their histograms. Typed arrays keep optimised code valid from fit to fit. */
export class Candidates {
  /** By node. A slot is −1 once its leaf has had to give it up. */
  readonly depths: Int32Array;
  readonly slots: Int32Array;
  private readonly gains: Float64Array;
  /** The best comes last. */
  private readonly queue: Int32Array;
  private readonly free: Int32Array;
  count = 0;
  private freeCount = 0;

  constructor(nodes: number, slots: number) {
    this.depths = new Int32Array(nodes);
    this.slots = new Int32Array(nodes);
    this.gains = new Float64Array(nodes);
    this.queue = new Int32Array(nodes);
    this.free = new Int32Array(slots);
  }

  clear(): void {
    this.count = 0;
    this.freeCount = 0;
    for (let slot = this.free.length - 1; slot >= 0; slot--) this.freeSlot(slot);
  }

  add(node: number, depth: number, gain: number, slot: number): void {
    const { queue, gains } = this;
    this.depths[node] = depth;
    this.slots[node] = slot;
    gains[node] = gain;
    let place = this.count++;
    for (; place > 0 && gains[queue[place - 1]] >= gain; place--) queue[place] = queue[place - 1];
    queue[place] = node;
  }

  takeBest(): number {
    return this.queue[--this.count];
  }

  /** If none is free, the candidate that is least likely to be split gives up its own. */
  takeSlot(): number {
    if (this.freeCount > 0) return this.free[--this.freeCount];
    const { queue, slots } = this;
    let place = 0;
    while (slots[queue[place]] < 0) place++;
    const slot = slots[queue[place]];
    slots[queue[place]] = -1;
    return slot;
  }

  freeSlot(slot: number): void {
    this.free[this.freeCount++] = slot;
  }
}
