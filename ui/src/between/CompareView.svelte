<!-- Two sessions, or two calls, on one scale. The left side follows the playhead. -->
<script lang="ts">
  import { desktop, type ComparedSide, type SessionEntry } from '../backend';
  import { type } from '../draw/type.svelte';
  import { figure, total } from '../format';
  import { answerTo } from '../session/answer.svelte';
  import type { Stage } from '../session/stage.svelte';
  import CallStrip from './CallStrip.svelte';
  import Differences from './Differences.svelte';
  import OtherSidePicker from './OtherSidePicker.svelte';

  const { stage, sessions }: { stage: Stage; sessions: SessionEntry[] } = $props();
  const against = $derived(
    stage.against ?? { side: { thread: stage.session.latest.thread }, call: 0 },
  );
  const answer = answerTo<'compare'>(
    () => stage,
    () => ({
      kind: 'compare',
      call: stage.playhead.index,
      other: against.side,
      other_call: against.call,
    }),
  );
  const comparison = $derived(answer.value);
</script>

{#snippet head({ title, bar, calls }: ComparedSide, scale: number)}
  <section class="head">
    <h2 class="clipped excerpt">{title ?? 'Untitled session'}</h2>
    <p>
      <strong class="number">{total(bar.tokens, bar.reported)}</strong>
      <span class="number quiet">call {figure(bar.call + 1)} of {figure(calls)}</span>
    </p>
    <CallStrip {bar} {scale} label="Call {bar.call + 1} of {title}, by kind" />
  </section>
{/snippet}

<div class="compare">
  {#if !type.presenting && desktop}
    <OtherSidePicker {stage} {sessions} side={against.side} shown={comparison?.right} />
  {/if}
  {#if comparison}
    <div class="heads">
      {@render head(comparison.left, comparison.scale)}
      {@render head(comparison.right, comparison.scale)}
    </div>
    <Differences {stage} {comparison} />
  {:else if !stage.isBusy && !answer.error}
    <p class="quiet">A side without a call cannot be compared.</p>
  {/if}
</div>

<style>
  .compare {
    display: flex;
    flex: 1 1 0;
    flex-direction: column;
    gap: 0.6rem;
    min-height: 0;
    padding: 0.7rem var(--margin) 0.3rem;
    font-size: var(--text);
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
