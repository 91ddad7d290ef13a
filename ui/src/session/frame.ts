import type { BlockId, BlockView, CallView, Splice } from '../backend';

/** One call, ready to draw. */
export interface Frame {
  index: number;
  call: CallView;
  sequence: BlockId[];
  /** The blocks that the call before did not carry. */
  fresh: ReadonlySet<BlockId>;
}

export type BlockLookup = (id: BlockId) => BlockView;

/** The sequence after the changes of the calls up to `index`. */
export function sequenceAt(changes: readonly Splice[][], index: number): BlockId[] {
  let sequence: BlockId[] = [];
  for (const splices of changes.slice(0, index + 1)) {
    for (const { at, remove, insert } of splices) {
      if (at === sequence.length) for (const id of insert) sequence.push(id);
      else sequence = sequence.slice(0, at).concat(insert, sequence.slice(at + remove.length));
    }
  }
  return sequence;
}

export function frameAt(calls: readonly CallView[], index: number): Frame | null {
  const call = calls[index];
  if (!call) return null;
  const moved = new Set(call.changes.flatMap((splice) => splice.remove));
  const inserted = call.changes.flatMap((splice) => splice.insert);
  const changes = calls.map((each) => each.changes);
  const fresh = new Set(inserted.filter((id) => !moved.has(id)));
  return { index, call, sequence: sequenceAt(changes, index), fresh };
}

export function startsMessage(block: BlockView, previous: BlockView | undefined): boolean {
  return block.opens_message || previous?.role !== block.role;
}

/** The other half of a block and the copy of it that a compaction loaded, if `blocks` holds it. */
export function copyAmong(
  blocks: readonly BlockId[],
  id: BlockId,
  lookUp: BlockLookup,
): BlockId | undefined {
  const own = lookUp(id);
  const isLoaded = ({ origin }: BlockView): boolean => origin === 'start' || origin === 'reloaded';
  if (!isLoaded(own)) return undefined;
  return blocks.find((other) => {
    const block = lookUp(other);
    const isAlike = other !== id && block.category === own.category && block.label === own.label;
    return isAlike && isLoaded(block) && (block.origin === 'reloaded' || own.origin === 'reloaded');
  });
}

export interface Pair<T> {
  key: string;
  earlier?: T;
  later?: T;
}

/** Pairs up the items of two states by key, in an order that suits both. */
export function pairUp<T extends { key: string }>(
  earlier: readonly T[],
  later: readonly T[],
): Pair<T>[] {
  const staying = new Set(later.map((item) => item.key));
  const before = new Map(earlier.map((item, index) => [item.key, index]));
  const pairs: Pair<T>[] = [];
  let passed = 0;
  const addLeavers = (until: number): void => {
    for (; passed < until; passed++) {
      const item = earlier[passed];
      if (item && !staying.has(item.key)) pairs.push({ key: item.key, earlier: item });
    }
  };
  for (const item of later) {
    const index = before.get(item.key);
    addLeavers(index ?? 0);
    pairs.push({
      key: item.key,
      earlier: index === undefined ? undefined : earlier[index],
      later: item,
    });
  }
  addLeavers(earlier.length);
  return pairs;
}
