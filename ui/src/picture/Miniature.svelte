<!-- A small copy of the whole, with a frame around what is in view. Dragging moves that frame. -->
<script lang="ts">
  import { colours, display } from '../draw';
  import { clamp } from '../format';
  import { pieceOf } from '../layout';
  import type { Needs } from '../session';
  import Column from './Column.svelte';
  import { gridOf, type Columns } from './grid';
  import { looksFor } from './looks';

  interface Props extends Needs<'viewState' | 'playhead' | 'selection' | 'camera'> {
    cachedUntil: number;
  }

  const { viewState, playhead, selection, camera, cachedUntil }: Props = $props();
  let width = $state(0);
  let height = $state(0);

  const span = $derived(Math.max(1, camera.extent));
  const grid = $derived.by(() => {
    const none = { gutter: 0, edge: 0, margin: 0, top: 0 };
    const columns: Columns = { count: 1, pitch: width, width, height, ...none };
    return gridOf(columns, span, display.rem, display.pixelRatio);
  });
  const used = $derived(grid.lines * grid.lineHeight);
  const lookOf = $derived(looksFor({ filter: viewState.filter, letters: 'distant', cachedUntil }));
  const yOf = (token: number): number => clamp(token / span, 0, 1) * used;
  const marked = $derived(selection.marked.flatMap((id) => pieceOf(playhead.stillScene, id) ?? []));

  function follow(event: PointerEvent & { currentTarget: HTMLElement }): void {
    if (event.buttons === 0) return;
    if (event.type === 'pointerdown') event.currentTarget.setPointerCapture(event.pointerId);
    const y = event.clientY - event.currentTarget.getBoundingClientRect().top;
    if (viewState.zoom === 'blocks') camera.zoomTo('text');
    camera.moveTo(clamp((y / used) * span, 0, playhead.scene.end - 1));
  }
</script>

<div
  class="miniature fills"
  aria-hidden="true"
  bind:clientWidth={width}
  bind:clientHeight={height}
  onpointerdown={follow}
  onpointermove={follow}
>
  {#if width > 0 && height > 0}
    <Column
      {grid}
      column={0}
      scene={playhead.stillScene}
      {lookOf}
      textOf={() => undefined}
      ground={[[0, colours.card]]}
    />
    {#each marked as piece, at (at)}
      <span class="dot" style:top="{yOf(camera.hitsIn(piece)[0]?.[0] ?? piece.start)}px"></span>
    {/each}
    {#if viewState.zoom !== 'blocks'}
      {const [from, to] = $derived(camera.inView)}
      <span class="view" style:top="{yOf(from)}px" style:height="{yOf(to) - yOf(from)}px"></span>
    {/if}
  {/if}
</div>

<style>
  .miniature {
    position: relative;
    margin: 0.3rem;
    cursor: pointer;
    touch-action: none;
  }

  span {
    position: absolute;
  }

  .view {
    inset-inline: 0;
    min-height: 0.2rem;
    border-radius: 0.1rem;
    outline: 0.16rem solid var(--ink);
    outline-offset: 0.08rem;
    box-shadow: 0 0 0 0.08rem var(--card);
  }

  .dot {
    left: calc(50% - 0.3rem);
    width: 0.6rem;
    height: 0.6rem;
    margin-top: -0.2rem;
    border: 0.1rem solid #14171f;
    border-radius: 50%;
    background: var(--glow);
  }
</style>
