<!-- What the hatched part holds, how its size is known, and how to see it. -->
<script lang="ts">
  import { isWeb } from '../backend';
  import { Swatch } from '../draw';
  import { estimate } from '../format';
  import { unloggedPart } from '../layout';
  import type { Needs } from '../session';
  import InspectorFrame from './InspectorFrame.svelte';
  import RecordingCommand from './RecordingCommand.svelte';

  const { session, selection, frame }: Needs<'session' | 'selection' | 'frame'> = $props();
  const part = $derived(unloggedPart(frame.call));
</script>

<InspectorFrame onclose={() => selection.select(null)}>
  {#snippet title()}
    <Swatch paint="remainder" />
    <h2>Not in this log</h2>
  {/snippet}
  <div class="scroll-area wraps" data-test="unlogged">
    {#if part}
      <p>The model got more than the log holds. The log lacks <strong>the {part.note}</strong>.</p>
      <h3 class="heading">How large it is</h3>
      {#if part.tokens === null}
        <p>That is not known, as no total from the provider tells it.</p>
      {:else}
        <p>
          {estimate(part.tokens)} tokens: the provider’s total less our count, measured at the first call
          that has a total, and after each compaction. Small changes in between are our counting difference.
        </p>
      {/if}
      <h3 class="heading">How to see it in your next session</h3>
      {const agent = $derived(session.latest.command_to_record)}
      {#if agent && isWeb}
        <p>No browser can see it. The desktop app records whole requests, which open here too.</p>
      {:else}
        <p>{session.latest.how_to_see_the_rest}</p>
        {#if agent}<RecordingCommand {agent} isMasked={session.latest.privacy !== 'full'} />{/if}
      {/if}
    {:else}
      <p>The log holds all of this call.</p>
    {/if}
  </div>
</InspectorFrame>

<style>
  h3 {
    margin-top: 0.7rem;
  }
</style>
