import { SvelteMap } from 'svelte/reactivity';

import { ask, type BlockId } from '../backend';
import type { BlockLookup } from '../layout';
import { sessionQuery } from '../session';

/** More than fit on any screen, and few enough to draw at every step. */
export const MOST_ROWS = 60;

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

/** Fetches how these blocks' texts start. */
export function openingsOf(readBlocks: () => BlockId[]): (id: BlockId) => string | undefined {
  const known = new SvelteMap<BlockId, string | undefined>();
  sessionQuery(readBlocks, (blocks) => ask('openings', { blocks }), {
    onanswer: (texts, blocks) => blocks.forEach((id, at) => known.set(id, texts[at])),
  });
  return (id) => known.get(id);
}
