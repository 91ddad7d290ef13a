import { untrack } from 'svelte';
import { SvelteMap } from 'svelte/reactivity';

import { backend, type BlockId } from '../backend';
import type { Stage } from '../session/stage.svelte';

/** Fetches how these blocks' texts start. One with no text to show gives its label. */
export function openingsOf(stage: () => Stage, blocks: () => BlockId[]): (id: BlockId) => string {
  const known = new SvelteMap<BlockId, string>();

  $effect(() => {
    const wanted = blocks();
    void stage().session.latest.revision;
    const asking = backend
      .explain<'openings'>({ kind: 'openings', blocks: wanted })
      .then((texts) => wanted.forEach((id, at) => known.set(id, texts[at] ?? '')));
    untrack(() => stage().waitFor(asking));
  });

  return (id) => known.get(id) || stage().session.block(id).label;
}
