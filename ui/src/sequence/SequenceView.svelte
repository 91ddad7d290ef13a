<script lang="ts">
  import type { Lens } from '../backend';
  import LensFrame from '../lenses/LensFrame.svelte';
  import PanelFrame from '../panels/PanelFrame.svelte';
  import type { Stage } from '../session/stage.svelte';
  import Gauge from './Gauge.svelte';

  /** These take the panel's place too, unless one was chosen. */
  const WIDE_LENSES: Lens[] = ['chat', 'plain', 'messages', 'template'];

  const { stage }: { stage: Stage } = $props();
  const motion = $derived(stage.playhead.motion);
  const isWide = $derived(
    stage.lens === 'log' || (WIDE_LENSES.includes(stage.lens) && stage.panel === 'tenants'),
  );
  const hasPanel = $derived(!isWide || stage.selected !== null);
</script>

{#if motion}
  <Gauge {stage} {motion} />
{:else}
  <p class="waiting">
    <strong>No call yet.</strong>
    <span class="quiet">The first one appears when the model replies.</span>
  </p>
{/if}

<div class={['columns', { split: hasPanel, uneven: stage.lens === 'log' }]}>
  <LensFrame {stage} />
  {#if hasPanel}<PanelFrame {stage} />{/if}
</div>

<style>
  .waiting {
    padding: 1.4rem var(--margin);
    font-size: 1.3rem;
  }

  .columns {
    display: grid;
    flex: 1 1 0;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr);
    gap: 0.6rem 1.3rem;
    min-height: 0;
    padding: 0.1rem var(--margin) 0.4rem;
  }

  .split {
    grid-template-columns: minmax(0, 1.15fr) minmax(0, 1fr);
  }

  .split.uneven {
    grid-template-columns: minmax(0, 2fr) minmax(0, 1fr);
  }

  :global([data-presenting]) .split:not(.uneven) {
    grid-template-columns: minmax(0, 1.15fr) minmax(21.5rem, 1fr);
  }

  @container screen (width < 46rem) {
    .columns.split,
    :global([data-presenting]) .columns.split {
      grid-template: minmax(0, 1fr) minmax(0, 1fr) / minmax(0, 1fr);
    }
  }
</style>
