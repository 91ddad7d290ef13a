import { untrack } from 'svelte';
import { SvelteMap } from 'svelte/reactivity';

import type { ViewState } from '../backend';
import { pause, query } from '../query.svelte';
import { viewStateOf } from '../session';
import { SlideDrawer } from '../slides';
import { EDITED_LESSON } from '../tools';
import type { Editing } from './editing.svelte';

const WIDTH = 480;
/** Drawing competes with typing, so changed blocks are drawn only after a pause. */
const PAUSE_MILLISECONDS = 800;

interface Thumbnail {
  picture: HTMLCanvasElement | null;
  /** That of the blocks which it shows. */
  revision: number;
}

const keyOf = (state: ViewState): string => JSON.stringify(viewStateOf(state));

/** Draws each step's picture off screen, the nearest to the chosen one first. To be called while a component starts. */
export function thumbnailsOf(editing: Editing): (state: ViewState) => HTMLCanvasElement | null {
  const drawn = new SvelteMap<string, Thumbnail>();
  const drawer = new SlideDrawer();
  const keys = $derived(JSON.stringify(editing.steps.map(keyOf)));
  let opened = 0;

  async function drawAll(revision: number, replaced: AbortSignal): Promise<void> {
    const steps = untrack(() => $state.snapshot(editing.steps));
    for (const key of drawn.keys())
      if (!steps.some((step) => keyOf(step) === key)) drawn.delete(key);
    const distance = (at: number): number => Math.abs(at - editing.chosen);
    for (const [, step] of [...steps.entries()].sort(([a], [b]) => distance(a) - distance(b))) {
      if (drawn.get(keyOf(step))?.revision === revision) continue;
      if (opened !== revision) {
        if (opened > 0) await pause(PAUSE_MILLISECONDS);
        replaced.throwIfAborted();
        await drawer.open(EDITED_LESSON, 'full');
        opened = revision;
      }
      replaced.throwIfAborted();
      // A step that cannot be drawn keeps its caption, and its form says what is wrong.
      const picture = await drawer.drawState(step, WIDTH).catch(() => null);
      drawn.set(keyOf(step), { picture, revision });
    }
  }

  query(
    () => (editing.isCurrent ? { keys, revision: editing.revision } : null),
    ({ revision }, replaced) => drawAll(revision, replaced),
  );
  $effect(() => () => drawer.close());
  return (state) => drawn.get(keyOf(state))?.picture ?? null;
}
