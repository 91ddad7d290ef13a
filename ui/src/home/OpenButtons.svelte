<!-- The ways to one's own sessions. -->
<script lang="ts">
  import { askProgram, browser } from '../backend';
  import { Sheet } from '../controls';
  import type { Library } from './library.svelte';
  import LogPlaces from './LogPlaces.svelte';

  /** `isFirst` is for the screen that has no sessions yet. */
  const { library, isFirst = false }: { library: Library; isFirst?: boolean } = $props();
  let showsPlaces = $state(false);

  function findSessions(): void {
    library.tab = 'sessions';
    if (browser) showsPlaces = true;
    else void askProgram('find_sessions', {});
  }
</script>

{#if !(isFirst && browser)}
  <button class={['button find all-columns', { primary: isFirst }]} onclick={findSessions}>
    Find my sessions
  </button>
{/if}
<button
  class={['button', { primary: isFirst && browser }]}
  data-test="open-file"
  onclick={() => askProgram('choose_to_open', { is_folder: false })}
>
  Open a file…
</button>
<button
  class="button"
  data-test="open-folder"
  onclick={() => askProgram('choose_to_open', { is_folder: true })}
>
  Open a folder…
</button>

{#if browser && showsPlaces}
  <Sheet title="Find my sessions" wide onclose={() => (showsPlaces = false)}>
    <LogPlaces {browser} onchosen={() => (showsPlaces = false)} />
  </Sheet>
{/if}
