// The blocks that the filter of the cached prefix marks.
import type { BlockId } from '../backend';
import { cachedTokens, layout, type BlockLookup, type Frame } from '../layout';

export interface Prefix {
  blocks: ReadonlySet<BlockId>;
  /** "cached" only where the log records the call's cache read. */
  tag: 'cached' | 'unchanged';
}

export function cachedPrefix(frame: Frame, lookUp: BlockLookup): Prefix {
  const { cache_read: read, unchanged_blocks: unchanged } = frame.call;
  if (read === null)
    return { blocks: new Set(frame.sequence.slice(0, unchanged)), tag: 'unchanged' };

  const end = cachedTokens(frame.call);
  const blocks = new Set<BlockId>();
  let start = 0;
  for (const segment of layout(frame, lookUp)) {
    if (start + segment.tokens / 2 >= end) break;
    if (segment.block !== undefined) blocks.add(segment.block);
    start += segment.tokens;
  }
  return { blocks, tag: 'cached' };
}
