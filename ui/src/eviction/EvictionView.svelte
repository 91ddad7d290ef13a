<script lang="ts">
  import { tick, untrack } from 'svelte';

  import { desktop } from '../backend';
  import Counter from '../chrome/Counter.svelte';
  import Sheet from '../chrome/Sheet.svelte';
  import { type } from '../draw/type.svelte';
  import { figure } from '../format';
  import Inspector from '../inspector/Inspector.svelte';
  import type { Stage } from '../session/stage.svelte';
  import BudgetSlider from './BudgetSlider.svelte';
  import Charts from './Charts.svelte';
  import Compactions from './Compactions.svelte';
  import DigestPanel from './DigestPanel.svelte';
  import { TABS } from './eviction.svelte';
  import Lanes from './Lanes.svelte';
  import Outcomes from './Outcomes.svelte';
  import Scorecard from './Scorecard.svelte';
  import StrategyPicker from './StrategyPicker.svelte';

  const { stage }: { stage: Stage } = $props();
  const { session, playhead, eviction } = $derived(stage);
  const { replay, view, options } = $derived(eviction);
  let isPicking = $state(false);

  $effect(() => {
    const query = eviction.query(stage.selected);
    if (session.latest.session.uncounted === 0) untrack(() => stage.waitFor(eviction.ask(query)));
  });

  // The simulation lags a moment behind the session, whose file may have been replaced meanwhile.
  const isUsable = $derived(
    replay?.changes.flat().every(({ insert }) => insert.every((id) => id < session.blocks.length)),
  );
  const digestLane = $derived(
    view?.lanes.find((lane) => lane.strategy.name === eviction.openDigest),
  );
  const hasRoomBeside = $derived(eviction.tab === 'lanes' || eviction.tab === 'compactions');
  const pins = $derived(options.pinned_blocks.length + options.pinned_categories.length);

  async function showPresets(): Promise<void> {
    isPicking = true;
    await tick();
    document.getElementById('presets')?.scrollIntoView();
  }
</script>

{#if replay && view && isUsable && playhead.motion}
  {#if type.presenting}
    <p class="headline">
      <strong class="number" data-test="budget">{figure(eviction.budget)}</strong>
      <span class="quiet clipped excerpt">
        budget{eviction.phrase && `, following “${eviction.phrase}”`}
      </span>
      <Counter {stage} />
    </p>
  {:else}
    <BudgetSlider {eviction} {replay} call={playhead.index} />
  {/if}
  <div class="tools" hidden={type.presenting}>
    {#each TABS as tab (tab)}
      <button
        class="tab"
        data-panel={tab}
        aria-current={eviction.tab === tab}
        onclick={() => (eviction.tab = tab)}
      >
        {tab}
      </button>
    {/each}
    <input
      type="text"
      id="follow"
      disabled={!desktop}
      aria-label="Follow a phrase"
      placeholder={desktop ? 'Follow a phrase, or select a block' : 'Select a block to mark it'}
      autocomplete="off"
      bind:value={eviction.phrase}
      oninput={() => (eviction.tab = 'lanes')}
    />
    <button class="button" data-test="strategies" onclick={() => (isPicking = true)}>
      Strategies{pins > 0 ? ` · ${pins} pinned` : '…'}
    </button>
  </div>

  <div
    class={['columns', { inspecting: hasRoomBeside && (stage.selected !== null || digestLane) }]}
  >
    {#if eviction.tab === 'lanes'}
      <Lanes {stage} motion={playhead.motion} {replay} {view} onsource={showPresets} />
    {:else if eviction.tab === 'scorecard' && type.presenting}
      <Outcomes {stage} {view} />
    {:else if eviction.tab === 'scorecard'}
      <Scorecard {stage} {view} />
    {:else if eviction.tab === 'chart'}
      <Charts {stage} {view} />
    {:else}
      <Compactions {stage} />
    {/if}
    {#if hasRoomBeside && stage.selected !== null}
      <Inspector {stage} id={stage.selected} />
    {:else if hasRoomBeside && digestLane}
      <DigestPanel {stage} lane={digestLane} budget={view.budget} />
    {/if}
  </div>

  {#if isPicking}
    <Sheet title="Strategies" onclose={() => (isPicking = false)}>
      <StrategyPicker {stage} catalogue={view.catalogue} />
    </Sheet>
  {/if}
{:else}
  <p class="waiting quiet">
    {playhead.frame ? 'Counting tokens…' : 'There is nothing to evict before the first call.'}
  </p>
{/if}

<style>
  .headline {
    display: flex;
    align-items: baseline;
    gap: 0.6rem;
    padding: 0.4rem var(--margin);
  }

  .headline > strong {
    font-size: 1.7rem;
    font-weight: 800;
  }

  .headline > span {
    flex: 1;
  }

  .tools {
    flex-wrap: wrap;
    display: flex;
    align-items: center;
    gap: 0.3rem;
    padding: 0 0.8rem 0.45rem;
    font-size: var(--modest);
  }

  .tools > * {
    padding: 0.25rem 0.7rem;
    border-radius: 0.35rem;
  }

  .tab {
    color: var(--quiet);
    text-transform: capitalize;
  }

  .tab[aria-current='true'] {
    background: var(--ink);
    color: var(--card);
  }

  input {
    flex: 0 1 20rem;
    min-width: 0;
    margin-left: auto;
    border: 1px solid var(--line);
    background: var(--card);
  }

  .columns {
    display: grid;
    flex: 1 1 0;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr);
    gap: 0.5rem;
    min-height: 0;
    padding: 0 0.8rem 0.45rem;
  }

  .inspecting {
    grid-template-columns: minmax(0, 1.9fr) minmax(0, 1fr);
  }

  .columns > :global(.card) {
    padding: 0.7rem 0.9rem;
    overflow: auto;
    border: 1px solid var(--line);
    border-radius: 0.5rem;
    background: var(--card);
  }

  .waiting {
    flex: 1;
    padding: 1.4rem var(--margin);
    font-size: 1.3rem;
  }
</style>
