<script lang="ts">
  import Canvas from '../draw/Canvas.svelte';
  import { ALERT, CARD, INK, LINE, QUIET, WELL } from '../draw/paints';
  import { drawStrip, highlightIn } from '../draw/strip';
  import type { Box, Surface } from '../draw/surface';
  import { estimate, figure, total } from '../format';
  import type { Frame } from '../session/frame';
  import { mix, type Motion } from '../session/motion';
  import { blendSegments, segmentAt } from '../session/segments';
  import type { Stage } from '../session/stage.svelte';
  import WindowLimit from './WindowLimit.svelte';

  const { stage, motion }: { stage: Stage; motion: Motion } = $props();
  const { session, playhead } = $derived(stage);
  const { earlier, later } = $derived(motion);
  const leave = $derived(playhead.phases.leave);
  const rise = $derived(playhead.phases.rise);
  const shown = $derived(playhead.counted ?? later);
  const call = $derived(shown.call);

  const blend = $derived(blendSegments(motion, session.block));
  const segments = $derived(blend(leave, rise));
  const drawn = $derived(segments.reduce((sum, segment) => sum + segment.tokens, 0));
  const overshootOf = ({ call }: Frame): number => Math.max(0, call.counted - call.tokens);
  const tokens = $derived(
    Math.max(0, Math.round(drawn - mix(overshootOf(earlier), overshootOf(later), rise))),
  );
  const scale = $derived(
    call.limit ? Math.max(call.limit.window, drawn) : Math.max(session.peak, 1),
  );

  const growth = $derived.by(() => {
    const { new: added, sent_again: again, removed, reported } = call.growth;
    if (shown.index === 0) return 'everything is new';
    const parts = [
      `${reported ? '+' : ''}${total(added, reported)} new`,
      `${total(again, reported)} sent again`,
    ];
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
      const reserved = `${figure(limit.reserve)} for the reply`;
      surface.wash(CARD, whole);
      surface.wash(WELL, span(allowance, limit.window));
      surface.label(
        [reserved, `reply: ${figure(limit.reserve)}`, 'reply'],
        QUIET,
        span(allowance, limit.window),
        0.85,
      );
      const free = `${approximately}${figure(limit.free)} free`;
      const isReserveNarrow = span(allowance, limit.window).width < 5.5 * rem;
      const choices = isReserveNarrow ? [`${free}, and ${reserved}`, free] : [free];
      if (!playhead.moving) surface.label(choices, QUIET, span(drawn, allowance), 0.92, 'left');
      const x = span(allowance, allowance).x;
      if (limit.reserve > 0) surface.dashes(QUIET, [x, 0], [x, height], 0.06);
    }
    drawStrip(surface, segments, whole, scale);
    if (drawn > tokens + 1) markOvershoot(surface, span(tokens, drawn));
    if (limit && tokens > limit.window) {
      surface.outline(ALERT, span(limit.window, tokens), 0.2);
      surface.wash(INK, { ...span(limit.window, tokens), width: 0.15 * rem });
    }
    highlightIn(surface, segments, whole, scale, stage.selected);
    if (limit) surface.outline(LINE, whole, 0.04, 0.35);
  }

  /** Blocks are never shrunk to fit a total, so the part beyond it is marked as a counting difference. */
  function markOvershoot(surface: Surface, box: Box): void {
    const band = { ...box, y: box.height * 0.56, height: box.height * 0.44 };
    const tag = { ...band, width: 9 * surface.rem };
    surface.fill('remainder', band);
    if (tag.width < band.width) {
      surface.wash(CARD, tag);
      surface.label(['our count runs this high'], INK, tag, 0.72);
    }
    surface.wash(INK, { ...box, width: Math.min(box.width, 0.12 * surface.rem) });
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
