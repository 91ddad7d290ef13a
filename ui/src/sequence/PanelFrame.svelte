<!-- What stands beside the sequence: the chosen panel, or the selected block. -->
<script lang="ts">
  import Picker from '../controls/Picker.svelte';
  import { display } from '../draw/display.svelte';
  import Inspector from '../inspector/Inspector.svelte';
  import WindowMap from '../panels/WindowMap.svelte';
  import { choicesOf, type Panels, type SequenceParts } from './entries';

  type Props = SequenceParts & { panels: Panels };

  const { session, viewState, playhead, selection, panels }: Props = $props();
  const frame = $derived(playhead.frame);
  const panel = $derived(panels[viewState.panel]);
</script>

<section class="side" aria-label="The panel" data-panel={viewState.panel}>
  {#if selection.block !== null}
    {#if frame && panel.keepsMap && !display.presenting}
      <div class="strip"><WindowMap {session} {viewState} {playhead} {selection} /></div>
    {/if}
    <Inspector {session} {viewState} {playhead} {selection} id={selection.block} />
  {:else if frame}
    {#if display.presenting}
      <h2>{panel.name}</h2>
    {:else}
      <header class="panel-head">
        <Picker
          label="Panel"
          value={viewState.panel}
          choices={choicesOf(panels)}
          onchoose={(chosen) => (viewState.panel = chosen)}
        />
      </header>
    {/if}
    <panel.component {session} {viewState} {playhead} {selection} {frame} narrow />
  {/if}
</section>

<style>
  section,
  .strip {
    display: flex;
    flex-direction: column;
    min-width: 0;
    min-height: 0;
    font-size: var(--text);
  }

  section > :global(aside) {
    flex: 1 1 0;
  }

  .strip {
    flex: 0 0 5rem;
    margin-bottom: 0.4rem;
  }

  h2 {
    margin-bottom: 0.4rem;
    font-size: 1.15rem;
  }
</style>
