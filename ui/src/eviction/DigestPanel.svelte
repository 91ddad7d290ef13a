<script lang="ts">
  import { isDesktop, type Lane } from '../backend';
  import { Swatch } from '../draw';
  import DigestWriter from '../endpoint/DigestWriter.svelte';
  import InspectorFrame from '../inspector/InspectorFrame.svelte';
  import { answerTo, type Needs } from '../session';
  import { simulatedCall } from './lanes';

  interface Props extends Needs<'session' | 'selection' | 'eviction'> {
    lane: Lane;
    budget: number;
    call: number;
  }

  const { session, selection, eviction, lane, budget, call }: Props = $props();
  const digest = $derived(simulatedCall(lane, call).digest);
  const text = answerTo('digest_text', () =>
    digest === null
      ? null
      : { strategy: lane.strategy.name, budget, options: eviction.options, digest },
  );
  const canBeWritten = $derived(
    isDesktop && lane.strategy.name === 'summarise' && session.privacy === 'full',
  );
  let isWriting = $state(false);
</script>

<InspectorFrame onclose={() => selection.select(null)}>
  {#snippet title()}
    <Swatch paint="summary" />
    <h2>The digest at call {call + 1}</h2>
  {/snippet}
  {#if text.value !== null || text.isCurrent}
    <pre class="verbatim">{text.value ?? 'There is no digest at this call.'}</pre>
  {/if}
  {#if canBeWritten && digest !== null}
    <button class="link" data-test="write-digest" onclick={() => (isWriting = true)}>
      Have a model write it…
    </button>
    {#if isWriting}
      <DigestWriter {eviction} {budget} {digest} onclose={() => (isWriting = false)} />
    {/if}
  {/if}
</InspectorFrame>
