<script lang="ts">
  import { isDesktop, type Lane } from '../backend';
  import { Swatch } from '../draw';
  import DigestWriter from '../endpoint/DigestWriter.svelte';
  import InspectorFrame from '../inspector/InspectorFrame.svelte';
  import { answerTo, type Needs } from '../session';
  import { simulatedCall } from './simulated';

  interface Props extends Needs<'session' | 'eviction'> {
    onclose: () => void;
    lane: Lane;
    budget: number;
    call: number;
  }

  const { session, eviction, lane, budget, call, onclose }: Props = $props();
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

<InspectorFrame {onclose}>
  {#snippet title()}
    <Swatch paint="summary" />
    <h2>The summary at call {call + 1}</h2>
  {/snippet}
  {#if text.value !== null || text.isCurrent}
    <pre class="verbatim excerpt">{text.value ?? 'There is no summary at this call.'}</pre>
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
