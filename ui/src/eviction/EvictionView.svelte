<script lang="ts">
  import { untrack } from 'svelte';

  import { estimate, figure } from '../format';
  import Inspector from '../inspector/Inspector.svelte';
  import { copyAmong, type Frame } from '../session/frame';
  import { mix } from '../session/motion';
  import type { Stage } from '../session/stage.svelte';
  import DigestPanel from './DigestPanel.svelte';
  import LaneCard from './LaneCard.svelte';
  import { historyAt, realLane, simulatedLane, type LanePicture } from './lanes';
  import Legend from './Legend.svelte';

  const { stage }: { stage: Stage } = $props();
  const { session, playhead, eviction } = $derived(stage);
  const { replay, view } = $derived(eviction);
  const motion = $derived(playhead.motion);
  const isCounting = $derived(session.latest.session.uncounted > 0);

  $effect(() => {
    void session.latest.revision;
    if (!isCounting) untrack(() => eviction.refresh());
  });

  // The simulation lags a moment behind the session, whose file may have been replaced meanwhile.
  const isUsable = $derived(
    replay?.changes.every((changes) =>
      changes.every(({ insert }) => insert.every((id) => id < session.blocks.length)),
    ),
  );

  function picturesOf(frame: Frame | undefined): LanePicture[] {
    if (!frame || !replay || !view || !isUsable) return [];
    const history = historyAt(replay, frame, session.block);
    const rewind = session.calls.findLastIndex((call, at) => call.rewound && at <= frame.index) + 1;
    const index = Math.min(frame.index, replay.needs.length - 1);
    return [
      realLane(history, frame, rewind, session.block),
      ...view.lanes.map((lane) => simulatedLane(lane, history, index, session.block)),
    ];
  }

  const later = $derived(picturesOf(motion?.later));
  const earlier = $derived(playhead.moving ? picturesOf(motion?.earlier) : later);
  const shown = $derived(playhead.frame === motion?.later ? later : earlier);
  const needAt = (frame: Frame | undefined): number =>
    Math.max(
      replay?.needs[frame?.index ?? 0] ?? 0,
      (frame?.call.counted ?? 0) + (replay?.unlogged ?? 0),
    );
  const scale = $derived(
    Math.max(
      view?.budget ?? 1,
      mix(needAt(motion?.earlier), needAt(motion?.later), playhead.phases.arrive),
    ),
  );
  const digestLane = $derived(view?.lanes.find((lane) => lane.strategy === eviction.openDigest));

  /** A copy that compaction loaded is not replayed, so its original stands for it. */
  const selected = $derived.by(() => {
    const history = (shown[0]?.history ?? []).flatMap(({ block }) => block ?? []);
    const id = stage.selected;
    return id === null || history.includes(id) ? id : (copyAmong(history, id, session.block) ?? id);
  });

  /** What a lane's strategy does to the selected block. */
  function fateIn(picture: LanePicture): string {
    const lane = view?.lanes.find(({ strategy }) => strategy === picture.strategy);
    if (!lane || selected === null || !picture.history.some(({ block }) => block === selected))
      return '';
    const removal = lane.simulation.removals.find(({ block }) => block === selected);
    return removal
      ? `The selected block goes at call ${removal.call + 1}.`
      : 'The selected block is never removed.';
  }
</script>

{#if replay && view && later.length > 0}
  <div class="controls">
    <label class="quiet" for="budget">Budget</label>
    <input
      id="budget"
      type="range"
      min={replay.smallest_budget}
      max={replay.largest_budget}
      step={replay.budget_step}
      value={eviction.budget}
      style:--filled="{(100 * (eviction.budget - replay.smallest_budget)) /
        (replay.largest_budget - replay.smallest_budget)}%"
      oninput={(event) => eviction.setBudget(event.currentTarget.valueAsNumber)}
      onpointerup={(event) => event.currentTarget.blur()}
    />
    <strong class="budget" data-test="budget">{figure(eviction.budget)} tokens</strong>
    <span class="needs">
      Call {playhead.index + 1} needs {estimate(replay.needs[playhead.index] ?? 0)} to keep everything
    </span>
  </div>

  <div class={['columns', { inspecting: stage.selected !== null || digestLane }]}>
    <div class="lanes">
      {#each later as picture, index (picture.strategy)}
        {const current = $derived(shown[index] ?? picture)}
        <LaneCard
          {stage}
          earlier={earlier[index] ?? picture}
          later={picture}
          shown={current}
          {scale}
          {selected}
          budget={view.budget}
          fate={fateIn(current)}
        />
      {/each}
    </div>
    {#if stage.selected !== null}
      <Inspector {stage} id={stage.selected} />
    {:else if digestLane}
      <DigestPanel {stage} lane={digestLane} budget={view.budget} />
    {/if}
  </div>

  <footer>
    <Legend history={later[0]?.history ?? []} />
    <p class="quiet">
      Sizes are by our count. A turn is a prompt and its calls.
      {#if replay.hides_instructions}
        Instruction files are not in this log, so their eviction cannot be shown.
      {:else}
        A replay cannot tell what the model would have done.
      {/if}
    </p>
  </footer>
{:else}
  <p class="waiting quiet">
    {motion ? 'Counting tokens…' : 'There is nothing to evict before the first call.'}
  </p>
{/if}

<style>
  .controls {
    display: flex;
    align-items: center;
    gap: 1rem;
    height: 3.6rem;
    padding: 0 var(--margin);
    font-size: 1.15rem;
    white-space: nowrap;
  }

  input {
    flex: 0 1 28rem;
    min-width: 6rem;
    height: 1.4rem;
    margin: 0;
    background: none;
    -webkit-appearance: none;
    appearance: none;
  }

  input::-webkit-slider-runnable-track {
    height: 0.34rem;
    border-radius: 1rem;
    background: linear-gradient(to right, var(--ink) var(--filled), var(--line) var(--filled));
  }

  input::-webkit-slider-thumb {
    width: 1.34rem;
    height: 1.34rem;
    margin-top: -0.5rem;
    border: 0;
    border-radius: 50%;
    background: var(--ink);
    -webkit-appearance: none;
  }

  /* Fixed widths keep the slider still while its figures change. */
  .budget {
    flex: 1 0 12.6rem;
    font-size: 1.6rem;
    font-weight: 800;
    font-variant-numeric: tabular-nums;
  }

  .needs {
    flex: 0 0 21.5em;
    font-weight: 650;
    text-align: right;
  }

  .columns {
    display: grid;
    flex: 1 1 0;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr);
    gap: 0.5rem;
    min-height: 0;
    padding: 0 0.8rem;
  }

  .inspecting {
    grid-template-columns: minmax(0, 1.7fr) minmax(0, 1fr);
  }

  .lanes {
    display: grid;
    grid-auto-rows: minmax(0, 1fr);
    gap: 0.35rem;
  }

  footer {
    display: grid;
    gap: 0.2rem;
    padding: 0.45rem var(--margin);
    font-size: 0.8rem;
  }

  .waiting {
    flex: 1;
    padding: 1.4rem var(--margin);
    font-size: 1.3rem;
  }

  @media (max-aspect-ratio: 3/2) {
    .needs {
      font-size: 0.92rem;
    }
  }
</style>
