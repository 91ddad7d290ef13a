import type { BlockId, Role } from '../backend';
import { startsMessage, type BlockLookup } from '../session/frame';

/** More than fit on any screen, and few enough to draw at every step. */
export const MOST_ROWS = 60;

export interface Message {
  /** From 1. */
  number: number;
  role: Role;
  blocks: BlockId[];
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

/** One block for each run of a kind, so that fifty tool definitions make one swatch. */
export function samplesOf(
  blocks: readonly BlockId[],
  lookUp: BlockLookup,
  most: number,
): BlockId[] {
  const starts = (id: BlockId, at: number): boolean =>
    at === 0 || lookUp(id).category !== lookUp(blocks[at - 1] ?? id).category;
  return blocks.filter(starts).slice(-most);
}
