<!-- The strategies that are shown, each in its frame. -->
<script lang="ts">
  import type { EvictionView, ReplayView } from '../backend';
  import type { Motion } from '../layout';
  import type { Needs } from '../session';
  import { historyAt } from './simulated';
  import Strategy from './Strategy.svelte';

  interface Props extends Needs<'session' | 'playhead' | 'selection' | 'eviction'> {
    motion: Motion;
    replay: ReplayView;
    view: EvictionView;
  }

  const { motion, replay, view, ...parts }: Props = $props();
  const { playhead, eviction } = $derived(parts);
  const { without } = $derived(eviction.options);
  // The histories do not depend on the budget, so a move of the slider does not make them again.
  const later = $derived(historyAt(replay, motion.later, without));
  const earlier = $derived(playhead.moving ? historyAt(replay, motion.earlier, without) : later);
</script>

<div class="frames" data-budget={view.budget}>
  {#each eviction.shown as lane (lane.strategy.name)}
    <Strategy {...parts} {view} {lane} {earlier} {later} isAlone={eviction.shown.length === 1} />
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
</style>
