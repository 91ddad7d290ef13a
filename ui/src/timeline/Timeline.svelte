<script lang="ts">
  import { onDestroy } from 'svelte';

  import { Canvas, DataTable, display, type Surface } from '../draw';
  import type { Eviction, Needs } from '../session';
  import { callAt, drawBars, drawMarks, tableOfCalls } from './draw-timeline';
  import Transport from './Transport.svelte';

  interface Props extends Needs<'session' | 'playhead'> {
    /** Given while its budget and misses are to be marked. */
    eviction: Eviction | null;
    ongo: () => void;
  }

  const { session, playhead, eviction, ongo }: Props = $props();

  // Presenting may take the timeline away from under the pointer.
  onDestroy(() => (playhead.scrubbing = false));

  function bars(surface: Surface): void {
    if (session.calls.length > 0) drawBars(surface, session);
  }

  function marks(surface: Surface): void {
    const { calls, peak } = session;

    const [budget, misses] = [eviction?.view?.budget ?? null, eviction?.missMarks ?? []];
    if (calls.length > 0)
      drawMarks(surface, { calls, peak, budget, misses, index: playhead.index });
  }

  function scrub(event: PointerEvent & { currentTarget: HTMLElement }): void {
    if (event.buttons !== 1) return;
    if (event.type === 'pointerdown') event.currentTarget.setPointerCapture(event.pointerId);
    else if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
    else playhead.scrubbing = true;
    const { left, width } = event.currentTarget.getBoundingClientRect();
    playhead.jumpTo(callAt(event.clientX - left, session.calls.length, width, display.rem));
  }
</script>

<footer class="rigid">
  <Transport {playhead} calls={session.calls.length} {ongo} />
  <div
    class="chart grows"
    role="slider"
    tabindex="0"
    aria-label="Timeline"
    aria-valuemin="1"
    aria-valuemax={session.calls.length}
    aria-valuenow={playhead.index + 1}
    aria-valuetext="Call {playhead.index + 1}"
    onpointerdown={scrub}
    onpointermove={scrub}
    onlostpointercapture={() => (playhead.scrubbing = false)}
  >
    <Canvas label="The size of each call" table={null} draw={bars} />
    <Canvas label="The playhead" table={null} draw={marks} />
  </div>
  {#if !session.isCounting}
    <DataTable caption="The size of each call" table={tableOfCalls(session.calls)} />
  {/if}
</footer>

<style>
  /* The timeline stays in view when the page scrolls. */
  footer {
    position: sticky;
    bottom: 0;
    display: flex;
    gap: 1.4rem;
    height: 6.3rem;
    padding: 0.45rem var(--margin) 0.15rem;
    border-top: 1px solid var(--line);
    background: var(--card);
    user-select: none;
  }

  .chart {
    display: grid;
    cursor: pointer;
    touch-action: none;
  }

  .chart > :global(*) {
    grid-area: 1 / 1;
  }

  /* The playhead's frame already shows where the keys act. */
  .chart:focus-visible {
    outline: 1px dotted var(--quiet);
  }
</style>
