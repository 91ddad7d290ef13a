<script lang="ts">
  import type { Fate, Lane, Miss } from '../backend';
  import Canvas from '../draw/Canvas.svelte';
  import type { Surface } from '../draw/surface';
  import { count } from '../format';
  import type { Stage } from '../session/stage.svelte';
  import { blendLane } from './blend-lane';
  import { drawLane, segmentInLane, type LaneDrawing } from './draw-lane';
  import type { LanePicture } from './lanes';

  interface Props extends Pick<LaneDrawing, 'scale' | 'budget' | 'marked'> {
    stage: Stage;
    /** Missing for the session as it happened. */
    lane?: Lane;
    earlier: LanePicture;
    later: LanePicture;
    /** The picture of the call that the playhead is on, which is one of the two. */
    shown: LanePicture;
    fate: Fate | null;
    misses: Miss[];
    /** With less text, so that many lanes fit. */
    compact: boolean;
    onsource: () => void;
  }

  const {
    stage,
    lane,
    earlier,
    later,
    shown,
    scale,
    budget,
    marked,
    fate,
    misses,
    compact,
    onsource,
  }: Props = $props();
  const blend = $derived(blendLane(earlier, later));
  const missesNow = $derived(misses.filter(({ call }) => call === stage.playhead.index));
  const needed = $derived(stage.playhead.moving ? [] : missesNow.map(({ block }) => block));
  const drawing = $derived({ ...blend(stage.playhead.phases), scale, budget, marked, needed });
  const miss = $derived(missesNow[0]);

  function pick(x: number, y: number, surface: Surface): void {
    const segment = segmentInLane(surface, drawing, x, y);
    if (segment?.key === 'digest') readDigest();
    else stage.select(segment?.block ?? null);
  }

  function readDigest(): void {
    stage.select(null);
    stage.eviction.openDigest = shown.strategy;
  }
</script>

<article
  class={{ compact }}
  data-lane={shown.strategy ?? 'real'}
  data-ghosts={shown.history.filter((segment) => segment.gone).length}
>
  <div class="about">
    <h2 class="clipped">{shown.title}</h2>
    <p class="small quiet clipped">{shown.rule}</p>
    <p class={['figure', { over: !shown.fits }]}>{shown.sent} sent</p>
    <p class="small links">
      {#if misses.length > 0}
        <button class="link over misses" onclick={() => stage.goToNextMiss(misses)}>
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
  <div>
    <Canvas
      label="{shown.title}: {shown.story}"
      draw={(surface) => drawLane(surface, drawing)}
      onpick={pick}
    />
  </div>
  <p class="story">
    {#if fate}<strong class="fate">{fate.sentence}</strong>{/if}
    {#if !shown.fits}<span class="over">What this rule keeps is over the budget.</span>{/if}
    {#if miss}
      {fate ? '' : shown.brief}
      <button class="miss over" onclick={() => stage.select(miss.block)}>
        {miss.sentence}
        {#if missesNow.length > 1}And {count(missesNow.length - 1, 'other')}.{/if}
      </button>
    {:else if !fate}
      {shown.story}
    {/if}
  </p>
</article>

<style>
  article {
    display: grid;
    grid-template: minmax(2.6rem, 1fr) auto / 13.6rem auto minmax(0, 1fr);
    gap: 0.2rem 0.4rem;
    padding: 0.5rem 0.8rem 0.35rem;
    border: 1px solid var(--line);
    border-radius: 0.5rem;
    background: var(--card);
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

  .small {
    font-size: 0.84rem;
  }

  .links {
    display: flex;
    gap: 0.7rem;
  }

  .figure,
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
    font-size: 0.72rem;
  }

  .story {
    grid-column: 3;
    overflow-wrap: anywhere;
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

  .compact :is(.quiet.clipped, .digest) {
    display: none;
  }

  .compact :is(.figure, .story) {
    font-size: 0.82rem;
  }

  @media (max-aspect-ratio: 3/2) {
    article {
      grid-template-columns: 12.2rem auto minmax(0, 1fr);
    }

    .small {
      font-size: 0.8rem;
    }

    .story {
      font-size: 0.92rem;
    }
  }
</style>
