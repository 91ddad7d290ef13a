<!-- Every block as a layer over the calls that carried it. A click leads to it, and a drag selects calls. -->
<script lang="ts">
  import { isPage, type BlockId } from '../backend';
  import {
    Canvas,
    display,
    drawStrata,
    roundScale,
    roundTicksBetween,
    type Surface,
  } from '../draw';
  import { clamp, integer } from '../format';
  import { drawnTokens, ownerAt, strataOf, UNLOGGED, type Calls } from '../layout';
  import { getLinks } from '../links';
  import type { Needs } from '../session';
  import { tableOfCalls } from '../timeline/draw-timeline';
  import Axis from './Axis.svelte';
  import { briefly, compactionMarks, leftOf, limitRuns, topOf } from './chart-marks';

  /** A shorter move of the pointer is a click. */
  const LEAST_DRAG_REM = 0.4;
  const LABEL_REM = 7;

  interface Props extends Needs<'session' | 'playhead'> {
    calls: Calls;
    litBlocks: readonly BlockId[];
    litCalls: Calls | null;
    pointed: { call: number; owner: number } | null;
  }

  let {
    session,
    playhead,
    calls: given,
    litBlocks,
    litCalls,
    pointed = $bindable(),
  }: Props = $props();
  const links = getLinks();
  let width = $state(0);
  let height = $state(0);
  let drag = $state.raw<{ from: number; to: number } | null>(null);

  // An equal range in a new object must not paint the layers again.
  const { first, end } = $derived(given);
  const calls = $derived({ first, end });
  const limits = $derived(limitRuns(session.calls, calls));
  const peak = $derived(
    session.calls.slice(first, end).reduce((most, call) => Math.max(most, drawnTokens(call)), 0),
  );
  const top = $derived(topOf(peak, limits));
  const strata = $derived.by(() => {
    const pixels = (length: number): number => Math.round(length * display.pixelRatio);
    return strataOf(session.calls, session.block, calls, {
      width: pixels(width),
      height: pixels(height),
      top,
    });
  });
  const callsPerRem = $derived(((end - first) * display.rem) / Math.max(1, width));
  const lit = $derived(litBlocks.length > 0 ? new Set(litBlocks) : null);
  const tokenTicks = $derived(
    roundScale(top).filter((_, at) => at % 2 === 0 || height > 7 * display.rem),
  );

  const callAt = (x: number): number =>
    clamp(first + Math.floor((x / width) * (end - first)), first, end - 1);
  const dragged: Calls | null = $derived.by(() => {
    if (!drag || Math.abs(drag.to - drag.from) < LEAST_DRAG_REM * display.rem) return null;
    const [from, to] = [callAt(drag.from), callAt(drag.to)];
    return { first: Math.min(from, to), end: Math.max(from, to) + 1 };
  });
  const band = $derived(dragged ?? litCalls);

  function draw(surface: Surface): void {
    const chosen = lit;
    drawStrata(surface, strata, session.block, chosen ? (owner) => chosen.has(owner) : undefined);
  }

  function follow(event: PointerEvent & { currentTarget: HTMLElement }): void {
    const box = event.currentTarget.getBoundingClientRect();
    const [x, y] = [event.clientX - box.left, event.clientY - box.top];
    pointed = ownerAt(strata, x * display.pixelRatio, y * display.pixelRatio);
    if (event.type === 'pointerdown' && event.button === 0) {
      event.currentTarget.setPointerCapture(event.pointerId);
      drag = { from: x, to: x };
    } else if (drag && !isPage) drag = { ...drag, to: x };
  }

  function release(): void {
    const [range, target] = [dragged, drag && pointed];
    drag = pointed = null;
    if (range) links.follow({ range: { first: range.first + 1, last: range.end } });
    else if (target && target.owner >= 0) links.toBlock(target.owner, target.call);
    else if (target?.owner === UNLOGGED) links.toUnlogged(target.call);
    else if (target) links.toCall(target.call);
  }

  function showCompaction(call: number): void {
    links.follow({ table: 'compactions', select: null });
    playhead.jumpTo(call);
  }
