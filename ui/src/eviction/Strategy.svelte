<!-- One strategy at one call: its rule, its window, and the pile of what it has removed. -->
<script lang="ts">
  import type { EvictionView, Lane } from '../backend';
  import { Picker } from '../controls';
  import { display } from '../draw';
  import { count, estimate, integer } from '../format';
  import { Linked } from '../links';
  import Counter from '../presenter/Counter.svelte';
  import type { Needs } from '../session';
  import Pile from './Pile.svelte';
  import { sceneAt, simulatedCall, stepThrough, type History, type Moment } from './simulated';
  import WindowFrame from './WindowFrame.svelte';

  interface Props extends Needs<'session' | 'playhead' | 'selection' | 'eviction'> {
    view: EvictionView;
    lane: Lane;
    /** The two ends of the step. At rest they are one object. */
    earlier: History;
    later: History;
    isAlone: boolean;
    isHurried: boolean;
  }

  const {
    session,
    playhead,
    selection,
    eviction,
    view,
    lane,
    earlier,
    later,
    isAlone,
    isHurried,
  }: Props = $props();
  const { name, title, rule, details, source } = $derived(lane.strategy);
  const { fate } = $derived(lane.simulation);
  const followed = $derived(new Set(view.fact_blocks));
  const choices = $derived(
    [...view.catalogue, ...(name === 'rule' ? [lane.strategy] : [])].map(
      (each) => [each.name, each.title] as const,
    ),
  );

  const last = $derived(sceneAt(lane, later, session.block));
  const step = $derived(
    earlier === later
      ? null
      : stepThrough(
          sceneAt(lane, earlier, session.block),
          sceneAt(lane, later, session.block, earlier.index),
          last,
        ),
  );
  const moment: Moment = $derived(
    step?.(playhead.progress) ?? { scene: last, still: last, fallen: 1 },
  );
  const history = $derived(moment.fallen > 0 ? later : earlier);
  const call = $derived(simulatedCall(lane, history.index));
  const summary = $derived(lane.simulation.digests[call.digest ?? -1]);
  const miss = $derived(lane.misses.find((each) => each.call === history.index));
  const hasGone = $derived(lane.simulation.removals.some((each) => each.call === history.index));
  const isClearing = $derived(
    lane.simulation.removals.length > 0 &&
      lane.simulation.removals.every(({ leaves }) => leaves === null),
  );

  const story = $derived.by(() => {
    if (call.lost === 0) return '';
    if (isClearing) return `${estimate(call.lost)} tokens became placeholders.`;
    if (!summary) return `${estimate(call.lost)} tokens are gone, and nobody is told.`;
    const { digests } = lane.simulation;
    const paid = digests.reduce(
      (sum, each) => sum + (each.call <= history.index ? each.calls : 0),
      0,
    );
    return `${estimate(call.lost)} tokens became ${estimate(summary.tokens)}, for ${count(paid, 'extra call')}.`;
  });

  function readSummary(): void {
    selection.select(null);
    selection.digest = name;
  }
</script>

<article class={{ isAlone }} data-lane={name} data-lost={call.lost}>
  <header class="baseline">
    <h2 class="clipped">
      {#if display.presenting}{title}{:else}
        <Picker
          label="Strategy"
          value={name}
          {choices}
          onchoose={(other) => eviction.replaceStrategy(name, other)}
        />
      {/if}
    </h2>
    {#if isAlone && display.presenting}<span class="at-end">
        <Counter {session} {playhead} />
      </span>{/if}
    {#if !isAlone && !display.presenting && eviction.strategies.length > 2}
      <button
        class="at-end quiet"
        aria-label="Remove {title}"
        onclick={() => eviction.toggleStrategy(name)}
      >
        ×
      </button>
    {/if}
  </header>
  <p class="rule quiet" title={[details, source].filter(Boolean).join('\n')}>{rule}</p>

  <div class="stage">
    <h3 class="clipped">{summary ? 'Summarised' : isClearing ? 'Cleared' : 'Gone'}</h3>
    <span></span>
    <h3 class="clipped excerpt">
      {#if isAlone}
        <span class="wide">The window:</span>
        <span class={{ alert: !call.fits }}>{estimate(call.tokens)}</span> of
        <span data-test={display.presenting ? 'budget' : null}>{integer(view.budget)}</span>
        <span class="wide">tokens</span>
      {:else}Window{/if}
    </h3>
    <Pile
      {session}
      {selection}
      {lane}
      {history}
      {followed}
      phrase={eviction.phrase.trim()}
      falling={{ after: earlier.index, share: history === earlier ? 1 : moment.fallen }}
    />
    <svg class={{ hasGone }} viewBox="0 0 24 30" aria-hidden="true">
      {#if call.lost > 0}<path d="M23 6Q9 6 5 21M2 13l3 9 8-6" />{/if}
    </svg>
    <WindowFrame
      {session}
      {playhead}
      {selection}
      {moment}
      {isHurried}
      budget={view.budget}
      {followed}
      pinned={eviction.options.pinned_blocks}
      onsummary={readSummary}
    />
  </div>

  <p class="story modest">
    {#if !call.fits}
      <span class="alert">What this rule keeps is over the budget.</span>
    {:else if miss}
      <span class="miss alert"><Linked text={miss.sentence} /></span>
    {:else if fate && (!display.presenting || (fate.goes_at ?? 0) <= history.index)}
      <strong class="fate"><Linked text={fate.sentence} /></strong>
    {:else}{story}{/if}
    {#if summary && !display.presenting}
      <button class="digest link" onclick={readSummary}>Read the summary</button>
    {/if}
  </p>
</article>

<style>
  article {
    display: grid;
    grid-template: auto auto minmax(0, 1fr) auto / minmax(0, 1fr);
    min-width: 0;
    container: strategy / size;
  }

  h2 {
    font-size: 1.25rem;
  }

  h2 :global(.picker) {
    font-size: inherit;
  }

  :global([data-presenting]) .isAlone h2 {
    font-size: 1.7rem;
    font-weight: 800;
  }

  .rule {
    height: 2.5em;
    margin-top: 0.15rem;
    overflow: hidden;
  }

  .isAlone .rule {
    height: auto;
    font-size: 1.1rem;
  }

  .stage {
    display: grid;
    grid-template: auto minmax(0, 1fr) / clamp(15rem, 30%, 22rem) 2.4rem minmax(0, 1fr);
    gap: 0.25rem 0;
    margin-top: 0.5rem;
  }

  svg {
    width: 100%;
    fill: none;
    stroke: var(--rule);
    stroke-linecap: round;
    stroke-linejoin: round;
    stroke-width: 2;
  }

  .hasGone {
    stroke: var(--ink);
  }

  .story {
    height: 2.5em;
    overflow: hidden;
  }

  .isAlone .story {
    height: 1.4em;
  }

  @container strategy (width < 42rem) {
    .stage {
      grid-template-columns: minmax(0, 1.15fr) 1.1rem minmax(0, 1fr);
    }

    .wide {
      display: none;
    }

    .isAlone .story {
      height: 2.5em;
    }
  }

  /* Strategies that stand one above the other have room for their frames alone. */
  @container screen (width < 40rem) {
    article:not(.isAlone) :is(.rule, .story, h3, .stage > span) {
      height: 0;
      visibility: hidden;
    }
  }

  @container strategy (width < 20rem) {
    .stage {
      grid-template-columns: minmax(0, 2.2fr) 0.8rem minmax(0, 1fr);
    }
  }
</style>
