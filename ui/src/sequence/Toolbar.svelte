<!-- The choices for the picture: its zoom, what it shows, and what stands beside it. -->
<script lang="ts">
  import type { Panel } from '../backend';
  import { Picker } from '../controls';
  import { TEMPLATES } from '../generated/templates';
  import { keysOf } from '../lists';
  import { openPanel, type Needs } from '../session';
  import { FILTERS, ZOOMS } from '../picture/choices';
  import { choicesOf, offered, type Panels } from './entries';

  /** Below this share of the window, a session is hard to see in all of it. */
  const SMALL_SHARE = 0.5;

  type Props = Needs<'session' | 'viewState' | 'playhead' | 'selection' | 'camera'> & {
    panels: Panels;
  };

  const { session, viewState, playhead, selection, camera, panels }: Props = $props();
  const panelChoices: [Panel | null, string][] = $derived([
    [null, 'Nothing'],
    ...choicesOf(panels, offered(panels, playhead.index, viewState.panel)),
  ]);
  const hasIds = $derived(
    playhead.scene.pieces.some(({ block }) => session.tokens.get(block)?.ids),
  );
</script>

<div class="toolbar inline rigid modest">
  <nav class="inline rigid" aria-label="Zoom">
    {#each keysOf(ZOOMS) as zoom (zoom)}
      <button
        data-zoom-to={zoom}
        aria-current={viewState.zoom === zoom}
        onclick={() => camera.zoomTo(zoom)}
      >
        {ZOOMS[zoom].name}
      </button>
    {/each}
  </nav>
  {#if viewState.zoom === 'tokens'}
    {#if !session.isText}
      <span class="inline">
        <span class="quiet one-line">Labels as in</span>
        <Picker label="Template" bind:value={viewState.template} choices={choicesOf(TEMPLATES)} />
      </span>
    {/if}
    {#if hasIds}
      <label class="inline rigid">
        <input type="checkbox" bind:checked={viewState.showsIds} /> Ids <kbd>T</kbd>
      </label>
    {/if}
  {:else if viewState.zoom === 'blocks'}
    <button class="link" onclick={() => (viewState.unfolded = !viewState.unfolded)}>
      {viewState.unfolded ? 'Fold' : 'List all'}
    </button>
  {:else if camera.isAtWhole && camera.extent < SMALL_SHARE * camera.capacity}
    <button class="link" onclick={() => camera.toggleFit()}>Zoom to the used part</button>
  {/if}
  {#if !session.isText}
    <span class="inline at-end">
      <span class="quiet">Show</span>
      <Picker label="Show" bind:value={viewState.filter} choices={choicesOf(FILTERS)} />
    </span>
    <span class="inline">
      <span class="quiet one-line">Beside it</span>
      <Picker
        label="Panel"
        value={viewState.panel}
        choices={panelChoices}
        onchoose={(panel) => openPanel({ viewState, selection }, panel)}
      />
    </span>
  {/if}
</div>

<style>
  .toolbar {
    flex-wrap: wrap;
    gap: 0.2rem 0.9rem;
    padding: 0 var(--margin) 0.25rem;
  }

  .toolbar > span {
    min-width: 0;
  }

  nav {
    gap: 0.1rem;
  }

  nav button {
    padding: 0.15rem 0.6rem;
    border-radius: 0.35rem;
    font-size: 1rem;
    font-weight: 600;
  }

  [aria-current='true'] {
    background: var(--ink);
    color: var(--card);
  }
</style>
