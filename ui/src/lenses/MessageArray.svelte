<!-- The plain array of messages, as a lens or, beside the rows, as a panel. -->
<script lang="ts">
  import { Fit, Swatch } from '../draw';
  import { count } from '../format';
  import { messagesOf } from '../layout';
  import type { Needs } from '../session';
  import MessageRow from './MessageRow.svelte';
  import { MOST_ROWS, samplesOf } from './messages';

  type Props = Needs<'session' | 'selection' | 'frame'> & { narrow?: boolean };

  const { session, selection, frame, narrow = false }: Props = $props();
  const block = $derived(session.block);
  const isTool = (id: number): boolean => block(id).category === 'tool_definitions';
  const tools = $derived(frame.sequence.filter(isTool));
  const all = $derived(messagesOf(frame.sequence, block));
  const shown = $derived(all.slice(-MOST_ROWS));
</script>

{#if tools.length > 0}
  <p class="mono inline rigid regular">
    tools: [<Swatch paint="tool_definitions" />{count(tools.length, 'definition')}]
  </p>
{/if}
<p class="mono inline rigid regular">messages: [</p>
<Fit keep="end" before={all.length - shown.length}>
  {#each shown as message (message.number)}
    {const parts = $derived(message.blocks.filter((id) => !isTool(id)))}
    {const samples = $derived(samplesOf(parts, block, 5))}
    <MessageRow {selection} {message}>
      <strong class="index number">{message.number}</strong>
      <span class="mono">{`{role: "${message.role}",${narrow ? '' : ' content: ['}`}</span>
      {#each samples as id (id)}
        <Swatch paint={block(id).category} />
        {#if !narrow}<span class="part clipped excerpt">{block(id).label}</span>{/if}
      {/each}
      <span class="mono">{narrow ? '}' : ']}'}</span>
    </MessageRow>
  {/each}
  <p class="mono inline rigid regular">]</p>
</Fit>

<style>
  p {
    gap: 0.3rem;
    height: 1.6rem;
  }

  .part {
    flex: 1 1 0;
    max-width: max-content;
  }
</style>
