<script lang="ts">
  import Inspector from '../inspector/Inspector.svelte';
  import type { Stage } from '../session/stage.svelte';
  import Gauge from './Gauge.svelte';
  import Sequence from './Sequence.svelte';
  import Tenants from './Tenants.svelte';
  import WindowMap from './WindowMap.svelte';

  const { stage }: { stage: Stage } = $props();
  const { motion, counted } = $derived(stage.playhead);
</script>

{#if motion}
  <Gauge {stage} {motion} />
{:else}
  <p class="waiting">
    <strong>No call yet.</strong>
    <span class="quiet">The first one appears when the model replies.</span>
  </p>
{/if}

<div class="columns">
  <Sequence {stage} />
  <div class={['side', { inspecting: stage.selected !== null }]}>
    {#if motion}<WindowMap {stage} {motion} />{/if}
    {#if stage.selected !== null}
      <Inspector {stage} id={stage.selected} />
    {:else if counted}
      <div><Tenants session={stage.session} call={counted.call} /></div>
    {/if}
  </div>
</div>

<style>
  .waiting {
    padding: 1.4rem var(--margin);
    font-size: 1.3rem;
  }

  .columns {
    display: grid;
    flex: 1 1 0;
    grid-template: minmax(0, 1fr) / minmax(0, 1.08fr) minmax(0, 1fr);
    gap: 1.4rem;
    min-height: 0;
    padding: 0.2rem var(--margin) 0.4rem;
  }

  .side {
    display: grid;
    grid-template: minmax(4rem, 1fr) auto / minmax(0, 1fr);
    max-height: 36rem;
    gap: 0.5rem;
    overflow: hidden;
  }

  .inspecting {
    grid-template-rows: 5.4rem minmax(0, 1fr);
    max-height: none;
  }

  .inspecting > :global(:only-child) {
    grid-row: 1 / -1;
  }
</style>
