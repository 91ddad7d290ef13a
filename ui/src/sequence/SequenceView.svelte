<script lang="ts">
  import { ask, type BlockId, type FoundBlock } from '../backend';
  import { display } from '../draw';
  import Picture from '../picture/Picture.svelte';
  import { sessionQuery, type Needs } from '../session';
  import type { Findings, Panels, SequenceParts } from './entries';
  import Gauge from './Gauge.svelte';
  import PanelFrame from './PanelFrame.svelte';
  import Toolbar from './Toolbar.svelte';

  type Props = SequenceParts & Needs<'eviction'> & { panels: Panels };

  const { session, viewState, playhead, selection, camera, eviction, panels }: Props = $props();
  const parts = $derived({ session, viewState, playhead, selection, camera });
  const { motion, frame } = $derived(playhead);
  const hasPanel = $derived(viewState.panel !== null || selection.isUnlogged);

  const phrases = $derived(viewState.find.filter((phrase) => phrase.trim() !== ''));
  const answers = sessionQuery(
    () => (phrases.length > 0 ? phrases.map((phrase) => ({ phrase, call: playhead.index })) : null),
    (all) => Promise.all(all.map((each) => ask('find', each))),
  );
  const findings: Findings = $derived(phrases.map((phrase, at) => [phrase, answers.value?.[at]]));

  // The copy that an answer is about comes first, since a zoomed picture goes to the first hit.
  $effect(() => {
    const hits: [BlockId, [number, number][]][] = [];
    for (const [, finding] of findings) {
      const named = finding && 'block' in finding.answer ? finding.answer.block : null;
      const rank = ({ block }: FoundBlock): number => Number(block !== named);
      for (const { block, ranges } of finding?.matches.toSorted((a, b) => rank(a) - rank(b)) ?? [])
        hits.push([block, [...(hits.findLast(([id]) => id === block)?.[1] ?? []), ...ranges]]);
    }
    selection.hits = new Map(hits);
    return () => (selection.hits = new Map());
  });

  // A miss that was looked at in the eviction view is lit here too.
  const missed = $derived(eviction.shownMiss?.call === playhead.index ? eviction.shownMiss : null);
  $effect(() => (missed ? selection.pointAt([missed.block]) : undefined));
</script>

{#if motion}
  <Gauge {session} {viewState} {playhead} {selection} {motion} />
  {#if !display.presenting}<Toolbar {...parts} {panels} />{/if}
{:else}
  <p class="waiting">
    <strong>No call yet.</strong>
    <span class="quiet">The first one appears when the model replies.</span>
  </p>
{/if}

<div class={['columns fills', { split: hasPanel && frame, wide: viewState.panel === 'log' }]}>
  <Picture {...parts} />
  {#if hasPanel && frame}<PanelFrame {...parts} {frame} {panels} {findings} />{/if}
</div>

<style>
  .columns {
    --panel: clamp(21.5rem, 39%, 26rem);
    display: grid;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr);
    gap: 0.6rem 0.8rem;
    padding: 0.1rem var(--margin) 0.1rem calc(var(--margin) - 0.65rem);
  }

  .split {
    grid-template-columns: minmax(0, 1fr) var(--panel);
  }

  .wide {
    --panel: 48%;
  }

  @container screen (width < 46rem) {
    .split {
      grid-template: minmax(0, 1fr) minmax(0, 1fr) / minmax(0, 1fr);
    }
  }
</style>
