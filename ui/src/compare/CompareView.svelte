<!-- Two sessions, or two calls, on one scale. The left side follows the playhead. -->
<script lang="ts">
  import { isPage, type ComparedSide, type OtherSide, type SessionEntry } from '../backend';
  import { CallStrip, display } from '../draw';
  import { integer, total } from '../format';
  import { answerTo, type Needs } from '../session';
  import Differences from './Differences.svelte';
  import OtherSidePicker from './OtherSidePicker.svelte';

  type Props = Needs<'session' | 'viewState' | 'playhead' | 'selection'> & {
    sessions: SessionEntry[];
  };

  const { session, viewState, playhead, selection, sessions }: Props = $props();
  const side: OtherSide = $derived.by(() => {
    const { otherLog, against } = viewState;
    if (otherLog !== null) return { reference: otherLog };
    return { thread: against && session.isLesson ? against.session : session.latest.thread };
  });
  /** The first call is not compared with itself, unless a page holds no other comparison. */
  const usualCall = $derived(playhead.index === 0 && !isPage ? session.calls.length : 1);
  const answer = answerTo('compare', () => ({
    call: playhead.index,
    other: side,
    other_call: (viewState.against?.call ?? Math.max(1, usualCall)) - 1,
  }));
  const comparison = $derived(answer.value);
</script>

{#snippet head({ title, bar, calls }: ComparedSide, scale: number)}
  <section class="head">
    <h2 class="clipped excerpt">{title ?? 'Untitled session'}</h2>
    <p>
      <strong class="number">{total(bar.tokens, bar.reported || bar.exact)}</strong>
      <span class="number quiet">call {integer(bar.call + 1)} of {integer(calls)}</span>
    </p>
    <CallStrip {bar} {scale} label="Call {bar.call + 1} of {title}, by kind" />
  </section>
{/snippet}

<div class="compare column fills regular">
  {#if !display.presenting && !isPage}
    <OtherSidePicker {session} {viewState} {sessions} {side} shown={comparison?.right} />
  {/if}
  {#if comparison}
    <div class="heads">
      {@render head(comparison.left, comparison.scale)}
      {@render head(comparison.right, comparison.scale)}
    </div>
    <Differences
      {selection}
      {comparison}
      isOneThread={'thread' in side && side.thread === session.latest.thread}
    />
  {:else if answer.isCurrent && !session.isCounting && !answer.error}
    <p class="quiet">A side without a call cannot be compared.</p>
  {/if}
</div>

<style>
  .compare {
    gap: 0.6rem;
    padding: 0.7rem var(--margin) 0.3rem;
  }

  .heads {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: 1.2rem;
  }

  h2 {
    font-size: 1.25rem;
  }

  .head p {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    justify-content: space-between;
    margin-bottom: 0.2rem;
  }

  strong {
    font-size: 1.7rem;
    font-weight: 800;
  }
</style>
