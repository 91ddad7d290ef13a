<script lang="ts">
  import Canvas from '../draw/Canvas.svelte';
  import { colourOf, QUIET } from '../draw/paints';
  import { drawStrip } from '../draw/strip';
  import type { Surface } from '../draw/surface';
  import Swatch from '../draw/Swatch.svelte';
  import { estimate } from '../format';
  import type { Stage } from '../session/stage.svelte';
  import RoleLabel from './RoleLabel.svelte';
  import type { Row } from './rows';

  interface Props {
    stage: Stage;
    row: Row;
    /** The tokens of the largest row, which fill the small bar. */
    largest: number;
    unsent?: boolean;
    onunfold: (row: Row) => void;
  }

  const { stage, row, largest, unsent = false, onunfold }: Props = $props();
  const selected = $derived(stage.selected !== null && row.blocks.includes(stage.selected));
  const highlighted = $derived(
    row.kind !== 'fold' && row.blocks.some((id) => stage.step?.highlight.includes(id)),
  );

  function choose(): void {
    const [first] = row.blocks;
    if (first === undefined) return;
    if (row.blocks.length === 1) stage.toggleSelection(first);
    else onunfold(row);
  }

  function drawFolded(surface: Surface): void {
    const segments = row.blocks
      .map(stage.session.block)
      .map(({ category, tokens }) => ({ key: '', paint: category, tokens }));
    drawStrip(
      surface,
      segments,
      { x: 0, y: 0, width: surface.width, height: surface.height },
      row.tokens ?? 1,
    );
  }
</script>

<button
  class={['row', row.kind, { fresh: row.fresh, selected, highlighted, unsent }]}
  data-category={row.kind === 'fold' ? null : row.paint}
  aria-pressed={selected}
  title={row.note ? `${row.label}: ${row.note}` : row.label}
  onclick={choose}
>
  {#if row.kind === 'fold'}
    <span class="dots" aria-hidden="true">⋯</span>
    <span class="label">{row.label}</span>
    <span class="folded"><Canvas label="The folded blocks, in order" draw={drawFolded} /></span>
  {:else}
    <RoleLabel role={row.role} />
    <Swatch paint={row.paint} mark={row.mark} />
    <span class="label clipped">{row.label}</span>
    <span class="note clipped quiet"><span class="clipped">{row.note}</span></span>
    <span class="size">
      <span
        style:width="{Math.min(100, (100 * (row.tokens ?? 0)) / largest)}%"
        style:background={row.kind === 'unlogged' ? QUIET : colourOf(row.paint)}
      ></span>
    </span>
  {/if}
  <span class="tokens figure">{row.tokens === null ? 'unknown' : estimate(row.tokens)}</span>
</button>

<style>
  .row {
    display: flex;
    align-items: center;
    gap: 0.45rem;
    width: 100%;
    height: 100%;
    padding: 0 0.55rem 0 0.3rem;
    border-radius: 0.35rem;
    background: var(--card);
    box-shadow: inset 0 0 0 1px var(--line);
    font-size: 0.97rem;
  }

  .fresh {
    box-shadow: inset 0 0 0 0.11rem var(--ink);
  }

  /* A lesson points at a row. A tint would be taken for a category. */
  .highlighted::before {
    content: '';
    position: absolute;
    left: -0.85rem;
    width: 0.65rem;
    height: 0.9rem;
    background: var(--ink);
    clip-path: polygon(0 0, 100% 50%, 0 100%);
  }

  .selected {
    background: #dfe4ff;
    box-shadow: inset 0 0 0 0.16rem var(--accent);
  }

  .unsent:not(.selected),
  .unlogged {
    background: none;
    box-shadow: none;
    outline: 1px dashed var(--quiet);
    outline-offset: -1px;
  }

  .unlogged {
    cursor: default;
  }

  .fold:not(.selected) {
    background: var(--well);
    box-shadow: none;
  }

  .label {
    font-weight: 500;
    white-space: nowrap;
  }

  .fresh:not(.fold) .label {
    font-weight: 700;
  }

  /* A note that has hardly any room is left out, not cut to a letter. */
  .note {
    display: flex;
    flex: 1 1 0;
    flex-wrap: wrap;
    height: 1.3em;
    font-size: 0.8rem;
  }

  .note::before {
    content: '';
    width: 1px;
    height: 100%;
  }

  .note span {
    flex: 1 1 3rem;
  }

  .size {
    flex: none;
    width: 3.6rem;
  }

  .size span {
    display: block;
    min-width: 2px;
    height: 0.5rem;
    border-radius: 0.1rem;
    box-shadow: inset 0 0 0 1px #14171f30;
  }

  .dots {
    width: 4.3rem;
    font-weight: 700;
    text-align: center;
  }

  .folded {
    flex: 1;
    height: 0.7rem;
  }

  .tokens {
    flex: none;
    min-width: 3.9rem;
    font-size: 0.92rem;
    text-align: right;
  }

  @media (max-aspect-ratio: 3/2) {
    .size {
      display: none;
    }
  }
</style>
