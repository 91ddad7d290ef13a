<script lang="ts">
  import Fit from '../draw/Fit.svelte';
  import type { Frame } from '../session/frame';
  import type { Stage } from '../session/stage.svelte';
  import { nameOf, TEMPLATES } from './choices';
  import MessageRow from './MessageRow.svelte';
  import { messagesOf, MOST_ROWS } from './messages';
  import { openingsOf } from './openings.svelte';
  import { boundariesOf, cueOf } from './templates';

  const { stage, frame }: { stage: Stage; frame: Frame } = $props();
  const block = $derived(stage.session.block);
  const all = $derived(messagesOf(frame.sequence, block));
  const shown = $derived(all.slice(-MOST_ROWS));
  /** A reply's thinking is often sealed, and its tool call says more. */
  const gistOf = (blocks: number[]): number[] => [
    blocks.find((id) => block(id).category !== 'thinking') ?? blocks[0] ?? 0,
  ];
  const opening = openingsOf(
    () => stage,
    () => shown.flatMap(({ blocks }) => gistOf(blocks)),
  );
</script>

<Fit keep="end" before={all.length - shown.length} --gap="0.25rem">
  {#each shown as message (message.number)}
    {const callsTool = $derived(message.blocks.some((id) => block(id).category === 'tool_calls'))}
    {const bounds = $derived(boundariesOf(stage.template, message.role, callsTool))}
    <MessageRow {stage} {message}>
      <span class="boundary figure">{bounds.opening}</span>
      <span class="text figure clipped excerpt">{gistOf(message.blocks).map(opening)}</span>
      <span class="boundary figure">{bounds.closing}</span>
    </MessageRow>
  {/each}
  <p class="cue">
    <span class="boundary figure">{cueOf(stage.template)}</span>
    <span class="quiet clipped">the model goes on from here</span>
  </p>
</Fit>
<p class="quiet source">
  {nameOf(TEMPLATES, stage.template)}, as an illustration: a closed model’s own template is not
  public.
</p>

<style>
  .boundary {
    flex: none;
    padding: 0.05rem 0.35rem;
    border-radius: 0.25rem;
    background: var(--ink);
    color: var(--card);
  }

  .text {
    flex: 1;
  }

  .cue {
    display: flex;
    align-items: center;
    gap: 0.6rem;
    padding: 0.25rem 0.35rem;
    font-size: var(--text);
  }

  .source {
    font-size: var(--modest);
  }
</style>
