<script lang="ts">
  import type { EvictionView, Scorecard } from '../backend';
  import { backgroundOf, PAINT_NAMES } from '../draw';
  import { count, estimate, listed } from '../format';
  import { sumOfTokens } from '../layout';
  import type { Needs } from '../session';
  import { scoresOf } from './scores';

  const MOST_MISSES_LISTED = 50;

  const { eviction, view }: Needs<'eviction'> & { view: EvictionView } = $props();
  const costOfEverything = $derived(view.keeping_everything.numbers.cost_with_cache ?? 0);
  const rows = $derived(scoresOf(view));
  const mostLost = $derived(
    Math.max(1, ...rows.map(([, { numbers }]) => sumOfTokens(numbers.lost))),
  );
  const isDearer = (score: Scorecard): boolean =>
    score !== view.as_it_happened.numbers &&
    (score.cost_with_cache ?? 0) > costOfEverything * 1.001;
  const surprises = $derived(
    view.lanes.filter(({ score }) => isDearer(score.numbers)).map((lane) => lane.strategy.title),
  );

  function losses({ lost }: Scorecard): string {
    const largestFirst = lost.toSorted((a, b) => b.tokens - a.tokens);
    return largestFirst
      .map(({ category, tokens }) =>
        `${PAINT_NAMES.get(category)} ${estimate(tokens)}`.replaceAll(' ', '\u00a0'),
      )
      .join(' · ');
  }
</script>

<!-- Words in place of a number are small, so that they do not widen their column. -->
{#snippet cell(text: string)}
  <td class={/\d/.test(text) ? 'mono' : 'small quiet unknown'}>{text}</td>
{/snippet}

<div class="table column">
  <table>
    <thead>
      <tr class="heading">
        <th class="one-line"></th>
        <td>Peak</td>
        <td>Sent<br />in all</td>
        <td>Lost</td>
        <td>Misses</td>
        <td>Summary<br />calls</td>
        <td>Cached</td>
        <td>Cost,<br />no cache</td>
        <td>Cost with<br />cache</td>
      </tr>
    </thead>
    {#each rows as [title, { numbers: score, text }] (title)}
      <tbody>
        <tr class="numbers">
          <th class="one-line" scope="row">{title}</th>
          <td class="mono">{text.peak}</td>
          <td class="mono">{text.sent}</td>
          <td class="mono">{estimate(sumOfTokens(score.lost))}</td>
          <td class={['mono', { alert: score.misses > 0 }]}>{score.misses}</td>
          {@render cell(text.summary_calls)}
          {@render cell(text.cached_share)}
          {@render cell(text.cost_without_cache)}
          {#if isDearer(score)}
            <td class="mono alert">▲ {text.cost_with_cache}</td>
          {:else}
            {@render cell(text.cost_with_cache)}
          {/if}
        </tr>
        <tr class="small quiet">
          <th class="one-line">
            {score.calls_over_budget > 0
              ? `${count(score.calls_over_budget, 'call')} over budget`
              : ''}
          </th>
          <td colspan="8">
            <div class="losses">
              {#if score.lost.length > 0}
                <span>lost:</span>
                <span class="bar">
                  {#each score.lost as { category, tokens } (category)}
                    <span
                      style:width="{(100 * tokens) / mostLost}%"
                      style:background={backgroundOf(category)}
                    ></span>
                  {/each}
                </span>
              {/if}
              <span>{losses(score)}</span>
            </div>
          </td>
        </tr>
      </tbody>
    {/each}
  </table>

  {#if surprises.length > 0}
    <p class="alert" data-test="surprise">
      ▲ With caching, {listed(surprises)} would cost more than keeping everything: each eviction spoils
      the cache after it.
    </p>
  {/if}
  <p class="small quiet">
    {view.score_notes.join(' ')}
  </p>

  {#each view.lanes.filter((lane) => lane.misses.length > 0) as { strategy, misses } (strategy.name)}
    <section>
      <h2 class="heading">Misses · {strategy.title}</h2>
      {#each misses.slice(0, MOST_MISSES_LISTED) as miss, index (index)}
        <button class="miss modest" onclick={() => eviction.showMiss(miss, strategy.name)}>
          {miss.sentence} ›
        </button>
      {/each}
      {#if misses.length > MOST_MISSES_LISTED}<p class="small quiet">
          The timeline marks the rest.
        </p>{/if}
    </section>
  {/each}
</div>

<style>
  .table {
    gap: 0.55rem;
  }

  th {
    padding: 0;
    text-align: left;
  }

  td {
    padding: 0 0 0 0.7rem;
    text-align: right;
    vertical-align: bottom;
  }

  .numbers > * {
    padding-top: 0.3rem;
    border-top: 1px solid var(--line);
  }

  .unknown {
    line-height: 1;
    white-space: normal;
  }

  .small th {
    padding-bottom: 0.25rem;
    font-weight: 400;
    vertical-align: top;
  }

  .losses {
    display: flex;
    gap: 0.6rem;
    min-height: 1.25em;
    padding-bottom: 0.25rem;
    text-align: left;
  }

  .bar {
    display: flex;
    flex: 0 0 7rem;
    height: 1.1em;
  }

  .miss {
    display: block;
    margin-top: 0.15rem;
  }
</style>
