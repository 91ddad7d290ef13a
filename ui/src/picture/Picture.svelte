<!-- The token sequence, at the zoom that is chosen. -->
<script lang="ts">
  import { cubicOut } from 'svelte/easing';
  import { Tween } from 'svelte/motion';

  import { appearance } from '../appearance/appearance.svelte';
  import { display } from '../draw';
  import { clamp } from '../format';
  import { cachedTokens } from '../layout';
  import Sequence from '../rows/Sequence.svelte';
  import { ZOOM_STEP, type Needs } from '../session';
  import { zooming } from './gestures';
  import { columnsIn, readableSpan } from './grid';
  import Miniature from './Miniature.svelte';
  import Reader from './Reader.svelte';
  import StatusLine from './StatusLine.svelte';
  import Whole from './Whole.svelte';

  /** For each factor of e that a zoom covers, and for a whole zoom. */
  const MILLISECONDS = { each: 220, least: 120, most: 800 };

  type Props = Needs<'session' | 'viewState' | 'playhead' | 'selection' | 'camera'>;

  const { session, viewState, playhead, selection, camera }: Props = $props();
  let width = $state(0);
  let height = $state(0);
  let isWheelZooming = $state(false);

  const frame = $derived(playhead.frame);
  const columns = $derived(columnsIn(width, height, display.rem));
  const isReading = $derived(viewState.zoom === 'text' || viewState.zoom === 'tokens');

  const range = $derived(camera.range);
  const wantedDepth = $derived.by(() => {
    if (isReading) return 1;
    return viewState.zoom === 'whole' && range > 0
      ? Math.log(camera.capacity / camera.span) / range
      : 0;
  });
  const depth = Tween.of(() => wantedDepth, {
    easing: cubicOut,
    duration(from, to) {
      // This runs a frame later, when the component's own values may have gone.
      const { range } = camera;
      if (range === 0 || from === to) return 0;
      const { each, least, most } = MILLISECONDS;
      return clamp(Math.abs(to - from) * range * each, least, most);
    },
  });
  const shownDepth = $derived(appearance.isStill ? wantedDepth : depth.current);
  const span = $derived(camera.capacity / Math.exp(shownDepth * range));
  const zoom = $derived(isReading && shownDepth < 1 ? 'whole' : viewState.zoom);

  const cachedUntil = $derived.by(() => {
    const counted = viewState.filter === 'cache' ? playhead.counted : undefined;
    return counted ? cachedTokens(counted.call) : 0;
  });
  const parts = $derived({ session, viewState, playhead, selection, camera });

  const gestures = zooming({
    scrolls: () => viewState.zoom !== 'whole',
    zoomBy: (factor, point) => camera.zoomBy(factor, point),
    zoomOn: (point) => viewState.zoom !== 'blocks' && camera.zoomOn(point),
    onwheeling: (isZooming) => (isWheelZooming = isZooming),
  });

  $effect(() => {
    if (width > 0 && height > 0) camera.readableSpan = readableSpan(columns, display.rem);
  });
  $effect(() => {
    camera.isMoving = shownDepth !== wantedDepth;
    return () => (camera.isMoving = false);
  });
</script>

<section
  class="picture"
  aria-label="The sequence"
  data-zoom={zoom}
  data-filter={viewState.filter}
  data-place={viewState.place?.block}
>
  <div class="stage column" bind:clientWidth={width} bind:clientHeight={height} {@attach gestures}>
    {#if !frame || zoom === 'blocks'}
      <div class="outline column fills">
        <Sequence {session} {viewState} {playhead} {selection} />
      </div>
    {:else if zoom !== 'whole'}
      {#key zoom}<Reader {...parts} {frame} {cachedUntil} asTokens={zoom === 'tokens'} />{/key}
    {:else if width > 0 && height > 0}
      <Whole {...parts} {frame} {cachedUntil} {columns} {span} />
    {/if}
  </div>
  <div class="rail column">
    {#if frame && !display.presenting}
      <div class="steps">
        <button
          class="button"
          aria-label="Zoom out"
          disabled={camera.isAtWhole}
          onclick={() => camera.zoomBy(1 / ZOOM_STEP)}
        >
          −
        </button>
        <button
          class="button"
          aria-label="Zoom in"
          disabled={viewState.zoom === 'tokens'}
          onclick={() => camera.zoomBy(ZOOM_STEP)}
        >
          +
        </button>
      </div>
    {/if}
    {#if frame && (zoom !== 'whole' || shownDepth > 0)}
      <Miniature {viewState} {playhead} {selection} {camera} {cachedUntil} />
    {/if}
  </div>
  <div class="all-columns"><StatusLine {...parts} {isWheelZooming} /></div>
</section>

<style>
  .picture {
    display: grid;
    grid-template: minmax(0, 1fr) auto / minmax(0, 1fr) 3.2rem;
    gap: 0.15rem 0.2rem;
    min-width: 0;
    min-height: 0;
  }

  :global([data-presenting]) .picture {
    grid-template-columns: minmax(0, 1fr) 2.2rem;
  }

  .stage {
    position: relative;
    container: picture / size;
    user-select: none;
  }

  .stage :global(.words) {
    user-select: text;
  }

  .outline {
    padding-left: 1rem;
  }

  .rail {
    min-height: 0;
  }

  .steps {
    display: flex;
    gap: 0.15rem;
  }

  .steps button {
    flex: 1;
    height: 1.5rem;
    padding: 0;
    font-size: 1.1rem;
    line-height: 1;
  }
</style>
