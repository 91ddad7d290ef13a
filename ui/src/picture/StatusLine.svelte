<!-- The line under the picture: the beat of a step, or the selected block, or how to read this zoom. -->
<script lang="ts">
  import type { Zoom } from '../backend';
  import { display } from '../draw';
  import { TEMPLATES } from '../generated/templates';
  import SelectedBlock from '../inspector/SelectedBlock.svelte';
  import { describeBeat, pieceAt } from '../layout';
  import type { Needs } from '../session';
  import { FILTERS } from './choices';
  import Key from './Key.svelte';

  interface Props extends Needs<'session' | 'viewState' | 'playhead' | 'selection' | 'camera'> {
    isWheelZooming: boolean;
  }

  const { session, viewState, playhead, selection, camera, isWheelZooming }: Props = $props();
  const stepInto = $derived(playhead.motion?.later);
  const wheel = $derived(
    isWheelZooming
      ? 'The wheel keeps zooming until you move the mouse.'
      : 'The wheel scrolls. With Ctrl it zooms.',
  );

  const tokenNote = $derived.by(() => {
    if (session.privacy === 'structure') return 'Each chip is a token. Its text is hidden.';
    const { scene } = playhead;
    const near = [pieceAt(scene, camera.focus.token), ...scene.pieces.slice(-4).toReversed()];
    const note = near.map((piece) => session.tokens.get(piece?.block)?.note).find(Boolean) ?? '';
    const isOwnTemplate = session.isExact && viewState.template === 'harmony';
    const labels = `Labels as in ${TEMPLATES[viewState.template].name}, as an illustration.`;
    return isOwnTemplate || !playhead.frame?.call.label_tokens ? note : `${note} ${labels}`;
  });
  const wholeHint = $derived.by(() => {
    if (!camera.isAtWhole) return 'Drag to move.';
    return viewState.place
      ? 'The ring is where you were.'
      : 'Area is tokens. The wheel or + zooms.';
  });
  // A lesson's labels name all that its steps are about.
  const hasKey = $derived(
    viewState.zoom === 'whole' && !session.isText && !(display.presenting && session.isLesson),
  );
  const hints: Record<Zoom, string> = $derived({
    whole: wholeHint,
    text: `The text as the model gets it. ${wheel}`,
    tokens: tokenNote,
    blocks: 'The blocks in order, each under the role label that it is sent with.',
  });
</script>

<div class="status inline rigid modest" data-test="status">
  {#if playhead.isBetween && stepInto}
    <span class="beats inline rigid" aria-hidden="true">
      {#each [...playhead.beats, null] as beat (beat)}<span
          class={{ current: beat === playhead.currentBeat }}
        ></span>{/each}
    </span>
    <strong class="story clipped">{describeBeat(playhead.currentBeat, stepInto.call)}</strong>
  {:else if selection.block !== null && viewState.zoom !== 'tokens'}
    <SelectedBlock {session} {playhead} id={selection.block} />
  {:else}
    {#if display.presenting && viewState.filter !== 'all'}
      <strong class="rigid" data-test="filter">Showing: {FILTERS[viewState.filter].name}</strong>
    {/if}
    {#if hasKey}<Key {session} />{/if}
    {#if viewState.zoom === 'tokens' || !display.presenting}
      <span class="quiet clipped excerpt" title={hints[viewState.zoom]}>
        {hints[viewState.zoom]}
      </span>
    {/if}
  {/if}
</div>

<style>
  .status {
    height: 1.5rem;
    padding-left: 0.65rem;
    contain: strict;
  }

  .beats {
    gap: 0.25rem;
  }

  .beats span {
    width: 0.65rem;
    height: 0.65rem;
    border: 0.1rem solid var(--accent);
    border-radius: 50%;
  }

  .beats .current {
    background: var(--accent);
  }

  .story {
    color: var(--accent);
    font-size: 1.1rem;
  }
</style>
