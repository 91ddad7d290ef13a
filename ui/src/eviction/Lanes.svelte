<!-- The strategies side by side, beside what really happened. -->
<script lang="ts">
  import { untrack } from 'svelte';

  import type { EvictionView, Lane, ReplayView } from '../backend';
  import { drawnTokens, mix, type Frame, type Motion } from '../layout';
  import type { Needs } from '../session';
  import LaneCard from './LaneCard.svelte';
  import { historyAt, realLane, simulatedLane, type LanePicture } from './lanes';
  import Legend from './Legend.svelte';

  const MOST_AT_FULL_SIZE = 4;
  const RESTING_MILLISECONDS = 200;

  interface Props extends Needs<'session' | 'playhead' | 'selection' | 'eviction'> {
    motion: Motion;
    replay: ReplayView;
    view: EvictionView;
    onsource: () => void;
  }

  const { session, playhead, selection, eviction, motion, replay, view, onsource }: Props =
    $props();

  /** Does the work that does not depend on the budget once, and not at each move of the slider. */
  function prepare(frame: Frame): (lane?: Lane) => LanePicture {
    const history = historyAt(replay, frame, session.block);
    const rewind = session.calls.findLastIndex((call, at) => call.rewound && at <= frame.index) + 1;
    const index = Math.min(frame.index, replay.needs.length - 1);
    const real = realLane(history, frame, rewind, session);
    return (lane) => (lane ? simulatedLane(lane, history, index, session.block) : real);
  }

  function widest(frame: Frame): number {
    return Math.max(replay.needs[frame.index] ?? 0, drawnTokens(frame.call));
  }

  const later = $derived(prepare(motion.later));
  const earlier = $derived(playhead.moving ? prepare(motion.earlier) : later);
  const needed = $derived(
    mix(widest(motion.earlier), widest(motion.later), playhead.phases.arrive),
  );
  const paints = $derived([
    ...new Set(
      [...later().history, ...later().packed]
        .filter(({ tokens }) => tokens > 0)
        .map(({ paint }) => paint),
    ),
  ]);
  const hasDigest = $derived(view.lanes.some(({ simulation }) => simulation.digests.length > 0));

  // Lanes that are scrolled out of view catch up when the slider rests.
  let resting = $state.raw(untrack(() => view));
  $effect(() => {
    const latest = view;
    const timer = setTimeout(() => (resting = latest), RESTING_MILLISECONDS);
    return () => clearTimeout(timer);
  });

  const compact = $derived(view.lanes.length > MOST_AT_FULL_SIZE);
  const marked = $derived({
    selected: selection.block,
    followed: new Set(view.fact_blocks),
    pinned: new Set(eviction.options.pinned_blocks),
  });
</script>

<div class="panel">
  <div class={['lanes', { compact }]} data-budget={view.budget}>
    {#each [null, ...view.lanes.map((lane) => lane.strategy.name)] as strategy (strategy)}
      <LaneCard
        {playhead}
        {selection}
        {eviction}
        {strategy}
        latest={view}
        {resting}
        pictures={{ earlier, later }}
        {needed}
        {marked}
        {compact}
        {onsource}
      />
    {/each}
  </div>
  <footer class="small">
    <Legend paints={hasDigest ? [...paints, 'summary'] : paints} />
    {#if replay.hides_instructions}
      <p class="quiet">Instruction files are not in this log, so their eviction cannot be shown.</p>
    {/if}
  </footer>
</div>

<style>
  .panel {
    display: grid;
    grid-template-rows: minmax(0, 1fr) auto;
    min-height: 0;
  }

  .lanes {
    display: grid;
    grid-auto-rows: minmax(min-content, 1fr);
    gap: 0.3rem;
    overflow-y: auto;
  }

  .compact {
    gap: 0.15rem;
  }

  footer {
    display: grid;
    gap: 0.15rem;
    padding: 0.4rem 0.5rem 0;
  }
</style>
