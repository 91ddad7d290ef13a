<!-- Keeps an exported page's address and its picture the same. -->
<script lang="ts">
  import { onMount } from 'svelte';

  import { TEMPLATES } from '../lenses/templates';
  import { keysOf } from '../lists';
  import { offered } from '../sequence/entries';
  import { addressOf, stateAt } from '../session/address';
  import { TABS } from '../session/eviction.svelte';
  import { isSamePlace } from '../session/view-state';
  import type { Viewer } from '../session/viewer.svelte';
  import { LENSES, PANELS, VIEWS } from './registry';

  /** Safari allows 100 changes of the address in 30 seconds. */
  const DELAY_MILLISECONDS = 300;

  const { viewer }: { viewer: Viewer } = $props();

  onMount(showAddress);

  $effect(() => {
    const address = `#${addressOf(viewer.snapshot())}`;
    const timer = setTimeout(() => history.replaceState(null, '', address), DELAY_MILLISECONDS);
    return () => clearTimeout(timer);
  });

  function showAddress(): void {
    const state = stateAt(location.hash.slice(1), {
      session: [null, ...viewer.session.latest.sessions.map(({ thread }) => thread)],
      view: offered(VIEWS),
      lens: offered(LENSES),
      panel: offered(PANELS),
      template: keysOf(TEMPLATES),
      tab: TABS,
    });
    if (!state) return;
    const { session, viewState, lesson } = viewer;
    if (state.session === viewState.session && state.call > session.calls.length) return;
    // The step with this picture, or else one at this call and view, gives the caption.
    if (lesson.goToFirst((each) => addressOf(each) === addressOf(state))) return;
    lesson.goToFirst((each) => isSamePlace(each, state));
    viewer.show(state, false);
  }
</script>

<svelte:window onhashchange={showAddress} />
