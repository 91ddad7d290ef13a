import type { BlockId } from '../backend';
import type { Stage } from '../session/stage.svelte';

/** Lights blocks in the sequence for as long as the panel is there. */
export function pointAt(stage: () => Stage, blocks: () => BlockId[]): void {
  $effect(() => {
    const own = stage();
    own.pointed = blocks();
    return () => (own.pointed = []);
  });
}
