<!-- The sequence shrunk to its role labels. Only a lit block keeps its name. -->
<script lang="ts">
  import { Fit, RoleLabel, Swatch } from '../draw';
  import { count, estimate } from '../format';
  import { messagesOf } from '../layout';
  import type { Needs } from '../session';
  import MessageRow from './MessageRow.svelte';
  import { MOST_ROWS, samplesOf } from './messages';

  const MOST_SWATCHES = 6;

  const { session, selection, frame }: Needs<'session' | 'selection' | 'frame'> = $props();
  const block = $derived(session.block);
  const all = $derived(messagesOf(frame.sequence, block));
  const shown = $derived(all.slice(-MOST_ROWS));
</script>

<Fit keep="end" before={all.length - shown.length}>
  {#each shown as message (message.number)}
    {const lit = $derived(message.blocks.find(selection.isLit))}
    <MessageRow {selection} {message}>
      <RoleLabel role={message.role} />
      {#each samplesOf(message.blocks, block, MOST_SWATCHES) as id (id)}
        <Swatch paint={block(id).category} />
      {/each}
      <strong class="clipped excerpt grows">{lit === undefined ? '' : block(lit).label}</strong>
      <span class="number quiet">label {estimate(frame.call.label_tokens)}</span>
    </MessageRow>
  {/each}
</Fit>
<p class="quiet modest">{count(all.length, 'message')}, each behind a label made of tokens.</p>
