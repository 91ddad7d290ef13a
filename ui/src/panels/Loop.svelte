<!-- The harness around the model, and where in their loop the playhead is. -->
<script lang="ts">
  import type { BlockId, LoopStage } from '../backend';
  import { Swatch } from '../draw';
  import { sumOfTokens, type Phases } from '../layout';
  import type { Needs } from '../session';

  type Props = Needs<'session' | 'viewState' | 'playhead' | 'frame'>;

  const { session, viewState, playhead, frame }: Props = $props();
  const isCall = (id: BlockId): boolean => session.block(id).category === 'tool_calls';

  const { earlier, later } = $derived(playhead.motion ?? { earlier: frame, later: frame });
  const station = $derived(
    playhead.isBetween && (playhead.moving || !viewState.loop)
      ? stationAt(playhead.phases, earlier.call.reply.some(isCall))
      : (viewState.loop ?? 'emit'),
  );
  const current = $derived(station === 'send' || station === 'emit' ? later : earlier);
  const calls = $derived(current.call.reply.filter(isCall));
  const emitted = $derived(calls[0] ?? current.call.reply.at(-1));
  const results = $derived(
    (session.calls[current.index + 1]?.changes ?? [])
      .flatMap((splice) => splice.insert.map(session.block))
      .filter(({ category }) => category === 'tool_results'),
  );
  const appended = $derived(sumOfTokens(results));

  type Station = LoopStage | 'send' | 'emit' | 'wait';

  /** Where the loop is at a moment of a step. `callsTool` is about the reply that the step starts from. */
  function stationAt({ join, arrive, send, write }: Phases, callsTool: boolean): Station {
    if (write > 0) return 'emit';
    if (send > 0) return 'send';
    if (!callsTool) return 'wait';
    if (join < 0.5) return 'intercept';
    if (arrive < 0.1) return 'permit';
    return arrive < 0.6 ? 'execute' : 'append';
  }
</script>

{#snippet stop(at: Station, text: string)}
  <li aria-current={station === at && 'step'}>{text}</li>
{/snippet}

<div class="harness framed" data-station={station}>
  <h3 class="heading">Harness</h3>
  <ol class="stack">
    {@render stop(
      'send',
      `Sends all ${session.size(current.call.tokens, current.call.reported)} tokens`,
    )}
    <li class="model" aria-current={station === 'emit' && 'step'}>
      <h3 class="heading">Model</h3>
      {#if station === 'send'}
        <p class="inline">Reads them</p>
      {:else}
        <p class="inline">
          Emits {['an answer', 'a tool call'][calls.length] ?? `${calls.length} tool calls`}
        </p>
        {#if emitted !== undefined}
          <p class="inline">
            <Swatch paint={session.block(emitted).category} />
            <strong class="clipped excerpt">{session.block(emitted).label}</strong>
          </p>
        {/if}
      {/if}
    </li>
    {#if calls.length > 0 || station === 'send'}
      {@render stop('intercept', 'Intercepts the call')}
      {@render stop('permit', 'Checks or asks permission')}
      {@render stop('execute', 'Executes it')}
      {const isKnown = $derived(station === 'append' && appended > 0)}
      {@render stop(
        'append',
        `Appends ${isKnown ? `${session.size(appended)} tokens` : 'the result'}`,
      )}
    {:else}
      {@render stop('wait', 'Shows it, and waits for you')}
    {/if}
  </ol>
  <p class="quiet">
    {calls.length > 0 || station === 'send'
      ? '…and calls the model again.'
      : 'No tool call, so the loop ends.'}
  </p>
</div>

<style>
  .harness {
    padding: 0.5rem 0.8rem 0.6rem;
    border-radius: 0.6rem;
    font-size: 1.05rem;
  }

  ol {
    position: relative;
    gap: min(0.5rem, 1.2cqh);
    margin: 0.4rem 0;
    padding-left: 1.5rem;
    list-style: none;
  }

  /* The arrow from the last stop back to the first. */
  ol::before,
  ol::after {
    content: '';
    position: absolute;
  }

  ol::before {
    inset: 0.9rem auto 0.9rem 0;
    width: 1.1rem;
    border: 0.14rem solid var(--ink);
    border-right: 0;
    border-radius: 0.6rem 0 0 0.6rem;
  }

  ol::after {
    top: 0.57rem;
    left: 0.8rem;
    width: 0.65rem;
    height: 0.8rem;
    background: var(--ink);
    clip-path: polygon(0 0, 100% 50%, 0 100%);
  }

  li {
    padding: 0.25rem 0.6rem;
    border: 1px solid var(--line);
    border-radius: 0.4rem;
  }

  .model {
    height: 5.4rem;
    padding-block: 0.45rem;
    border: 0.12rem solid var(--ink);
    background: var(--page);
  }

  .model p {
    margin-top: 0.15rem;
  }

  [aria-current='step'] {
    background: var(--ink);
    color: var(--card);
    font-weight: 650;
  }

  [aria-current='step'] h3 {
    color: inherit;
  }

  /* Under the sequence there is room for the model and the current stop alone. */
  @container screen (width < 46rem) {
    li:not(.model, [aria-current='step']),
    .harness > p {
      display: none;
    }

    .model {
      height: auto;
      padding-block: 0.1rem;
    }
  }
</style>
