// A call laid out at true scale. A test holds this to the `Layout` of the Rust core.
import type {
  BlockId,
  BlockView,
  CallView,
  Category,
  Position,
  RemainderView,
  Role,
} from '../generated/types';
import { frameAt, lookUpIn, perBlock, type BlockLookup, type Frame } from './frame';

/** Everything that has a colour of its own. */
export type Paint = Category | 'role_labels' | 'remainder' | 'difference';

export interface Segment {
  key: string;
  paint: Paint;
  tokens: number;
  block?: BlockId;
  fresh?: boolean;
}

export interface Message {
  /** From 1. */
  number: number;
  role: Role;
  blocks: BlockId[];
}

export const segmentOfBlock = perBlock((id, lookUp): Segment => {
  const { category, tokens } = lookUp(id);
  return { key: `${id}`, paint: category, tokens, block: id, fresh: false };
});

const labelKeys = perBlock((id) => `label ${id}`);

/** The one line of an account without a category is the role labels. */
export function paintOfTenant(swatch: Category | null): Paint {
  return swatch ?? 'role_labels';
}

/** A call's size as it is drawn: our estimates may add up to more than the provider's total. */
export function drawnTokens(call: CallView): number {
  return Math.max(call.tokens, call.counted + unloggedTokens(call));
}

/** What the provider counted and the log lacks, if the log lacks anything. */
export function unloggedPart({ remainders }: CallView): RemainderView | undefined {
  return remainders.find(({ unlogged }) => unlogged);
}

/** Whether the call held more than its total, by an amount that nothing tells. */
export function isLowerBound(call: CallView): boolean {
  return unloggedPart(call)?.tokens === null && !call.reported;
}

export function startsMessage(block: BlockView, previous: BlockView | undefined): boolean {
  return block.opens_message || previous?.role !== block.role;
}

export function unloggedTokens(call: CallView): number {
  return unloggedPart(call)?.tokens ?? 0;
}

/** By how much the provider's total exceeds our counts and the unlogged part. */
export function uncountedTokens(call: CallView): number {
  return drawnTokens(call) - call.counted - unloggedTokens(call);
}

/** Where the prefix ends that the cache served, or else that the call before sent too. */
export function cachedTokens(call: CallView): number {
  const { cache_read: read, tokens } = call;
  if (read === null) return call.unchanged;
  // Our counts drift, so the end of the cached part is measured from the nearer end of the call.
  const rest = tokens - read;
  return read < rest ? read : call.counted + unloggedTokens(call) - rest;
}

/** The unlogged part, which is mostly the head of a request, then the blocks with a label at each message. */
export function layout(
  frame: Frame,
  lookUp: BlockLookup,
  unlogged = unloggedTokens(frame.call),
): Segment[] {
  const [segmentOf, labelKeyOf] = [segmentOfBlock(lookUp), labelKeys(lookUp)];
  const tokens = frame.call.label_tokens;
  const segments: Segment[] = [{ key: 'unlogged', paint: 'remainder', tokens: unlogged }];
  let previous;
  for (const id of frame.sequence) {
    const block = lookUp(id);
    const fresh = frame.fresh.has(id);
    if (startsMessage(block, previous))
      segments.push({ key: labelKeyOf(id), paint: 'role_labels', tokens, block: undefined, fresh });
    segments.push(fresh ? { ...segmentOf(id), fresh } : segmentOf(id));
    previous = block;
  }
  return segments;
}

/** The layout, and after it any counting difference up to the provider's total. */
export function segmentsOf(frame: Frame, lookUp: BlockLookup): Segment[] {
  const segments = layout(frame, lookUp);
  segments.push({ key: 'difference', paint: 'difference', tokens: uncountedTokens(frame.call) });
  return segments;
}

export function sumOfTokens(parts: readonly { tokens: number }[]): number {
  return parts.reduce((sum, { tokens }) => sum + tokens, 0);
}

export function segmentAt<T extends Segment>(segments: readonly T[], token: number): T | undefined {
  let end = 0;
  return segments.find((segment) => (end += segment.tokens) > token);
}

/** For an exported page, which cannot hold every block's position in every call. */
export function positionIn(
  { blocks, calls }: { blocks: { items: BlockView[] }; calls: { items: CallView[] } },
  id: BlockId,
  index: number,
): Position | null {
  const frame = frameAt(calls.items, index);
  if (!frame?.sequence.includes(id)) return null;
  const segments = layout(frame, lookUpIn(blocks.items));
  const at = segments.findIndex(({ block }) => block === id);
  return {
    block: frame.sequence.indexOf(id) + 1,
    blocks: frame.sequence.length,
    tokens_before: sumOfTokens(segments.slice(0, at)),
    tokens_to_frontier: sumOfTokens(segments.slice(at + 1)),
  };
}

export function messagesOf(sequence: readonly BlockId[], lookUp: BlockLookup): Message[] {
  const messages: Message[] = [];
  let previous;
  for (const id of sequence) {
    const block = lookUp(id);
    if (startsMessage(block, previous))
      messages.push({ number: messages.length + 1, role: block.role, blocks: [] });
    messages.at(-1)?.blocks.push(id);
    previous = block;
  }
  return messages;
}
