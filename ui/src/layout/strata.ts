// Every block over the calls that carried it: which block lies at each point of a chart.
import type { BlockId, CallView } from '../generated/types';
import { applyChanges, type BlockLookup } from './frame';
import { drawnTokens, startsMessage, unloggedTokens } from './layout';

/** What a point holds, if not a block. */
export const [FREE, UNLOGGED, DIFFERENCE] = [-1, -2, -3];

/** The calls from the index `first` up to, but without, the index `end`. */
export interface Calls {
  first: number;
  end: number;
}

export interface Column {
  /** Where calls share a pixel, the largest stands for them. */
  call: number;
  left: number;
  right: number;
  /** One for each row of pixels, from the bottom. A role label counts as a part of its block. */
  owners: Int32Array;
}

export interface Strata {
  columns: Column[];
  width: number;
  height: number;
}

/** `top` is the number of tokens at the chart's upper edge. */
export function strataOf(
  calls: readonly CallView[],
  lookUp: BlockLookup,
  { first, end }: Calls,
  { width, height, top }: { width: number; height: number; top: number },
): Strata {
  const stack = new Stack(lookUp);
  const columns: Column[] = [];
  const leftOf = (call: number): number => Math.floor(((call - first) * width) / (end - first));
  for (let next = first; next < end;) {
    const left = leftOf(next);
    let call = next;
    while (++next < end && leftOf(next) === left) {
      if ((calls[next]?.tokens ?? 0) > (calls[call]?.tokens ?? 0)) call = next;
    }
    const owners = stack.ownersIn(calls, call, height, top / height);
    columns.push({ call, left, right: leftOf(next), owners });
  }
  return { columns, width, height };
}

/** The call and the owner at a point, whose `y` counts from the top. */
export function ownerAt(
  { columns, height }: Strata,
  x: number,
  y: number,
): { call: number; owner: number } | null {
  const column = columns.find(({ right }) => x < right) ?? columns.at(-1);
  return column
    ? { call: column.call, owner: column.owners[height - 1 - Math.floor(y)] ?? FREE }
    : null;
}

/** One call's blocks after another's. Only what follows the first change is added up again. */
class Stack {
  readonly #lookUp: BlockLookup;
  #sequence: BlockId[] = [];
  /** For each block: the tokens and the role labels up to its end. */
  readonly #tokens: number[] = [];
  readonly #labels: number[] = [];
  #applied = 0;

  constructor(lookUp: BlockLookup) {
    this.#lookUp = lookUp;
  }

  /** `index` never goes back. */
  ownersIn(
    calls: readonly CallView[],
    index: number,
    rows: number,
    tokensPerRow: number,
  ): Int32Array {
    const owners = new Int32Array(rows).fill(FREE);
    const call = calls[index];
    if (!call) return owners;
    this.#advanceTo(calls, index);
    const [head, sequence] = [unloggedTokens(call), this.#sequence];
    const [tokens, labels, perLabel] = [this.#tokens, this.#labels, call.label_tokens];
    const endOf = (at: number): number => head + (tokens[at] ?? 0) + (labels[at] ?? 0) * perLabel;
    const rowOf = (token: number): number => Math.min(rows, Math.round(token / tokensPerRow));

    let [row, at] = [rowOf(head), 0];
    owners.fill(UNLOGGED, 0, row);
    while (row < rows) {
      const token = (row + 0.5) * tokensPerRow;
      for (let high = sequence.length; at < high;) {
        const middle = (at + high) >> 1;
        if (endOf(middle) > token) high = middle;
        else at = middle + 1;
      }
      const block = sequence[at];
      if (block === undefined) break;
      const last = rowOf(endOf(at));
      do owners[row++] = block;
      while (row < last);
    }
    return owners.fill(DIFFERENCE, row, rowOf(drawnTokens(call)));
  }

  #advanceTo(calls: readonly CallView[], index: number): void {
    let kept = this.#sequence.length;
    for (; this.#applied <= index; this.#applied++) {
      const changes = calls[this.#applied]?.changes ?? [];
      for (const { at } of changes) kept = Math.min(kept, at);
      this.#sequence = applyChanges(this.#sequence, changes);
    }
    const [sequence, before] = [this.#sequence, this.#sequence[kept - 1]];
    let previous = before === undefined ? undefined : this.#lookUp(before);
    for (let at = kept; at < sequence.length; at++) {
      const block = this.#lookUp(sequence[at] ?? 0);
      this.#tokens[at] = (this.#tokens[at - 1] ?? 0) + block.tokens;
      this.#labels[at] = (this.#labels[at - 1] ?? 0) + Number(startsMessage(block, previous));
      previous = block;
    }
  }
}
