<script lang="ts">
  import { ask, isPage } from '../backend';
  import { Sheet } from '../controls';
  import { display } from '../draw';
  import { integer } from '../format';
  import Inspector from '../inspector/Inspector.svelte';
  import { keysOf } from '../lists';
  import Counter from '../presenter/Counter.svelte';
  import { sessionQuery, TABS, type Needs } from '../session';
  import BudgetSlider from './BudgetSlider.svelte';
  import Charts from './Charts.svelte';
  import DigestPanel from './DigestPanel.svelte';
  import Frames from './Frames.svelte';
  import Outcomes from './Outcomes.svelte';
  import RuleEditor from './RuleEditor.svelte';
  import Scorecard from './Scorecard.svelte';
  import StrategyPicker from './StrategyPicker.svelte';
  import WhatIf from './WhatIf.svelte';
  import Without from './Without.svelte';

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
  const { tab } = $derived(viewState);
  const hasFrames = $derived(tab !== 'scorecard' && tab !== 'chart');
  const digestLane = $derived(
    tab === 'summary'
      ? eviction.shown[0]
      : view?.lanes.find((lane) => lane.strategy.name === selection.digest),
  );
  const hasSide = $derived(hasFrames && (selection.block !== null || digestLane || eviction.side));
  const pins = $derived(options.pinned_blocks.length + options.pinned_categories.length);

  function follow(phrase: string): void {
    viewState.find = [phrase];
    if (!hasFrames) viewState.tab = 'lanes';
  }

  function closeSummary(): void {
    selection.select(null);
    if (tab === 'summary') viewState.tab = 'single';
  }
</script>

{#if replay && view && isUsable && playhead.motion}
  {#if !display.presenting}
    <BudgetSlider
      {eviction}
      {replay}
      call={playhead.index}
      wasCompacted={session.calls.slice(0, playhead.index + 1).some((it) => it.compacted)}
    />
    <div class="tools inline modest">
      {#each keysOf(TABS) as each (each)}
        <button
          class="tab quiet"
          data-panel={each}
          aria-current={each === (tab === 'summary' ? 'single' : tab)}
          onclick={() => (viewState.tab = each)}
        >
          {TABS[each]}
        </button>
      {/each}
      <input
        class="at-end"
        id="follow"
        disabled={isPage}
        aria-label="Follow a phrase"
        placeholder={isPage ? 'Select a block to follow it' : 'Follow a phrase'}
        autocomplete="off"
        bind:value={() => eviction.phrase, follow}
      />
      {#if !isPage}
        <button class="button" data-test="without" onclick={() => eviction.openSide('without')}>
          What if…
        </button>
        <button class="button" data-test="rule" onclick={() => eviction.openSide('rule')}>
          Your rule
        </button>
      {/if}
      <button class="button" data-test="strategies" onclick={() => (isPicking = true)}>
        Options{pins > 0 ? ` · ${pins} pinned` : '…'}
      </button>
    </div>
  {:else if !hasFrames || eviction.shown.length > 1}
    <p class="headline baseline">
      <strong class="number" data-test="budget">{integer(eviction.budget)}</strong>
      <span class="quiet clipped excerpt grows">
        tokens{eviction.phrase && `, following “${eviction.phrase}”`}
      </span>
      {#if hasFrames}<Counter {session} {playhead} />{/if}
    </p>
  {/if}
  {#if eviction.leftOut.length > 0 || eviction.side === 'without'}<WhatIf {eviction} />{/if}

  <div class={['columns fills', { hasSide }]} data-shown={tab}>
    {#if hasFrames}
      <Frames
        {session}
        {playhead}
        {selection}
        {eviction}
        motion={playhead.motion}
        {replay}
        {view}
      />
    {:else if tab === 'scorecard'}
      <div class="scores column">
        <Outcomes {eviction} {view} />
        {#if !display.presenting}<Scorecard {eviction} {view} />{/if}
      </div>
    {:else}
      <Charts {eviction} {view} />
    {/if}
    {#if hasSide && selection.block !== null}
      <Inspector {session} {viewState} {playhead} {selection} id={selection.block} {eviction} />
    {:else if hasSide && digestLane}
      <DigestPanel
        {session}
        {eviction}
        lane={digestLane}
        budget={view.budget}
        call={playhead.index}
        onclose={closeSummary}
      />
    {:else if hasSide && eviction.side === 'rule'}
      <RuleEditor {eviction} {view} />
    {:else if hasSide}
      <Without {session} {eviction} />
    {/if}
  </div>
  {const explainsPile = $derived(!session.isLesson && !display.presenting)}
  {#if hasFrames && (replay.hides_instructions || explainsPile)}
    <p class="lack quiet small">
      {#if explainsPile}Role labels and the counting difference go too, but are not in the pile.{/if}
      {#if replay.hides_instructions}
        Instruction files are not in this log, so their eviction cannot be shown.
      {/if}
    </p>
  {/if}

  {#if isPicking}
    <Sheet title="Strategies and their options" onclose={() => (isPicking = false)}>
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
    padding: 0.4rem var(--margin) 0;
  }

  .headline > strong {
    font-size: 1.7rem;
    font-weight: 800;
  }

  .tools {
    flex-wrap: wrap;
    gap: 0.3rem;
    padding: 0 var(--margin) 0.2rem;
  }

  .tools > * {
    padding: 0.25rem 0.6rem;
    border-radius: 0.35rem;
  }

  .tab[aria-current='true'] {
    background: var(--ink);
    color: var(--card);
  }

  input {
    flex: 1 1 8rem;
    min-width: 0;
    max-width: 20rem;
    border: 1px solid var(--line);
    background: var(--card);
  }

  .columns {
    display: grid;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr);
    gap: 0.9rem;
    padding: 0.4rem var(--margin) 0.2rem;
  }

  .hasSide {
    grid-template-columns: minmax(0, 1fr) min(46%, 28rem);
  }

  @container screen (width < 46rem) {
    .hasSide {
      grid-template: minmax(0, 1.4fr) minmax(0, 1fr) / minmax(0, 1fr);
    }
  }

  .scores {
    gap: 0.5rem;
    /* The scrollbar lies over the content, so it gets the margin. */
    margin-right: -0.7rem;
    padding-right: 0.7rem;
    overflow: auto;
  }

  .columns > :global(div.card) {
    padding: 0.7rem 0.9rem;
    overflow: auto;
  }

  .lack {
    padding: 0 var(--margin) 0.2rem;
  }
</style>
