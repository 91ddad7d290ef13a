<script lang="ts">
  import Canvas from '../draw/Canvas.svelte';
  import type { Surface } from '../draw/surface';
  import { type } from '../draw/type.svelte';
  import type { Stage } from '../session/stage.svelte';
  import { callAt, drawTimeline } from './timeline';
  import Transport from './Transport.svelte';

  const { stage }: { stage: Stage } = $props();
  const { session, playhead } = $derived(stage);

  function draw(surface: Surface): void {
    const { calls, peak } = session;
    const budget = stage.view === 'eviction' ? stage.eviction.budget : null;
    if (calls.length === 0) return;
    drawTimeline(surface, {
      calls,
      peak,
      budget,
      misses: stage.view === 'eviction' ? stage.eviction.missMarks : [],
      tenants: session.latest.session.tenants,
      index: playhead.index,
    });
  }

  function scrub(event: PointerEvent & { currentTarget: HTMLElement }): void {
    if (event.buttons !== 1) return;
    if (event.type === 'pointerdown') event.currentTarget.setPointerCapture(event.pointerId);
    else if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
    const { left, width } = event.currentTarget.getBoundingClientRect();
    playhead.jumpTo(callAt(event.clientX - left, session.calls.length, width, type.rem));
  }
</script>

<footer>
  <Transport {stage} />
  <div
    class="chart"
    role="slider"
    tabindex="0"
    aria-label="Timeline"
    aria-valuemin="1"
    aria-valuemax={session.calls.length}
    aria-valuenow={playhead.index + 1}
    onpointerdown={scrub}
    onpointermove={scrub}
  >
    <Canvas label="The size of each call" {draw} />
  </div>
</footer>

<style>
  footer {
    display: flex;
    flex: none;
    gap: 1.4rem;
    height: 6.3rem;
    padding: 0.45rem var(--margin) 0.15rem;
    border-top: 1px solid var(--line);
    background: var(--card);
  }

  .chart {
    flex: 1;
    cursor: pointer;
    touch-action: none;
  }

  /* The playhead's frame already shows where the keys act. */
  .chart:focus-visible {
    outline: 1px dotted var(--quiet);
  }
</style>
