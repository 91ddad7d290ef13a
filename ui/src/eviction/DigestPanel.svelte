<script lang="ts">
  import { backend, type Lane } from '../backend';
  import Swatch from '../draw/Swatch.svelte';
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
</script>

<Panel onclose={() => stage.select(null)}>
  {#snippet title()}
    <Swatch paint="summary" />
    <h2>The digest at call {stage.playhead.index + 1}</h2>
  {/snippet}
  {#await text then text}
    <pre>{text ?? 'There is no digest at this call.'}</pre>
  {/await}
</Panel>
