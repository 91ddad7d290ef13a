<script lang="ts">
  import {
    Canvas,
    colours,
    display,
    drawStrip,
    highlightIn,
    markLit,
    tableOfStrip,
    type Box,
    type Surface,
  } from '../draw';
  import { integer } from '../format';
  import {
    ALL_LAYERS,
    drawnTokens,
    isLowerBound,
    layerOf,
    layersShown,
    mix,
    segmentAt,
    sumOfTokens,
    type Frame,
    type Motion,
    type Segment,
  } from '../layout';
  import Counter from '../presenter/Counter.svelte';
  import type { Needs } from '../session';
  import WindowLimit from './WindowLimit.svelte';

  type Props = Needs<'session' | 'viewState' | 'playhead' | 'selection'> & { motion: Motion };

  const { session, viewState, playhead, selection, motion }: Props = $props();
  const { earlier, later } = $derived(motion);
  const shown = $derived(playhead.counted ?? later);
  const call = $derived(shown.call);

  const layers = $derived(layersShown(viewState.filter));
  const isWhole = $derived(layers === ALL_LAYERS);
  const overshootOf = ({ call }: Frame): number => (isWhole ? drawnTokens(call) - call.tokens : 0);

  /** `drawn` is the sum of the segments, and `tokens` the total to show. */
  function measure(
    leave: number,
    rise: number,
  ): { segments: Segment[]; drawn: number; tokens: number } {
    const all = playhead.blend.at(leave, rise);
    const segments = isWhole ? all : all.filter(({ paint }) => layerOf(paint) <= layers);
    const drawn = sumOfTokens(segments);
    const overshoot = mix(overshootOf(earlier), overshootOf(later), rise);
    return { segments, drawn, tokens: Math.max(0, Math.round(drawn - overshoot)) };
  }

  let barWidth = $state(0);
  const pixelsPerToken = $derived(
    (barWidth * display.pixelRatio) / Math.max(call.limit?.window ?? session.peak, 1),
  );
  const leave = $derived(playhead.phases.leave);
  const rise = $derived(playhead.phases.arrive);
  const counter = $derived(measure(leave, rise).tokens);
  /** In a step the counter passes numbers that no call has. */
  const isCallsOwn = $derived(isWhole && counter === call.tokens);
  const drawnLeave = $derived(playhead.blend.snap(leave, pixelsPerToken));
  const drawnRise = $derived(playhead.blend.snap(rise, pixelsPerToken));
  const { segments, drawn, tokens } = $derived(measure(drawnLeave, drawnRise));
  const scale = $derived(
    call.limit ? Math.max(call.limit.window, drawn) : Math.max(session.peak, 1),
  );

  /** Only the log can say that a prefix was cached. */
  const prefix = $derived(
    call.cache_read === null
      ? { tokens: call.unchanged, size: session.size(call.unchanged), name: 'unchanged' }
      : { tokens: call.cache_read, size: integer(call.cache_read), name: 'cached' },
  );

  const source = $derived.by(() => {
    if (!isCallsOwn) return 'between two calls';
    if (isLowerBound(call)) return 'and more that the log lacks';
    return call.reported ? 'reported by the provider' : 'by our count';
  });

  const growth = $derived.by(() => {
    const { new: added, sent_again: again, removed, reported } = call.growth;
    if (!isWhole) return 'more is sent than is shown';
    if (viewState.filter === 'cache') {
      if (call.cache_read === 0) return 'nothing was read from the cache';
      return `${prefix.size} ${prefix.name}, and sent all the same`;
    }
    if (shown.index === 0) return 'everything is new';
    const parts = [
      `${reported ? '+' : ''}${session.size(added, reported)} new`,
      `${session.size(again, reported)} sent again`,
    ];
    if (removed > 0) parts.push(`${session.size(removed)} removed`);
    return parts.join(' · ');
  });

  function draw(surface: Surface): void {
    const { width, height, rem, box: whole } = surface;
    const span = (from: number, to: number): Box => ({
      ...whole,
      x: (from / scale) * width,
      width: ((to - from) / scale) * width,
    });
    const limit = call.limit;

    if (limit) {
      const allowance = limit.window - limit.reserve;
      const reserved = `${integer(limit.reserve)} kept for the reply`;
      surface.fillColour(colours.card, whole);
      const reserve = span(allowance, limit.window);
      surface.fillColour(colours.well, reserve);
      surface.label(
        [reserved, `reply: ${integer(limit.reserve)}`, 'reply'],
        colours.quiet,
        reserve,
        0.85,
      );
      const bound = isLowerBound(call) ? 'at most ' : '';
      const free = `${bound}${session.size(limit.free, call.reported)} free`;
      const isReserveNarrow = reserve.width < 5.5 * rem;
      const choices =
        isReserveNarrow && limit.reserve > 0 ? [`${free}, and ${reserved}`, free] : [free];
      if (!playhead.moving && isCallsOwn)
        surface.label(choices, colours.quiet, span(drawn, allowance), 0.92, 'left');
      const { x } = reserve;
      if (limit.reserve > 0) surface.dashes(colours.quiet, [x, 0], [x, height], 0.06);
    }
    if (viewState.filter === 'plain') surface.fillColour(colours.quiet, span(0, drawn));
    else drawStrip(surface, segments, whole, scale);
    if (viewState.filter === 'cache') markCached(surface, span(0, prefix.tokens));
    if (drawn > tokens + 1) markOvershoot(surface, span(tokens, drawn));
    if (limit && tokens > limit.window) {
      surface.outline(colours.alert, span(limit.window, tokens), 0.2);
      surface.fillColour(colours.ink, { ...span(limit.window, tokens), width: 0.15 * rem });
    }
    highlightIn(surface, segments, whole, scale, selection.block);
    if (!playhead.moving) markLit(surface, segments, whole, scale, selection.lit);
    surface.roundCorners(0.35);
  }

  /** Blocks are never shrunk to fit a total, so the part beyond it is marked as a counting difference. */
  function markOvershoot(surface: Surface, box: Box): void {
    const band = { ...box, y: box.height * 0.56, height: box.height * 0.44 };
    const tag = { ...band, width: (surface.leastTextSize ? 12.5 : 9) * surface.rem };
    surface.fill('difference', band);
    if (tag.width < band.width) {
      surface.fillColour(colours.card, tag);
      const note = call.remainders.find(({ unlogged }) => !unlogged)?.name ?? '';
      surface.label([note], colours.ink, tag, 0.72);
    }
    surface.fillColour(colours.ink, { ...box, width: Math.min(box.width, 0.12 * surface.rem) });
  }

  function markCached(surface: Surface, box: Box): void {
    const height = Math.max(1.1, surface.leastTextSize + 0.25) * surface.rem;
    const band = { ...box, y: box.height - height, height };
    surface.fillColour(colours.ink, band);
    surface.label([`${prefix.name}: ${prefix.size}`, prefix.name], colours.card, band, 0.85);
  }

  function pick(x: number, _y: number, { width }: Surface): void {
    selection.selectSegment(segmentAt(segments, (x / width) * scale));
  }
