<!-- The strategies side by side, beside what really happened. -->
<script lang="ts">
  import type { EvictionView, Lane, ReplayView } from '../backend';
  import type { Frame } from '../session/frame';
  import { mix } from '../session/motion';
  import type { Stage } from '../session/stage.svelte';
  import LaneCard from './LaneCard.svelte';
  import { historyAt, realLane, simulatedLane, type LanePicture } from './lanes';
  import Legend from './Legend.svelte';

  const MOST_AT_FULL_SIZE = 4;

  interface Props {
    stage: Stage;
    replay: ReplayView;
    view: EvictionView;
    onsource: () => void;
  }

  const { stage, replay, view, onsource }: Props = $props();
  const { session, playhead } = $derived(stage);
  const motion = $derived(playhead.motion);

  /** Does the work that the budget has no part in, so that moving the slider skips it. */
  function prepare(frame: Frame | undefined): (lanes: Lane[]) => LanePicture[] {
    if (!frame) return () => [];
    const history = historyAt(replay, frame, session.block);
    const rewind = session.calls.findLastIndex((call, at) => call.rewound && at <= frame.index) + 1;
    const index = Math.min(frame.index, replay.needs.length - 1);
    const real = realLane(history, frame, rewind, session.block);
    return (lanes) => [
      real,
      ...lanes.map((lane) => simulatedLane(lane, history, index, session.block)),
    ];
  }

  function widest(frame: Frame | undefined): number {
    return frame
      ? Math.max(replay.needs[frame.index] ?? 0, frame.call.counted + replay.unlogged)
      : 0;
  }

  const picturesOfLater = $derived(prepare(motion?.later));
  const later = $derived(picturesOfLater(view.lanes));
  const earlier = $derived(playhead.moving ? prepare(motion?.earlier)(view.lanes) : later);
  const shown = $derived(playhead.frame === motion?.later ? later : earlier);
  const scale = $derived(
    Math.max(
      view.budget,
      mix(widest(motion?.earlier), widest(motion?.later), playhead.phases.arrive),
    ),
  );
  const compact = $derived(view.lanes.length > MOST_AT_FULL_SIZE);
  const marked = $derived({
    selected: stage.selected,
    followed: new Set(view.fact_blocks),
    pinned: new Set(stage.eviction.options.pinned_blocks),
  });
</script>

<div class="panel">
  <div class={['lanes', { compact }]}>
    {#each later as picture, index (picture.strategy)}
      {const lane = $derived(view.lanes[index - 1])}
      <LaneCard
        {stage}
        {lane}
        {scale}
        {marked}
        {compact}
        {onsource}
        earlier={earlier[index] ?? picture}
        later={picture}
        shown={shown[index] ?? picture}
        budget={view.budget}
        fate={lane ? lane.simulation.fate : view.real_fate}
        misses={lane?.simulation.misses ?? view.real_misses}
      />
    {/each}
  </div>
  <footer>
    <Legend
      history={later.flatMap(({ history, packed }, index) => (index === 0 ? history : packed))}
    />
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
    font-size: 0.8rem;
  }
</style>
