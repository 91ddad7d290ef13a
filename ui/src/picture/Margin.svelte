<!-- The names and sizes beside one column, each with a line to what it names. -->
<script lang="ts">
  import { display, RoleLabel, Swatch } from '../draw';
  import { clamp, withShortPath } from '../format';
  import { leftOf, startOf, type Grid } from './grid';
  import { stacked, type Label } from './labels';

  /** About how many letters of a name fit in one rem. */
  const LETTERS_PER_REM = 1.85;
  const LEADER_REM = 0.8;

  interface Props {
    grid: Grid;
    column: number;
    labels: Label[];
    /** Of one label. */
    height: number;
    onpick: (label: Label) => void;
  }

  const { grid, column, labels, height, onpick }: Props = $props();
  const leader = $derived(LEADER_REM * display.rem);
  const letters = $derived(Math.floor((grid.margin / display.rem - 2) * LETTERS_PER_REM));

  /** How far down the column the middle of what a label names is. */
  function middleOf({ from, to }: Label): number {
    const inLines = (token: number): number =>
      clamp((token - startOf(grid, column)) / grid.tokensPerLine, 0, grid.lines - 1e-6);
    return (Math.floor((inLines(from) + inLines(to)) / 2) + 0.5) * grid.lineHeight;
  }

  const placed = $derived.by(() => {
    const ordered = labels.map((label) => ({ label, y: middleOf(label) }));
    ordered.sort((a, b) => a.y - b.y || a.label.from - b.label.from);
    const wanted = ordered.map(({ y }) => y - height / 2);
    const tops = stacked(wanted, height, grid.height);
    return ordered.map((each, at) => ({ ...each, top: Math.round(tops[at] ?? 0) }));
  });
  const leaders = $derived(
    placed.map(({ y, top }) => `M0 ${y}H${leader / 4}L${leader} ${top + height / 2}`).join(''),
  );
</script>

<div
  class="margin"
  style:left="{leftOf(grid, column) + grid.width}px"
  style:top="{grid.top}px"
  style:width="{grid.margin}px"
  style:height="{grid.height}px"
>
  <svg width={leader} height={grid.height} aria-hidden="true"><path d={leaders} /></svg>
  <!-- Zooming replaces most labels in every frame, and refilling them is quicker than making new ones. -->
  {#each placed as { label, top }, slot (slot)}
    <button
      class={['label', label.emphasis, { unsent: label.pieces[0]?.state === 'unsent' }]}
      data-label={label.key}
      data-category={label.paint}
      disabled={label.pieces.length === 0}
      aria-pressed={label.pieces.length > 0 ? label.emphasis === 'selected' : null}
      title={label.title}
      style:top="{top}px"
      style:left="{leader}px"
      style:height="{height}px"
      onclick={() => onpick(label)}
    >
      <span class="name">
        {#if label.paint}<Swatch paint={label.paint} />{/if}
        <strong class="clipped excerpt">{withShortPath(label.title, letters)}</strong>
      </span>
      <span class="facts excerpt">
        <span class="size">{label.detail}</span>
        {#if label.tag}<span class="tag" data-tag={label.tag}>{label.tag}</span>{/if}
        {#if label.role}<RoleLabel role={label.role} isTight />{/if}
      </span>
    </button>
  {/each}
</div>

<style>
  .margin,
  .label {
    position: absolute;
    contain: strict;
  }

  path {
    fill: none;
    stroke: var(--ink);
    stroke-width: max(1px, 0.055rem);
  }

  .label {
    right: 0;
    display: grid;
    align-content: center;
    width: calc(100% - 0.8rem);
    padding: 0 0.2rem;
    border-radius: 0.25rem;
    font-size: var(--modest);
    line-height: 1.15;
    white-space: nowrap;
  }

  .label:disabled {
    opacity: 1;
  }

  .name,
  .facts {
    display: flex;
    align-items: center;
    gap: 0 0.3rem;
    min-width: 0;
  }

  .name > :global(.swatch) {
    font-size: 0.7em;
  }

  strong {
    font-weight: 620;
  }

  /* What has no room is left out, not cut. */
  .facts {
    flex-wrap: wrap;
    height: 1.15em;
    overflow: hidden;
    color: var(--quiet);
    font-variant-numeric: tabular-nums;
  }

  [data-tag='new'],
  [data-tag='reply'] {
    color: var(--ink);
    font-weight: 750;
  }

  [data-tag='removed'] {
    color: var(--alert);
    font-weight: 750;
  }

  .typed strong {
    color: var(--accent);
    font-weight: 750;
  }

  .lit {
    --ink: #14171f;
    --quiet: #14171f;
    --card: #fff;
    --alert: #701a00;
    background: var(--glow);
    color: var(--ink);
  }

  .selected {
    outline: 0.12rem solid var(--accent);
    outline-offset: -0.12rem;
    background: var(--chosen);
  }
</style>