</script>

<section aria-label="The budget gauge">
  <p class="baseline one-line">
    <strong class="total" data-test="total">
      {session.size(counter, call.reported && isCallsOwn)}
    </strong>
    <span class="source quiet baseline grows">
      {#if !isWhole}
        tokens in view
      {:else if display.presenting}
        <span class="unit">tokens</span>
        <WindowLimit limit={call.limit} />
        <span class="clipped origin">{call.fidelity === 'authored' ? '· authored' : ''}</span>
      {:else}
        <span class="clipped">
          tokens, {source},
        </span>
        <WindowLimit limit={call.limit} />
      {/if}
    </span>
    {#if session.isText}
      <!-- A text has no calls. -->
    {:else if display.presenting}
      <Counter {session} {playhead} />
    {:else if shown !== later}
      <span class="growth">From call {integer(shown.index + 1)} to {integer(later.index + 1)}</span>
    {:else}
      <span class="growth">
        <span class="call">Call {integer(shown.index + 1)}:</span>
        {growth}
      </span>
    {/if}
  </p>
  <div
    class={['bar', { limited: call.limit }]}
    hidden={session.isText && !call.limit}
    bind:clientWidth={barWidth}
  >
    <Canvas
      label="{integer(call.tokens)} tokens, by kind and in order"
      table={playhead.scrubbing ? null : tableOfStrip(playhead.segmentsOf(shown), session.size)}
      {draw}
      onpick={pick}
    />
  </div>
</section>

<style>
  section {
    padding: 0.2rem var(--margin) 0.45rem;
  }

  p {
    gap: 0.6rem;
    height: 2.7rem;
  }

  .total {
    font-size: 2.1rem;
    font-weight: 800;
    font-variant-numeric: tabular-nums;
    letter-spacing: -0.02em;
  }

  .source {
    gap: 0.3em;
    min-width: 0;
    font-size: 1.05rem;
  }

  .growth {
    font-size: 1.12rem;
    font-weight: 650;
  }

  .bar {
    height: 1.4rem;
  }

  .limited {
    border-radius: 0.35rem;
    outline: 1px solid var(--line);
  }

  @container screen (width < 68rem) {
    .source,
    .growth {
      font-size: var(--modest);
    }

    .call {
      display: none;
    }
  }

  @container screen (width < 50rem) {
    p {
      flex-wrap: wrap;
      row-gap: 0;
      height: auto;
      margin-bottom: 0.3rem;
    }

    .source {
      flex-basis: 12rem;
    }

    .unit,
    .origin {
      display: none;
    }
  }
</style>
