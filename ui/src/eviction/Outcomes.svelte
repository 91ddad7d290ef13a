<!-- The scorecard in plain words. -->
<script lang="ts">
  import type { EvictionView, Lane } from '../backend';
  import { PAINT_NAMES } from '../draw';
  import { count, estimate } from '../format';
  import { sumOfTokens } from '../layout';
  import { Linked } from '../links';
  import type { Needs } from '../session';

  const { eviction, view }: Needs<'eviction'> & { view: EvictionView } = $props();
  const everything = $derived(view.keeping_everything.numbers);

  function lossOf({ score }: Lane): string {
    const { lost } = score.numbers;
    const [largest] = lost.toSorted((a, b) => b.tokens - a.tokens);
    if (!largest) return 'Loses nothing.';
    return `Loses ${estimate(sumOfTokens(lost))} tokens, chiefly ${PAINT_NAMES.get(largest.category)}.`;
  }

  function costOf({ score: { numbers, text } }: Lane): string {
    const change = Math.round(
      100 * ((numbers.cost_with_cache ?? 0) / (everything.cost_with_cache || 1) - 1),
    );
    const against =
      change === 0 ? 'the same as' : `${Math.abs(change)}% ${change > 0 ? 'more' : 'less'} than`;
    const amount = numbers.cost_source === 'nominal' ? '' : ` ${text.cost_with_cache},`;
    const summaries =
      numbers.summary_calls > 0
        ? `, with ${count(numbers.summary_calls, 'call')} to summarise`
        : '';
    return `Costs${amount} ${against} keeping everything${summaries}.${change > 0 ? ' Each eviction spoils the cache after it.' : ''}`;
  }
</script>

<div class="outcomes">
  {#each eviction.shown as lane (lane.strategy.name)}
    {const { strategy, misses, simulation, score } = $derived(lane)}
    {const [miss] = $derived(misses)}
    <section class="card" data-outcome={strategy.name}>
      <h2>{strategy.title}</h2>
      <p>
        {lossOf(lane)}
        {#if simulation.fate}<strong><Linked text={simulation.fate.sentence} /></strong>{/if}
      </p>
      <p>
        {#if miss}
          <span class="alert large">
            Later it needs what it dropped, {misses.length === 1
              ? 'once'
              : `${misses.length} times`}.
          </span>
          <button class="to wraps" onclick={() => eviction.showMiss(miss, strategy.name)}>
            {miss.sentence}
          </button>
        {:else}
          <strong class="large">It never needs a file that it dropped.</strong>
        {/if}
      </p>
      <p>
        {costOf(lane)}
        {#if score.numbers.calls_over_budget > 0}
          <span class="alert">{count(score.numbers.calls_over_budget, 'call')} would not fit.</span>
        {/if}
      </p>
    </section>
  {/each}
</div>
<p class="small quiet">A replay cannot tell what the model would have done. Costs are estimates.</p>

<style>
  .outcomes {
    display: grid;
    flex: none;
    grid-auto-columns: minmax(0, 1fr);
    grid-auto-flow: column;
    grid-template-rows: repeat(4, auto);
    gap: 0 0.7rem;
  }

  section {
    display: grid;
    grid-row: span 4;
    grid-template-rows: subgrid;
    padding: 0.5rem 0.7rem 0.2rem;
  }

  :global([data-presenting]) .outcomes {
    font-size: 1.15rem;
  }

  h2 {
    padding-bottom: 0.4rem;
    font-size: 1.3rem;
  }

  section p {
    padding: 0.5rem 0;
    border-top: 1px solid var(--line);
  }

  @container screen (width < 40rem) {
    .outcomes {
      display: block;
    }

    section {
      display: block;
    }
  }

  .large,
  button {
    display: block;
  }
</style>
