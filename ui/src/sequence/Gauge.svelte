<script lang="ts">
  import Canvas from '../draw/Canvas.svelte';
  import { ALERT, CARD, INK, LINE, QUIET, WELL } from '../draw/paints';
  import { drawStrip, highlightIn } from '../draw/strip';
  import type { Box, Surface } from '../draw/surface';
  import { estimate, figure, total } from '../format';
  import { mix, type Motion } from '../session/motion';
  import { blendSegments, segmentAt } from '../session/segments';
  import type { Stage } from '../session/stage.svelte';
  import WindowLimit from './WindowLimit.svelte';

  const { stage, motion }: { stage: Stage; motion: Motion } = $props();
  const { session, playhead } = $derived(stage);
  const { earlier, later } = $derived(motion);
  const leave = $derived(playhead.phases.leave);
  const rise = $derived(playhead.phases.rise);
  const shown = $derived(playhead.frame ?? later);
  const call = $derived(shown.call);

  const blend = $derived(blendSegments(motion, session.block));
  const segments = $derived(blend(leave, rise));
  const tokens = $derived(Math.round(mix(earlier.call.tokens, later.call.tokens, rise)));
  const scale = $derived(
    call.limit ? Math.max(call.limit.window, tokens) : Math.max(session.peak, 1),
  );

  const growth = $derived.by(() => {
    const { new: added, sent_again: again, removed, reported } = call.growth;
    if (shown.index === 0) return 'everything is new';
    const parts = [`+${total(added, reported)} new`, `${total(again, reported)} sent again`];
    if (removed > 0) parts.push(`${estimate(removed)} removed`);
    return parts.join(' · ');
  });

  function draw(surface: Surface): void {
    const { pen, width, height, rem } = surface;
    const whole = { x: 0, y: 0, width, height };
    const span = (from: number, to: number): Box => ({
      ...whole,
      x: (from / scale) * width,
      width: ((to - from) / scale) * width,
    });
    const limit = call.limit;
    pen.roundRect(0, 0, width, height, 0.35 * rem);
    pen.clip();

    if (limit) {
      const allowance = limit.window - limit.reserve;
      const approximately = call.reported ? '' : '≈';
      surface.wash(CARD, whole);
      surface.wash(WELL, span(allowance, limit.window));
      surface.label(
        [`${figure(limit.reserve)} for the reply`, 'for the reply', 'reply'],
        QUIET,
        span(allowance, limit.window),
        0.85,
      );
      surface.label(
        [`${approximately}${figure(limit.free)} free`],
        QUIET,
        span(tokens, allowance),
        0.92,
        'left',
      );
      const x = span(allowance, allowance).x;
      if (limit.reserve > 0) surface.dashes(QUIET, [x, 0], [x, height], 0.06);
    }
    // Where our estimates run high, the bar still ends at the provider's total.
    pen.save();
    pen.beginPath();
    pen.rect(0, 0, Math.max(2, span(0, tokens).width), height);
    pen.clip();
    drawStrip(surface, segments, whole, scale);
    pen.restore();
    if (limit && tokens > limit.window) {
      surface.outline(ALERT, span(limit.window, tokens), 0.2);
      surface.wash(INK, { ...span(limit.window, tokens), width: 0.15 * rem });
    }
    highlightIn(surface, segments, whole, scale, stage.selected);
    if (limit) surface.outline(LINE, whole, 0.04, 0.35);
  }

  function pick(x: number, _y: number, { width }: Surface): void {
    stage.select(segmentAt(segments, (x / width) * scale)?.block ?? null);
  }
</script>

<section aria-label="The budget gauge">
  <p>
    <strong class="total" data-test="total">{total(tokens, call.reported)}</strong>
    <span class="source quiet">
      <span class="clipped">
        tokens, {call.reported ? 'reported by the provider' : 'by our count'},
      </span>
      <WindowLimit limit={call.limit} />
    </span>
    <span class="growth"><span class="number">Call {shown.index + 1}:</span> {growth}</span>
  </p>
  <div class="bar">
    <Canvas label="{figure(call.tokens)} tokens, by kind and in order" {draw} onpick={pick} />
  </div>
</section>

<style>
  section {
    padding: 0.45rem var(--margin) 0.7rem;
  }

  p {
    display: flex;
    align-items: baseline;
    gap: 0.6rem;
    height: 2.7rem;
    white-space: nowrap;
  }

  .total {
    font-size: 2.1rem;
    font-weight: 800;
    font-variant-numeric: tabular-nums;
    letter-spacing: -0.02em;
  }

  .source {
    display: flex;
    flex: 1;
    align-items: baseline;
    gap: 0.3em;
    min-width: 0;
    font-size: 1.05rem;
  }

  .growth {
    font-size: 1.12rem;
    font-weight: 650;
  }

  .bar {
    height: 2rem;
  }

  @media (max-aspect-ratio: 3/2) {
    .source,
    .growth {
      font-size: 0.92rem;
    }

    .number {
      display: none;
    }
  }
</style>
