import type { BlockId, BlockView, CallView, Splice } from '../generated/types';

/** One call, ready to draw. */
export interface Frame {
  index: number;
  call: CallView;
  sequence: BlockId[];
  /** The blocks that the call before did not carry. */
  fresh: ReadonlySet<BlockId>;
}

export type BlockLookup = (id: BlockId) => BlockView;

const CALLS_BETWEEN_CHECKPOINTS = 100;
const checkpoints = new WeakMap<readonly CallView[], { before: number; sequence: BlockId[] }>();

/** Unsent blocks are numbered after the sent ones. */
export function lookUpIn(blocks: BlockView[], unsent: BlockView[] = []): BlockLookup {
  return (id) => {
    const block = blocks[id] ?? unsent[id - blocks.length];
    if (!block) throw new Error(`the session has no block ${id}`);
    return block;
  };
}

/** The sequence after the changes of the calls up to `index`. */
export function sequenceAt(changes: readonly Splice[][], index: number): BlockId[] {
  return changed([], changes.slice(0, index + 1));
}

function changed(start: readonly BlockId[], changes: readonly Splice[][]): BlockId[] {
  return changes.reduce(applyChanges, start.slice());
}

/** May change `sequence`. */
export function applyChanges(sequence: BlockId[], splices: readonly Splice[]): BlockId[] {
  for (const { at, remove, insert } of splices) {
    if (at === sequence.length) for (const id of insert) sequence.push(id);
    else sequence = sequence.slice(0, at).concat(insert, sequence.slice(at + remove.length));
  }
  return sequence;
}

/** Scrubbing asks for a call in every frame, so the sequence is kept from one of the calls before it. */
function sequenceOfCall(calls: readonly CallView[], index: number): BlockId[] {
  const changesOf = (from: number, to: number): Splice[][] =>
    calls.slice(from, to).map((call) => call.changes);
  const before = index - (index % CALLS_BETWEEN_CHECKPOINTS);
  let checkpoint = checkpoints.get(calls);
  if (checkpoint?.before !== before)
    checkpoints.set(calls, (checkpoint = { before, sequence: changed([], changesOf(0, before)) }));
  return changed(checkpoint.sequence, changesOf(before, index + 1));
}

export function frameAt(calls: readonly CallView[], index: number): Frame | null {
  const call = calls[index];
  if (!call) return null;
  const moved = new Set(call.changes.flatMap((splice) => splice.remove));
  const inserted = call.changes.flatMap((splice) => splice.insert);
  const fresh = new Set(inserted.filter((id) => !moved.has(id)));
  return { index, call, sequence: sequenceOfCall(calls, index), fresh };
}

/** The call `near` if it carries the block, or else the first that has it. */
export function callWith(calls: readonly CallView[], id: BlockId, near: number): number {
  return sequenceOfCall(calls, near).includes(id) ? near : firstCallWith(calls, id);
}

/** The first call that carries the block, or that replied with it, or else the last. */
export function firstCallWith(calls: readonly CallView[], id: BlockId): number {
  const first = calls.findIndex(({ changes }) => changes.some(({ insert }) => insert.includes(id)));
  const found = first < 0 ? calls.findIndex(({ reply }) => reply.includes(id)) : first;
  return found < 0 ? calls.length - 1 : found;
}

/** Finds in `blocks` the copy of a block that a compaction loaded, or the original of such a copy. */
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

/** Remembers what `make` gives for each block, until the session changes. Calls share nearly all blocks. */
export function perBlock<T>(
  make: (id: BlockId, lookUp: BlockLookup) => T,
): (lookUp: BlockLookup) => (id: BlockId) => T {
  const known = new WeakMap<BlockLookup, T[]>();
  return (lookUp) => {
    const made = known.get(lookUp) ?? [];
    known.set(lookUp, made);
    return (id) => (made[id] ??= make(id, lookUp));
  };
}
