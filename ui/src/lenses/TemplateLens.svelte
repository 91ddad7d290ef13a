<script lang="ts">
  import Fit from '../draw/Fit.svelte';
  import { messagesOf, type Message } from '../layout/layout';
  import type { Needs } from '../session/viewer.svelte';
  import MessageRow from './MessageRow.svelte';
  import { MOST_ROWS, openingsOf } from './messages';
  import { boundariesOf, cueOf, TEMPLATES } from './templates';

  type Props = Needs<'session' | 'viewState' | 'selection' | 'frame'>;

  const { session, viewState, selection, frame }: Props = $props();
  const block = $derived(session.block);
  const all = $derived(messagesOf(frame.sequence, block));
  const shown = $derived(all.slice(-MOST_ROWS));
  /** A reply's thinking is often sealed, and its tool call says more. */
  const gistOf = ({ blocks }: Message): number =>
    blocks.find((id) => block(id).category !== 'thinking') ?? blocks[0] ?? 0;
  const opening = openingsOf(() => shown.map(gistOf));
</script>

<Fit keep="end" before={all.length - shown.length} --gap="0.25rem">
  {#each shown as message (message.number)}
    {const callsTool = $derived(message.blocks.some((id) => block(id).category === 'tool_calls'))}
    {const gist = $derived(gistOf(message))}
    {const bounds = $derived(boundariesOf(viewState.template, message.role, callsTool))}
    <MessageRow {selection} {message}>
      <span class="boundary mono">{bounds.opening}</span>
      <span class="text mono clipped excerpt">{opening(gist) || block(gist).label}</span>
      <span class="boundary mono">{bounds.closing}</span>
    </MessageRow>
  {/each}
  <p class="cue">
    <span class="boundary mono">{cueOf(viewState.template)}</span>
    <span class="quiet clipped">the model goes on from here</span>
  </p>
</Fit>
<p class="quiet source">
  {TEMPLATES[viewState.template].name}, as an illustration: a closed model’s own template is not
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
