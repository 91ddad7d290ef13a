<script lang="ts">
  import { backend, desktop, type Lane } from '../backend';
  import Swatch from '../draw/Swatch.svelte';
  import DigestWriter from '../endpoint/DigestWriter.svelte';
  import Panel from '../inspector/Panel.svelte';
  import type { Stage } from '../session/stage.svelte';
  import { simulatedCall } from './lanes';

  const { stage, lane, budget }: { stage: Stage; lane: Lane; budget: number } = $props();
  const digest = $derived(simulatedCall(lane, stage.playhead.index).digest);
  const text = $derived(
    digest === null
      ? null
      : backend
          .digestText(lane.strategy.name, budget, stage.eviction.options, digest)
          .catch(() => null),
  );
  const canBeWritten = $derived(
    desktop && lane.strategy.name === 'summarise' && stage.session.latest.privacy === 'full',
  );
  let isWriting = $state(false);
</script>

<Panel onclose={() => stage.select(null)}>
  {#snippet title()}
    <Swatch paint="summary" />
    <h2>The digest at call {stage.playhead.index + 1}</h2>
  {/snippet}
  {#await text then text}
    <pre>{text ?? 'There is no digest at this call.'}</pre>
  {/await}
  {#if canBeWritten && digest !== null}
    <button class="link" data-test="write-digest" onclick={() => (isWriting = true)}>
      Have a model write it…
    </button>
    {#if isWriting}
      <DigestWriter
        eviction={stage.eviction}
        {budget}
        {digest}
        onclose={() => (isWriting = false)}
      />
    {/if}
  {/if}
</Panel>
