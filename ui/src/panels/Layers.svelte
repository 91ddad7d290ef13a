<!-- Stands in for the tenants while the sequence is shown layer by layer. -->
<script lang="ts">
  import Meter from '../draw/Meter.svelte';
  import { estimate, share } from '../format';
  import { ALL_LAYERS, layerOf, LAYERS } from '../lenses/layers';
  import type { Frame } from '../session/frame';
  import { segmentsOf } from '../session/segments';
  import type { Stage } from '../session/stage.svelte';

  const { stage, frame }: { stage: Stage; frame: Frame } = $props();
  const segments = $derived(segmentsOf(frame, stage.session.block));
  const whole = $derived(Math.max(frame.call.tokens, frame.call.counted, 1));
  const sizeOf = (layer: number): number =>
    segments.reduce((sum, { paint, tokens }) => sum + (layerOf(paint) === layer ? tokens : 0), 0);
</script>

{#each LAYERS as name, at (name)}
  {const isSeen = $derived(at < stage.layer)}
  <button aria-pressed={at + 1 === stage.layer} onclick={() => (stage.layer = at + 1)}>
    <span>{at + 1}. {isSeen ? name : '?'}</span>
    {#if isSeen}
      <strong class="number">{estimate(sizeOf(at + 1))}</strong>
      <Meter share={sizeOf(at + 1) / whole} />
    {/if}
  </button>
{/each}
{#if stage.layer === ALL_LAYERS}
  <p data-test="typed">
    The person typed {estimate(frame.call.typed)} of it: {share(frame.call.typed, whole)}.
  </p>
{/if}

<style>
  button {
    display: grid;
    flex: 0 1 3.4rem;
    grid-template-columns: 1fr auto;
    align-content: center;
    gap: 0.3rem;
    margin-bottom: 0.4rem;
    padding: 0 0.7rem;
    border: 1px solid var(--line);
    border-radius: 0.5rem;
    background: var(--card);
  }

  button > :global(.meter) {
    grid-column: 1 / -1;
  }

  [aria-pressed='true'] {
    box-shadow: inset 0 0 0 0.12rem var(--ink);
    font-weight: 700;
  }
</style>
