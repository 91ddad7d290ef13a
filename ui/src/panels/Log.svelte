<!-- The log's lines, and which of them this call sends. Selecting one selects its block. -->
<script lang="ts">
  import type { BlockId, LineReach, ToolFault } from '../backend';
  import { Fit, Swatch } from '../draw';
  import { answerTo, type Needs } from '../session';

  const REACH: Record<LineReach, string> = {
    this_call: '',
    reply: 'the reply',
    other_call: 'not in this call',
    not_yet: 'not yet sent',
    other_thread: 'another agent',
    unread: 'could not be read',
    never: 'never sent',
  };
  const FAULTS: Record<ToolFault['kind'], string> = {
    no_result: 'no result',
    run_twice: 'same id again',
    repeated_read: 'read again',
  };

  type Props = Needs<'session' | 'selection' | 'frame'>;

  const { session, selection, frame }: Props = $props();
  const answer = answerTo('log', () => ({ call: frame.index }));
  const log = $derived(answer.value);

  const faultOf = $derived(
    new Map(log?.flags.flags.map(({ block, fault }) => [block, fault.kind])),
  );
  const isLit = (id: BlockId): boolean => selection.isLit(id) || id === selection.block;
</script>

{#if log}
  <Fit keep="end" before={log.before} after={log.after}>
    {#each log.lines as { number, record, preview, blocks, reach } (number)}
      {const first = $derived(blocks.find((id) => session.has(id)))}
      {const fault = $derived(blocks.map((id) => faultOf.get(id)).find(Boolean))}
      <button
        class={['line card inline modest', { unsent: reach !== 'this_call', fault }]}
        data-reach={reach}
        data-lit={blocks.some(isLit)}
        title={preview}
        onclick={() => first !== undefined && selection.toggle(first)}
      >
        <strong class="index number">{number}</strong>
        {#if first !== undefined}<Swatch paint={session.block(first).category} />{/if}
        <span class="mono clipped excerpt grows">
          {record} <span class="quiet">{preview}</span>
        </span>
        <span class={['tag one-line', { alert: fault }]}>
          {fault ? FAULTS[fault] : REACH[reach]}
        </span>
      </button>
    {/each}
  </Fit>
  {#if log.note}<p class="quiet modest">{log.note}</p>{/if}
  {#if log.flags.paid_twice}
    <p class="alert modest">
      Repeats cost {session.size(log.flags.paid_twice)} tokens in this call.
    </p>
  {/if}
{/if}

<style>
  .line {
    height: 1.6rem;
    padding: 0 0.4rem;
    border-radius: 0.35rem;
  }

  .unsent {
    border: 1px dashed var(--quiet);
    background: none;
  }

  .fault {
    border: 0.12rem solid var(--alert);
  }

  .tag {
    font-weight: 650;
  }
</style>
