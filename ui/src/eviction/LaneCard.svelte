<script lang="ts">
  import type { EvictionView, Lane, StrategyName } from '../backend';
  import { Canvas, watchVisibility, type Surface } from '../draw';
  import { count } from '../format';
  import { Linked } from '../links';
  import type { Needs } from '../session';
  import { drawLane, segmentInLane, type LaneDrawing } from './draw-lane';
  import { blendLane, type LanePicture } from './lanes';

  interface Props
    extends Needs<'playhead' | 'selection' | 'eviction'>, Pick<LaneDrawing, 'marked'> {
    /** Null for the session as it happened. */
    strategy: StrategyName | null;
    latest: EvictionView;
    /** The view when the slider last rested. */
    resting: EvictionView;
    /** Make a lane's picture at each end of the step. */
    pictures: Record<'earlier' | 'later', (lane?: Lane) => LanePicture>;
    /** The tokens of the widest lane. */
    needed: number;
    /** With less text, so that many lanes fit. */
    compact: boolean;
    onsource: () => void;
  }

  const {
    playhead,
    selection,
    eviction,
    strategy,
    latest,
    resting,
    pictures,
    needed: widest,
    marked,
    compact,
    onsource,
  }: Props = $props();
  let isInView = $state(true);
  const laneIn = ({ lanes }: EvictionView): Lane | undefined =>
    lanes.find((lane) => lane.strategy.name === strategy);
  const view = $derived(isInView || (strategy && !laneIn(resting)) ? latest : resting);
  const lane = $derived(laneIn(view));
  const budget = $derived(view.budget);
  const scale = $derived(Math.max(budget, widest));
  const fate = $derived(lane ? lane.simulation.fate : view.real_fate);
  const misses = $derived(lane?.misses ?? view.real_misses);

  const later = $derived(pictures.later(lane));
  const earlier = $derived(playhead.moving ? pictures.earlier(lane) : later);
  const shown = $derived(playhead.frame === playhead.motion?.later ? later : earlier);
  const blend = $derived(blendLane(earlier, later));
  const missesNow = $derived(misses.filter(({ call }) => call === playhead.index));
  const needed = $derived(playhead.moving ? [] : missesNow.map(({ block }) => block));
  const drawing = $derived({ ...blend(playhead.phases), scale, budget, marked, needed });
  const miss = $derived(missesNow[0]);

  function pick(x: number, y: number, surface: Surface): void {
    const segment = segmentInLane(surface, drawing, x, y);
    if (segment?.key === 'digest') readDigest();
    else selection.select(segment?.block);
  }

  function readDigest(): void {
    selection.select(null);
    selection.digest = shown.strategy;
  }
</script>

<article
  class={['card', { compact }]}
  data-lane={shown.strategy ?? 'real'}
  data-ghosts={shown.history.filter((segment) => segment.gone).length}
  {@attach watchVisibility((seen) => (isInView = seen))}
>
  <div class="about">
    <h2 class="clipped">{shown.title}</h2>
    <p class="rule small quiet clipped">{shown.rule}</p>
    <p class={['mono', { over: !shown.fits }]}>{shown.sent} sent</p>
    <p class="small links">
      {#if misses.length > 0}
        <button class="link over misses" onclick={() => eviction.goToNextMiss(misses)}>
          {misses.length === 1 ? '1 miss' : `${misses.length} misses`}
        </button>
      {/if}
      {#if shown.substitute?.key === 'digest'}<button class="link digest" onclick={readDigest}>
          digest
        </button>{/if}
      {#if lane?.strategy.source}<button class="link" onclick={onsource}>rule</button>{/if}
    </p>
  </div>
  <div class="bars quiet" aria-hidden="true"><span>history</span><span>sent</span></div>
  <div class="plot">
    <Canvas
      label={shown.title}
      table={[
        ['Sent', 'Budget'],
        [shown.sent, budget],
      ]}
      draw={(surface) => drawLane(surface, drawing)}
      onpick={pick}
    />
  </div>
  <p class="story wraps">
    {#if fate}<strong class={['fate', { over: fate.goes_at !== null }]}>
        {fate.sentence}
      </strong>{/if}
    {#if !shown.fits}<span class="over">What this rule keeps is over the budget.</span>{/if}
    {#if miss}
      {fate ? '' : shown.brief}
      <button class="miss over" onclick={() => selection.select(miss.block)}>
        {miss.sentence}
        {#if missesNow.length > 1}And {count(missesNow.length - 1, 'other')}.{/if}
      </button>
    {:else if !fate}
      <Linked text={shown.story} />
    {/if}
  </p>
</article>

<style>
  article {
    display: grid;
    grid-template: minmax(2.6rem, 1fr) auto / 13.6rem auto minmax(0, 1fr);
    gap: 0.2rem 0.4rem;
    padding: 0.5rem 0.8rem 0.35rem;
  }

  .about {
    display: grid;
    grid-row: 1 / -1;
    align-content: start;
    gap: 0.06rem;
  }

  h2 {
    font-size: 1.1rem;
  }

  .links {
    display: flex;
    gap: 0.7rem;
  }

  .mono,
  .over {
    font-weight: 600;
  }

  .over {
    color: var(--alert);
  }

  .bars {
    display: grid;
    grid-template-rows: 1fr 1rem;
    place-items: center end;
    font-size: var(--tiny);
  }

  .story {
    grid-column: 3;
  }

  .compact {
    grid-template-rows: minmax(1.9rem, 1fr) auto;
    row-gap: 0;
    padding-block: 0.25rem 0.1rem;
  }

  .compact .about {
    grid-template-columns: auto 1fr;
    align-items: baseline;
    column-gap: 0.5rem;
  }

  .compact h2 {
    grid-column: 1 / -1;
    font-size: 1rem;
  }

  .compact :is(.rule, .digest) {
    display: none;
  }

  .compact :is(.mono, .story) {
    font-size: var(--small);
  }

  @container screen (width < 68rem) {
    article {
      grid-template-columns: 12.2rem auto minmax(0, 1fr);
    }

    .story {
      font-size: var(--modest);
    }
  }

  :global([data-presenting]) article {
    grid-template: minmax(2.4rem, 1fr) auto / 10.5rem 0 minmax(0, 1fr);
    padding-block: 0.4rem 0.2rem;
  }

  :global([data-presenting]) :is(.rule, .digest, .bars) {
    display: none;
  }

  :global([data-presenting]) .plot {
    grid-column: 3;
  }

  @container screen (width < 40rem) {
    article,
    :global([data-presenting]) article {
      grid-template-columns: 8.5rem auto minmax(0, 1fr);
    }
  }
</style>