</script>

{#snippet stretch(kind: string, { first: from, end: to }: Calls)}
  <div
    class={kind}
    style:left={leftOf(Math.max(from, first), calls)}
    style:right="calc(100% - {leftOf(Math.min(to, end), calls)})"
  ></div>
{/snippet}

<div class="chart column">
  <div class="above small rigid">
    {#each compactionMarks(session.calls, calls, callsPerRem) as mark (mark.first)}
      <button
        class="alert one-line"
        data-compaction={mark.first + 1}
        aria-label="The compaction before call {mark.first + 1}"
        title="What did this compaction drop?"
        style:left={leftOf(mark.first, calls)}
        onclick={() => showCompaction(mark.first)}
      >
        ▼{#if mark.end - mark.first > LABEL_REM * callsPerRem}&nbsp;<span class="to">
            compaction
          </span>{/if}
      </button>
    {/each}
  </div>
  <div
    class="plot grows"
    data-test="layers"
    role="presentation"
    bind:clientWidth={width}
    bind:clientHeight={height}
    onpointerdown={follow}
    onpointermove={follow}
    onpointerup={release}
    onpointerleave={() => (pointed = null)}
    onpointercancel={() => (drag = null)}
  >
    <div class="layers">
      <Canvas label="The size of each call" table={tableOfCalls(session.calls)} {draw} />
    </div>
    <Axis ticks={tokenTicks} {top} name={briefly} />
    {#each limits as limit, at (limit.first)}
      {const isAbove = $derived(limit.window > top)}
      <div
        class={['limit small one-line', { isAbove }]}
        style:top="{Math.max(0, 100 - (100 * limit.window) / top)}%"
        style:left={leftOf(limit.first, calls)}
        style:right="calc(100% - {leftOf(limit.end, calls)})"
      >
        {#if at === 0 || limit.end - limit.first > 2 * LABEL_REM * callsPerRem}
          <span>
            {isAbove ? '↑' : ''}
            {limit.isAssumed ? 'assumed limit' : 'limit'}
            {integer(limit.window)}
          </span>
        {/if}
      </div>
    {/each}
    {#if band && band.end > first && band.first < end}{@render stretch('band', band)}{/if}
    {#if playhead.index >= first && playhead.index < end}
      {@render stretch('cursor', { first: playhead.index, end: playhead.index + 1 })}
    {/if}
  </div>
  <div class="below small quiet rigid">
    <span class="unit">call</span>
    {#each roundTicksBetween(first + 1, end) as tick (tick)}
      <button
        style:left={leftOf(tick - 0.5, calls)}
        aria-label="Call {tick}"
        onclick={() => links.toCall(tick - 1)}
      >
        {integer(tick)}
      </button>
    {/each}
  </div>
</div>

<style>
  .chart {
    flex: 1 1 0;
    min-height: 7rem;
    margin: 0 0.6rem 0 var(--axis);
    user-select: none;
  }

  .above,
  .below {
    position: relative;
    height: 1.45em;
  }

  .above button {
    position: absolute;
    bottom: 0;
    margin-left: -0.45em;
  }

  .below > * {
    position: absolute;
    top: 0.25em;
    translate: -50%;
  }

  .below .unit {
    right: calc(100% + 0.5rem);
    top: 0.45em;
    translate: none;
  }

  .plot {
    position: relative;
    box-shadow: -1px 1px var(--rule);
    cursor: crosshair;
    touch-action: pan-y;
  }

  .layers,
  .band,
  .cursor {
    position: absolute;
    inset: 0;
  }

  .limit {
    position: absolute;
    border-top: 0.08rem dashed var(--ink);
  }

  .isAbove {
    border-color: transparent;
  }

  .limit span {
    padding: 0 0.3rem;
    background: var(--page);
  }

  .band {
    min-width: 3px;
    border-inline: 0.1rem solid var(--accent);
    background: #5468ff30;
  }

  /* The call that the other views show. */
  .cursor {
    top: 100%;
    bottom: -0.25rem;
    min-width: 0.25rem;
    background: var(--ink);
  }
</style>
