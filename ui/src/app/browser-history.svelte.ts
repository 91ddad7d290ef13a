// The web page's Back and reload. Leaving the page would lose the chosen files.
import { on } from 'svelte/events';

import type { AppState } from './app-state.svelte';

/** Browsers keep 50 entries. */
const DEEPEST = 20;
const AFTER_RELOAD =
  'A reload closes what was open. Open it again: your answers and rules are kept.';

/** Keeps one entry of the history for each screen that Back returns from. To be called while a component starts. */
export function followHistory(app: AppState): void {
  const isOpen = $derived(Boolean(app.viewer || app.opening || app.talk?.isOnScreen));
  const depth = $derived(Math.min(Number(isOpen) + app.trail.length, DEEPEST));
  const entry = (): number => Number(history.state);
  /** Whether the next change of entry is our own. */
  let isReturning = false;

  function catchUp(): void {
    if (isReturning) return;
    // Chromium's Back skips an entry that was added after the last Back, so each is added early.
    while (entry() < depth) history.pushState(entry() + 1, '');
    isReturning = entry() > depth;
    if (isReturning) history.go(depth - entry());
  }

  function onpopstate(): void {
    if (!isReturning && entry() < depth) {
      if (app.trail.length > 0) app.back();
      else app.close();
    }
    isReturning = false;
    catchUp();
  }

  if (entry() > 0) app.notice = AFTER_RELOAD;
  $effect(() => {
    void depth;
    catchUp();
  });
  $effect(() => on(window, 'popstate', onpopstate));
}
