<!-- The cost of each call, with the cache misses in red, under one line about the dearest. -->
<script lang="ts">
  import type { BillView } from '../backend';
  import { Canvas, colours, display, type Surface } from '../draw';
  import { dollars, integer } from '../format';
  import type { Calls } from '../layout';
  import { getLinks } from '../links';
  import type { Needs } from '../session';
  import Axis from './Axis.svelte';
  import { showBilledCall } from './billed-call';

  /** A click this near to a bar means that bar. */
  const REACH_REM = 0.3;

  const { viewState, calls, bill }: Needs<'viewState'> & { calls: Calls; bill: BillView } =
    $props();
  const links = getLinks();
  const misses = $derived(new Set(bill.missing_calls));
  const top = $derived(bill.costs.reduce<number>((most, cost) => Math.max(most, cost ?? 0), 0));
  const dearest = $derived(bill.explained[0]);
  const table = $derived([
    ['Call', 'Cost', 'Why'],
    ...bill.explained.slice(0, 10).map(({ call, cost, why }) => [call + 1, cost ?? '', why]),
  ]);

  function draw(surface: Surface): void {
    const pitch = surface.width / bill.costs.length;
    const gap = pitch > 0.6 * surface.rem ? 0.15 * pitch : 0;
    const bar = (call: number, colour: string, least: number): void => {
      const at = call - calls.first;
      const cost = bill.costs[at] ?? null;
      if (cost === null) return;
      const [width, height] = [
        Math.max(pitch - gap, least),
        Math.max(1, (cost / top) * surface.height),
      ];
      const x = Math.min((at + 0.5) * pitch - width / 2, surface.width - width);
      surface.fillColour(colour, { x: Math.max(0, x), y: surface.height - height, width, height });
    };
    bill.costs.forEach((_, at) => bar(calls.first + at, colours.rule, 1));
    misses.forEach((call) => bar(call, colours.alert, 0.17 * surface.rem));
  }

  function pick(x: number, _: number, { width, rem }: Surface): void {
    const at = (x: number): number => Math.max(0, Math.floor((x / width) * bill.costs.length));
    const reach = width / bill.costs.length < rem ? REACH_REM * rem : 0;
    const near = bill.costs.slice(at(x - reach), at(x + reach) + 1).map((cost) => cost ?? 0);
    const call = calls.first + at(x - reach) + Math.max(0, near.indexOf(Math.max(...near)));
    showBilledCall(links, call, misses.has(call));
  }
</script>

<header class="baseline rigid one-line">
  <h2 class="regular">Cost of each call</h2>
  {#if bill.miss_summary}
    <button
      class={['to modest', { alert: misses.size > 0 }]}
      data-test="misses"
      disabled={viewState.table === 'bill'}
      onclick={() => links.follow({ table: 'bill' })}
    >
      {misses.size > 0 ? '▮ ' : ''}{bill.miss_summary}
    </button>
  {/if}
</header>
{#if dearest?.cost && !display.presenting}
  <p class="modest rigid" data-test="dearest">
    Dearest:
    <button class="to" onclick={() => showBilledCall(links, dearest.call, dearest.miss !== null)}>
      call {integer(dearest.call + 1)}
    </button>,
    <strong>{dearest.cost}</strong>. {dearest.why}{dearest.miss
      ? `: ${dearest.miss.tokens} tokens paid for again`
      : ''}.
  </p>
{/if}
<div class="plot rigid" data-test="costs">
  <Canvas label="The dearest calls" {table} {draw} onpick={pick} />
  <Axis ticks={[0, top]} {top} name={(cost) => (cost > 0 ? dollars(cost, 10 * cost) : '0')} />
</div>

<style>
  header {
    gap: 0.8rem;
    margin-top: 0.45rem;
  }

  button:disabled {
    opacity: 1;
    text-decoration: none;
  }

  .plot {
    position: relative;
    height: 2.8rem;
    margin: 0.55rem 0.6rem 0.3rem var(--axis);
    box-shadow: -1px 1px var(--rule);
    user-select: none;
  }

  :global([data-presenting]) .plot {
    flex: 1 1 0;
    min-height: 4rem;
  }
</style>
