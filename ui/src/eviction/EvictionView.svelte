<script lang="ts">
  import { tick } from 'svelte';

  import { ask, isDesktop } from '../backend';
  import Sheet from '../controls/Sheet.svelte';
  import { display } from '../draw/display.svelte';
  import { integer } from '../format';
  import Inspector from '../inspector/Inspector.svelte';
  import Counter from '../presenter/Counter.svelte';
  import { TABS } from '../session/eviction.svelte';
  import { sessionQuery } from '../session/queries.svelte';
  import type { Needs } from '../session/viewer.svelte';
  import BudgetSlider from './BudgetSlider.svelte';
  import Charts from './Charts.svelte';
  import Compactions from './Compactions.svelte';
  import DigestPanel from './DigestPanel.svelte';
  import Lanes from './Lanes.svelte';
  import Outcomes from './Outcomes.svelte';
  import Scorecard from './Scorecard.svelte';
  import StrategyPicker from './StrategyPicker.svelte';

  /** After this long, a newer simulation cancels an older one. With no wait, a drag would cancel them all. */
  const WAIT_MILLISECONDS = 50;

  type Props = Needs<'session' | 'viewState' | 'playhead' | 'selection' | 'eviction'>;

  const { session, viewState, playhead, selection, eviction }: Props = $props();
  const { replay, view, options } = $derived(eviction);
  let isPicking = $state(false);

  sessionQuery(
    () => (session.isCounting ? null : eviction.request),
    (request) => ask('simulate', { query: request, known: eviction.revision }),
    { waitMilliseconds: WAIT_MILLISECONDS, onanswer: (reply) => eviction.accept(reply) },
  );

  // The simulation lags a moment behind the session, whose file may have been replaced meanwhile.
  const isUsable = $derived(
    replay?.changes.flat().every(({ insert }) => insert.every((id) => id < session.blocks.length)),
  );
  const digestLane = $derived(view?.lanes.find((lane) => lane.strategy.name === selection.digest));
  const hasRoomBeside = $derived(viewState.tab === 'lanes' || viewState.tab === 'compactions');
  const pins = $derived(options.pinned_blocks.length + options.pinned_categories.length);

  function follow(phrase: string): void {
    viewState.find = [phrase];
    viewState.tab = 'lanes';
  }

  async function showPresets(): Promise<void> {
    isPicking = true;
    await tick();
    document.getElementById('presets')?.scrollIntoView();
  }
</script>

{#if replay && view && isUsable && playhead.motion}
  {#if display.presenting}
    <p class="headline">
      <strong class="number" data-test="budget">{integer(eviction.budget)}</strong>
      <span class="quiet clipped excerpt">
        budget{eviction.phrase && `, following “${eviction.phrase}”`}
      </span>
      <Counter {session} {playhead} />
    </p>
  {:else}
    <BudgetSlider {eviction} {replay} call={playhead.index} />
  {/if}
  <div class="tools" hidden={display.presenting}>
    {#each TABS as tab (tab)}
      <button
        class="tab"
        data-panel={tab}
        aria-current={viewState.tab === tab}
        onclick={() => (viewState.tab = tab)}
      >
        {tab}
      </button>
    {/each}
    <input
      type="text"
      id="follow"
      disabled={!isDesktop}
      aria-label="Follow a phrase"
      placeholder={isDesktop ? 'Follow a phrase, or select a block' : 'Select a block to mark it'}
      autocomplete="off"
      bind:value={() => eviction.phrase, follow}
    />
    <button class="button" data-test="strategies" onclick={() => (isPicking = true)}>
      Strategies{pins > 0 ? ` · ${pins} pinned` : '…'}
    </button>
  </div>

  <div
    class={['columns', { inspecting: hasRoomBeside && (selection.block !== null || digestLane) }]}
  >
    {#if viewState.tab === 'lanes'}
      <Lanes
        {session}
        {playhead}
        {selection}
        {eviction}
        motion={playhead.motion}
        {replay}
        {view}
        onsource={showPresets}
      />
    {:else if viewState.tab === 'scorecard' && display.presenting}
      <Outcomes {eviction} {view} />
    {:else if viewState.tab === 'scorecard'}
      <Scorecard {eviction} {view} />
    {:else if viewState.tab === 'chart'}
      <Charts {eviction} {view} />
    {:else}
      <Compactions {session} {playhead} {selection} />
    {/if}
    {#if hasRoomBeside && selection.block !== null}
      <Inspector {session} {viewState} {playhead} {selection} id={selection.block} {eviction} />
    {:else if hasRoomBeside && digestLane}
      <DigestPanel
        {session}
        {selection}
        {eviction}
        lane={digestLane}
        budget={view.budget}
        call={playhead.index}
      />
    {/if}
  </div>

  {#if isPicking}
    <Sheet title="Strategies" onclose={() => (isPicking = false)}>
      <StrategyPicker {session} {eviction} catalogue={view.catalogue} />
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
