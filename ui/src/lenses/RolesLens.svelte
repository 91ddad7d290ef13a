<!-- The sequence shrunk to its role labels. Only a lit block keeps its name. -->
<script lang="ts">
  import Fit from '../draw/Fit.svelte';
  import Swatch from '../draw/Swatch.svelte';
  import { count, estimate } from '../format';
  import RoleLabel from '../sequence/RoleLabel.svelte';
  import type { Frame } from '../session/frame';
  import type { Stage } from '../session/stage.svelte';
  import MessageRow from './MessageRow.svelte';
  import { messagesOf, MOST_ROWS, samplesOf } from './messages';

  const MOST_SWATCHES = 6;

  const { stage, frame }: { stage: Stage; frame: Frame } = $props();
  const block = $derived(stage.session.block);
  const all = $derived(messagesOf(frame.sequence, block));
  const shown = $derived(all.slice(-MOST_ROWS));
</script>

<Fit keep="end" before={all.length - shown.length}>
  {#each shown as message (message.number)}
    {const lit = $derived(message.blocks.find((id) => stage.lit.includes(id)))}
    <MessageRow {stage} {message}>
      <RoleLabel role={message.role} />
      {#each samplesOf(message.blocks, block, MOST_SWATCHES) as id (id)}
        <Swatch paint={block(id).category} />
      {/each}
      <strong class="clipped excerpt">{lit === undefined ? '' : block(lit).label}</strong>
      <span class="number quiet">label {estimate(frame.call.label_tokens)}</span>
    </MessageRow>
  {/each}
</Fit>
<p class="quiet">{count(all.length, 'message')}, each behind a label made of tokens.</p>

<style>
  strong {
    flex: 1;
  }

  p {
    font-size: var(--modest);
  }
</style>
