<!-- One number of the scorecard against the budget, with a line for each strategy. -->
<script lang="ts">
  import type { Scorecard, StrategyName, Sweep } from '../backend';
  import { display, roundScale, roundTicksBetween } from '../draw';
  import { clamp } from '../format';
  import type { Eviction } from '../session';
  import { lineStyle } from './chart';

  interface Props {
    eviction: Eviction;
    sweep: Sweep;
    title: string;
    valueOf: (score: Scorecard) => number;
    format: (value: number) => string;
    /** The least value at the top of the axis. */
    least: number;
    /** The value with nothing evicted, where that is worth a line. */
    reference?: number;
  }

  const { eviction, sweep, title, valueOf, format, least, reference }: Props = $props();
  const COMPACT = new Intl.NumberFormat('en-US', {
    notation: 'compact',
    maximumSignificantDigits: 3,
  });
  let width = $state(0);
  let height = $state(0);

  const [left, top, bottom] = $derived([
    3.4 * display.rem,
    0.6 * display.rem,
    height - 1.4 * display.rem,
  ]);
  const right = $derived(width - 1.2 * display.rem);
  const [smallest, largest] = $derived([sweep.budgets[0] ?? 0, sweep.budgets.at(-1) ?? 1]);
  const ticks = $derived(
    roundScale(
      Math.max(least, reference ?? 0, ...sweep.curves.flatMap(({ scores }) => scores.map(valueOf))),
    ),
  );
  const budgetTicks = $derived(roundTicksBetween(smallest, largest));
  const highest = $derived(ticks.at(-1) ?? 1);
  const x = (budget: number): number =>
    left + ((right - left) * (budget - smallest)) / Math.max(1, largest - smallest);
  const y = (value: number): number => bottom - ((bottom - top) * value) / highest;
  const rank = (strategy: StrategyName): number => eviction.strategies.indexOf(strategy);
  const curves = $derived(sweep.curves.toSorted((a, b) => rank(a.strategy) - rank(b.strategy)));

  function chooseBudget({ offsetX }: PointerEvent): void {
    const step = eviction.replay?.budget_step ?? 1;
    const budget = smallest + ((offsetX - left) / (right - left)) * (largest - smallest);
    eviction.setBudget(clamp(Math.round(budget / step) * step, smallest, largest));
  }
</script>

<figure>
  <figcaption class="heading">{title}</figcaption>
  <div bind:clientWidth={width} bind:clientHeight={height}>
    <svg
      {width}
      {height}
      role="img"
      aria-label="{title}, against the budget"
      onpointerdown={chooseBudget}
    >
      {#each ticks as tick (tick)}
        <line class="grid" x1={left} x2={right} y1={y(tick)} y2={y(tick)} />
        <text class="small" x={left - 6} y={y(tick)} text-anchor="end" dominant-baseline="middle">
          {format(tick)}
        </text>
      {/each}
      {#each budgetTicks as budget (budget)}
        <text class="small" x={x(budget)} y={height - 4} text-anchor="middle">
          {COMPACT.format(budget)}
        </text>
      {/each}
      {#each curves as { strategy, scores } (strategy)}
        {const style = $derived(lineStyle(rank(strategy)))}
        {const points = $derived(
          scores.map((score, index) => [x(sweep.budgets[index] ?? 0), y(valueOf(score))]),
        )}
        <polyline
          points={points.join(' ')}
          stroke={style.colour}
          stroke-dasharray={style.dashes}
          stroke-width={style.weight * display.rem}
        />
        {#each rank(strategy) < 0 ? [] : points as [cx, cy], index (index)}
          <circle
            {cx}
            {cy}
            r={0.2 * display.rem}
            stroke={style.colour}
            fill={scores[index]?.calls_over_budget ? 'var(--card)' : style.colour}
          />
        {/each}
      {/each}
      {#if reference !== undefined}
        <line class="mark" x1={left} x2={right} y1={y(reference)} y2={y(reference)} />
        <!-- The curves end on this line at the right, so its name stands at the left. -->
        <text class="small" x={left + 6} y={y(reference) + display.rem}> keep everything </text>
      {/if}
      <line class="mark" x1={x(eviction.budget)} x2={x(eviction.budget)} y1={top} y2={bottom} />
    </svg>
  </div>
</figure>

<style>
  figure {
    display: grid;
    grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
    gap: 0.3rem;
    margin: 0;
  }

  div {
    position: relative;
  }

  svg {
    position: absolute;
    cursor: pointer;
  }

  svg > * {
    pointer-events: none;
  }

  text {
    fill: var(--quiet);
    stroke: var(--card);
    stroke-width: 0.2rem;
    paint-order: stroke;
  }

  polyline {
    fill: none;
    stroke-linejoin: round;
  }

  circle {
    stroke-width: 0.09rem;
  }

  .grid {
    stroke: var(--well);
  }

  .mark {
    stroke: var(--ink);
    stroke-dasharray: 4 4;
  }
</style>
