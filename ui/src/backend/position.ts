import { sequenceAt, startsMessage } from '../session/frame';
import type { BlockId, Position, SessionUpdate } from './types';

/** Adds up the counts around a block, as a page cannot hold every block's place in every call. */
export function positionIn(
  { blocks, calls }: SessionUpdate,
  id: BlockId,
  index: number,
): Position | null {
  const call = calls.items[index];
  const sequence = sequenceAt(
    calls.items.map(({ changes }) => changes),
    index,
  );
  const at = sequence.indexOf(id);
  if (!call || at < 0) return null;
  const views = sequence.flatMap((each) => blocks.items[each] ?? []);
  const sizes = views.map(
    (view, place) => view.tokens + (startsMessage(view, views[place - 1]) ? call.label_tokens : 0),
  );
  const after = sizes.slice(at + 1).reduce((sum, size) => sum + size, 0);
  const unlogged = call.remainder?.unlogged ? (call.remainder.tokens ?? 0) : 0;
  return {
    block: at + 1,
    blocks: sequence.length,
    tokens_before: unlogged + call.counted - after - (views[at]?.tokens ?? 0),
    tokens_to_frontier: after,
  };
}
