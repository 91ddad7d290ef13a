<!-- The sequence through the chosen lens. -->
<script lang="ts">
  import { Picker } from '../controls';
  import { display } from '../draw';
  import { TEMPLATES } from '../generated/templates';
  import { LAYERS } from '../layout';
  import Sequence from '../rows/Sequence.svelte';
  import { layersShown } from '../session';
  import { choicesOf, type Lenses, type SequenceParts } from './entries';

  type Props = SequenceParts & { lenses: Lenses };

  const { session, viewState, playhead, selection, lenses }: Props = $props();
  const frame = $derived(playhead.frame);
  const Lens = $derived(lenses[viewState.lens].component);
</script>

<section class="column" aria-label="The sequence" data-lens={viewState.lens}>
  {#if frame && !display.presenting}
    <header class="panel-head">
      <h2 class={['heading clipped', { spare: viewState.lens === 'layers' }]}>
        {viewState.lens === 'chat' ? 'What the person saw' : 'What the model receives'}
      </h2>
      <Picker label="Lens" bind:value={viewState.lens} choices={choicesOf(lenses)} />
      {#if viewState.lens === 'template'}
        <Picker label="Template" bind:value={viewState.template} choices={choicesOf(TEMPLATES)} />
      {:else if viewState.lens === 'layers'}
        <Picker
          label="Down to"
          value={layersShown(viewState)}
          choices={LAYERS.map((name, at) => [at + 1, name])}
          onchoose={(layer) => (viewState.layer = layer)}
        />
      {:else if Lens === Sequence}
        <button class="link at-end" onclick={() => (viewState.unfolded = !viewState.unfolded)}>
          {viewState.unfolded ? 'Fold' : 'List all'}
        </button>
      {/if}
    </header>
  {/if}
  {#if frame}
    <Lens {session} {viewState} {playhead} {selection} {frame} />
  {:else}
    <Sequence {session} {viewState} {playhead} {selection} />
  {/if}
</section>

<style>
  section {
    min-width: 0;
    min-height: 0;
  }

  header {
    justify-content: start;
  }

  h2 {
    flex-shrink: 9;
  }

  /* The heading gives way to two pickers. */
  @container screen (width < 68rem) {
    .spare {
      display: none;
    }
  }
</style>
