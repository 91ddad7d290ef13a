<!-- The strategies that are shown, each in its frame. -->
<script lang="ts">
  import { untrack } from 'svelte';

  import type { EvictionView, ReplayView } from '../backend';
  import { display } from '../draw';
  import type { Motion } from '../layout';
  import type { Needs } from '../session';
  import { historyAt } from './simulated';
  import Strategy from './Strategy.svelte';

  interface Props extends Needs<'session' | 'playhead' | 'selection' | 'eviction'> {
    motion: Motion;
    replay: ReplayView;
    view: EvictionView;
  }

  const RESTING_MILLISECONDS = 200;

  const { motion, replay, view, ...parts }: Props = $props();
  const { playhead, eviction } = $derived(parts);
  const { without } = $derived(eviction.options);
  // The histories do not depend on the budget, so a move of the slider does not make them again.
  const later = $derived(historyAt(replay, motion.later, without));
  const earlier = $derived(playhead.moving ? historyAt(replay, motion.earlier, without) : later);

  // While the slider moves, the frames leave out their letters, which take most of the time.
  let restingBudget = $state(untrack(() => view.budget));
  const budget = $derived(view.budget);
  $effect(() => {
    const latest = budget;
    const timer = setTimeout(() => (restingBudget = latest), RESTING_MILLISECONDS);
    return () => clearTimeout(timer);
  });
  const isHurried = $derived(
    playhead.scrubbing || (budget !== restingBudget && !display.presenting),
  );
</script>

<div class="frames" data-budget={view.budget}>
  {#each eviction.shown as lane (lane.strategy.name)}
    <Strategy
      {...parts}
      {view}
      {lane}
      {earlier}
      {later}
      {isHurried}
      isAlone={eviction.shown.length === 1}
    />
  {:else}
    <p class="quiet">{view.rule_fault ? 'Your rule runs once its fault is mended.' : ''}</p>
  {/each}
</div>

<style>
  .frames {
    display: grid;
    grid-auto-columns: minmax(0, 1fr);
    grid-auto-flow: column;
    gap: 1.1rem;
    min-height: 0;
  }

  @container screen (width < 40rem) {
    .frames {
      grid-auto-flow: row;
      grid-auto-rows: minmax(0, 1fr);
      gap: 0;
    }
  }
</style>
