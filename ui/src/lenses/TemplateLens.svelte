<script lang="ts">
  import { Fit } from '../draw';
  import { TEMPLATES } from '../generated/templates';
  import { messagesOf, type Message } from '../layout';
  import type { Needs } from '../session';
  import MessageRow from './MessageRow.svelte';
  import { MOST_ROWS, openingsOf } from './messages';

  type Props = Needs<'session' | 'viewState' | 'selection' | 'frame'>;

  const { session, viewState, selection, frame }: Props = $props();
  const block = $derived(session.block);
  const template = $derived(TEMPLATES[viewState.template]);
  const all = $derived(messagesOf(frame.sequence, block));
  const shown = $derived(all.slice(-MOST_ROWS));
  /** The block whose text is shown. Thinking is skipped, since it is often encrypted. */
  const gistOf = ({ blocks }: Message): number =>
    blocks.find((id) => block(id).category !== 'thinking') ?? blocks[0] ?? 0;
  const opening = openingsOf(() => shown.map(gistOf));
</script>

<Fit keep="end" before={all.length - shown.length} --gap="0.25rem">
  {#each shown as message (message.number)}
    {const callsTool = $derived(message.blocks.some((id) => block(id).category === 'tool_calls'))}
    {const gist = $derived(gistOf(message))}

    <MessageRow {selection} {message}>
      <span class="boundary mono rigid inverted">{template.opening[message.role]}</span>
      <span class="text mono clipped excerpt grows">{opening(gist) || block(gist).label}</span>
      <span class="boundary mono rigid inverted">
        {callsTool ? template.closing_tool_call : template.closing}
      </span>
    </MessageRow>
  {/each}
  <p class="cue inline regular">
    <span class="boundary mono rigid inverted">{template.cue}</span>
    <span class="quiet clipped">the model goes on from here</span>
  </p>
</Fit>
<p class="quiet source modest">
  {template.name}, as an illustration: a closed model’s own template is not public.
</p>

<style>
  .boundary {
    padding: 0.05rem 0.35rem;
    border-radius: 0.25rem;
  }

  .cue {
    gap: 0.6rem;
    padding: 0.25rem 0.35rem;
  }
</style>
