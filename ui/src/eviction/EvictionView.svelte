<script lang="ts">
  import { tick } from 'svelte';

  import { ask, isDesktop } from '../backend';
  import { Sheet } from '../controls';
  import { display } from '../draw';
  import { integer } from '../format';
  import Inspector from '../inspector/Inspector.svelte';
  import Counter from '../presenter/Counter.svelte';
  import { sessionQuery, TABS, type Needs } from '../session';
  import BudgetSlider from './BudgetSlider.svelte';
  import Charts from './Charts.svelte';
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
  const hasRoomBeside = $derived(viewState.tab === 'lanes');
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
    <p class="headline baseline">
      <strong class="number" data-test="budget">{integer(eviction.budget)}</strong>
      <span class="quiet clipped excerpt grows">
        budget{eviction.phrase && `, following “${eviction.phrase}”`}
      </span>
      <Counter {session} {playhead} />
    </p>
  {:else}
    <BudgetSlider {eviction} {replay} call={playhead.index} />
  {/if}
  <div class="tools inline modest" hidden={display.presenting}>
    {#each TABS as tab (tab)}
      <button
        class="tab quiet"
        data-panel={tab}
        aria-current={viewState.tab === tab}
        onclick={() => (viewState.tab = tab)}
      >
        {tab}
      </button>
    {/each}
    <input
      class="at-end"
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
    class={[
      'columns fills',
      { inspecting: hasRoomBeside && (selection.block !== null || digestLane) },
    ]}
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
    {:else}
      <Charts {eviction} {view} />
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
  <p class="waiting quiet grows">
    {playhead.frame ? 'Counting tokens…' : 'There is nothing to evict before the first call.'}
  </p>
{/if}

<style>
  .headline {
    gap: 0.6rem;
    padding: 0.4rem var(--margin);
  }

  .headline > strong {
    font-size: 1.7rem;
    font-weight: 800;
  }

  .tools {
    flex-wrap: wrap;
    gap: 0.3rem;
    padding: 0 0.8rem 0.45rem;
  }

  .tools > * {
    padding: 0.25rem 0.7rem;
    border-radius: 0.35rem;
  }

  .tab {
    text-transform: capitalize;
  }

  .tab[aria-current='true'] {
    background: var(--ink);
    color: var(--card);
  }

  input {
    flex: 0 1 20rem;
    min-width: 0;
    border: 1px solid var(--line);
    background: var(--card);
  }

  .columns {
    display: grid;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr);
    gap: 0.5rem;
    padding: 0 0.8rem 0.45rem;
  }

  .inspecting {
    grid-template-columns: minmax(0, 1.9fr) minmax(0, 1fr);
  }

  @container screen (width < 46rem) {
    .inspecting {
      grid-template: minmax(0, 1.4fr) minmax(0, 1fr) / minmax(0, 1fr);
    }
  }

  .columns > :global(div.card) {
    padding: 0.7rem 0.9rem;
    overflow: auto;
  }
</style>
