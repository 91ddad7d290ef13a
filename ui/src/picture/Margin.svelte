<!-- The names and sizes beside one column, each with a line to what it names. -->
<script lang="ts">
  import { display, RoleLabel, Swatch } from '../draw';
  import { clamp, withShortPath } from '../format';
  import { leftOf, startOf, type Grid } from './grid';
  import { stacked, type Label } from './labels';

  /** About how many letters of a name fit in one rem. */
  const LETTERS_PER_REM = 1.72;
  /** That estimate suits paths, and words are narrower. */
  const SPARE_LETTERS = 4;
  const LEADER_REM = 1;
  const LINE_REM = { usual: 1.2, presenting: 1.3 };

  interface Props {
    grid: Grid;
    column: number;
    labels: Label[];
    /** Whether a step points at something, so that the other labels stand back. */
    isPointing: boolean;
    onpick: (label: Label) => void;
  }

  const { grid, column, labels, isPointing, onpick }: Props = $props();
  const leader = $derived(LEADER_REM * display.rem);
  const line = $derived(
    Math.round(LINE_REM[display.presenting ? 'presenting' : 'usual'] * display.rem),
  );
  const letters = $derived((grid.margin / display.rem - 2.6) * LETTERS_PER_REM);

  function inLines(token: number): number {
    return clamp((token - startOf(grid, column)) / grid.tokensPerLine, 0, grid.lines - 1e-6);
  }

  // While there is room, a second line holds a large part's role label, or the size of a long name.
  const placed = $derived.by(() => {
    let spare = grid.height - labels.length * line;
    const ordered = labels.map((label) => {
      const [from, to] = [inLines(label.from), inLines(label.to)];
      const y = (Math.floor((from + to) / 2) + 0.5) * grid.lineHeight;
      const isLarge = (to - from) * grid.lineHeight >= 2 * line;
      const role = isLarge && spare >= line ? label.role : null;
      // Among many small parts, a second line would push the labels far from what they name.
      const isSplit = spare >= (isLarge ? line : grid.height / 2) && isLong(label);
      const isTall = role !== null || isSplit;
      if (isTall) spare -= line;
      const height = isTall ? 2 * line : line;
      const bracket = isLarge
        ? `M${leader / 2.5} ${from * grid.lineHeight + 3}V${to * grid.lineHeight - 3}`
        : '';
      return { label, y, bracket, role, isSplit, height, top: y - height / 2 };
    });
    ordered.sort((a, b) => a.y - b.y || a.label.from - b.label.from);
    const tops = stacked(ordered, grid.height);
    return ordered.map((each, at) => ({ ...each, top: Math.round(tops[at] ?? 0) }));
  });
  const leaders = $derived.by(() => {
    const leaderOf = ({ y, top, bracket }: (typeof placed)[number]): string =>
      `${bracket}M${bracket ? leader / 2.5 : 0} ${y}H${leader / 2.5}L${leader} ${top + line / 2}`;
    return placed.map(leaderOf).join('');
  });

  /** The room for a name on one line with its size. */
  function lettersBeside({ detail, tag }: Label): number {
    return letters - detail.length - tag.length - 1;
  }

  function isLong(label: Label): boolean {
    const room = lettersBeside(label);
    return withShortPath(label.title, room).length > room + SPARE_LETTERS;
  }
</script>

{#snippet size({ detail, tag }: Label)}
  <span class="size excerpt">{detail}</span>
  {#if tag}<span class="tag" data-tag={tag}>{tag}</span>{/if}
{/snippet}

<div
  class={['margin', { pointing: isPointing }]}
  style:left="{leftOf(grid, column) + grid.width}px"
  style:top="{grid.top}px"
  style:width="{grid.margin}px"
  style:height="{grid.height}px"
>
  <svg width={leader} height={grid.height} aria-hidden="true"><path d={leaders} /></svg>
  <!-- Zooming replaces most labels in every frame, and refilling them is quicker than making new ones. -->
  {#each placed as { label, top, height, role, isSplit }, slot (slot)}
    {const first = $derived(label.pieces[0])}
    <button
      class={['label', label.emphasis, first?.state]}
      data-label={label.key}
      data-category={label.paints.length === 1 ? label.paints[0] : null}
      disabled={label.pieces.length === 0}
      aria-pressed={label.pieces.length > 0 ? label.emphasis === 'selected' : null}
      title={label.title}
      style:top="{top}px"
      style:height="{height}px"
      onclick={() => onpick(label)}
    >
      <span class="line">
        {#each label.paints as paint (paint)}<Swatch {paint} />{/each}
        {#if first?.paint === 'role_labels' && label.role}<RoleLabel
            role={label.role}
            isTight
          />{/if}
        <strong class="clipped excerpt">
          {withShortPath(label.title, isSplit ? letters : lettersBeside(label))}
        </strong>
        {#if !isSplit}{@render size(label)}{/if}
      </span>
      {#if role || isSplit}
        <span class="line second">
          {#if isSplit}{@render size(label)}{/if}
          {#if role}<RoleLabel {role} isTight />{/if}
        </span>
      {/if}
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
    grid-template-columns: minmax(0, 1fr);
    align-items: center;
    width: calc(100% - 1rem);
    padding: 0 0.2rem;
    border-radius: 0.25rem;
    font-size: var(--modest);
    line-height: 1.15;
    white-space: nowrap;
  }

  .label:disabled {
    opacity: 1;
  }

  .line {
    display: flex;
    align-items: center;
    gap: 0 0.3rem;
  }

  .second {
    padding-left: 1rem;
  }

  .line > :global(.swatch) {
    font-size: 0.7em;
  }

  strong {
    font-weight: 620;
  }

  .size,
  .tag {
    flex: none;
    color: var(--quiet);
    font-variant-numeric: tabular-nums;
  }

  [data-tag='new'],
  [data-tag='reply'] {
    color: var(--ink);
    font-weight: 750;
  }

  .pointing .label:not(.lit, .selected) :is(strong, .tag) {
    font-weight: 420;
  }

  .struck strong {
    color: var(--alert);
    text-decoration: line-through;
    text-decoration-thickness: 0.1em;
  }

  .typed:not(.struck) strong {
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
