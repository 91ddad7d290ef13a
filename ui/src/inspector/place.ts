import type { BlockDetail, BlockId } from '../backend';
import { integer } from '../format';
import { copyAmong } from '../layout';
import type { Needs } from '../session';

/** Where a block is in the call on screen, or else in the session. */
export function describePlace(
  { session, playhead: { frame } }: Needs<'session' | 'playhead'>,
  id: BlockId,
  { position, first_call: first, last_call: last }: BlockDetail,
): string {
  if (position) {
    const { block, blocks, tokens_before: before, tokens_to_frontier: after } = position;
    return `Block ${integer(block)} of ${integer(blocks)}, at token ${session.size(before)}, ${session.size(after)} before the end`;
  }
  if (frame?.call.reply.includes(id)) return 'Part of this call’s reply';
  if (copyAmong(frame?.sequence ?? [], id, session.block) !== undefined)
    return 'Compaction removed it; this call carries a fresh copy';
  if (first === null || last === null) return 'No call has carried it';
  return `Not in this call. ${first === last ? `Sent in call ${first}` : `Sent between calls ${first} and ${last}`}`;
}
