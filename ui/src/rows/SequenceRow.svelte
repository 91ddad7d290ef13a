<script lang="ts">
  import {
    Canvas,
    colourOf,
    colours,
    DataTable,
    display,
    drawStrip,
    RoleLabel,
    Swatch,
    tableOfStrip,
    type Surface,
  } from '../draw';
  import { estimate, withShortPath } from '../format';
  import { layerOf, segmentOfBlock } from '../layout';
  import type { Needs } from '../session';
  import type { Row } from './rows';

  interface Props extends Needs<'session' | 'playhead' | 'selection'> {
    row: Row;
    /** How many layers the filter shows. */
    layers: number;
    /** The tokens of the largest row, which fill the small bar. */
    largest: number;
    unsent?: boolean;
    /** What this row is called, if it is in a prefix that is marked. */
    cacheTag?: string;
    /** The number of its message, where messages are numbered. */
    message?: number;
    onunfold: (row: Row) => void;
  }

  const {
    session,
    playhead,
    selection,
    row,
    layers,
    largest,
    unsent = false,
    cacheTag,
    message,
    onunfold,
  }: Props = $props();
  const selected = $derived(selection.block !== null && row.blocks.includes(selection.block));
  const isLit = $derived(
    row.kind !== 'fold' && row.blocks.some((id) => selection.isLit(id) || selection.hits.has(id)),
  );
  /** On a projector, only the rows that the step is about stand out. */
  const isAside = $derived(display.presenting && selection.lit.length > 0 && !isLit);
  const isWithheld = $derived(row.kind !== 'fold' && layerOf(row.paint) > layers);
  const folded = $derived(row.kind === 'fold' ? row.blocks.map(segmentOfBlock(session.block)) : []);

  function choose(): void {
    const [first] = row.blocks;
    if (first === undefined) selection.selectUnlogged();
    else if (row.blocks.length === 1) selection.toggle(first);
    else onunfold(row);
  }

  function drawFolded(surface: Surface): void {
    drawStrip(surface, folded, surface.box, row.tokens ?? 1);
  }
</script>

{#if isWithheld}<div class="withheld"></div>{:else}
  <button
    class={[
      'row inline regular',
      row.kind,
      { fresh: row.fresh, selected, unsent, cached: cacheTag, aside: isAside },
    ]}
    data-lit={isLit}
    data-category={row.kind === 'fold' ? null : row.paint}
    aria-pressed={selected}
    title={row.note ? `${row.label}: ${row.note}` : row.label}
    onclick={choose}
  >
    {#if row.kind === 'fold'}
      <span class="dots" aria-hidden="true">⋯</span>
      <span class="label one-line">{row.label}</span>
      <span class="folded grows">
        <Canvas label="The folded blocks, in order" table={null} draw={drawFolded} />
      </span>
    {:else}
      {#if message}<strong class="message index number">{message}</strong>{/if}
      <RoleLabel role={row.role} />
      <Swatch paint={row.paint} mark={row.mark} />
      <span class="label clipped excerpt one-line">
        {display.presenting ? withShortPath(row.label) : row.label}
      </span>
      <span class="note clipped quiet excerpt small">
        <span class="clipped excerpt">{row.note}</span>
      </span>
      <span class="size rigid">
        <span
          style:width="{Math.min(100, (100 * (row.tokens ?? 0)) / largest)}%"
          style:background={row.kind === 'unlogged' ? colours.quiet : colourOf(row.paint)}
        ></span>
      </span>
    {/if}
    {#if cacheTag}<span class="tag rigid small">{cacheTag}</span>{/if}
    <span class="tokens number rigid">
      {row.tokens === null
        ? 'unknown'
        : (row.kind === 'unlogged' ? estimate : session.size)(row.tokens)}
    </span>
  </button>
  {#if folded.length > 0 && !playhead.scrubbing}
    <DataTable caption="The folded blocks" table={tableOfStrip(folded, session.size)} />
  {/if}
{/if}

<style>
  .row {
    gap: 0.45rem;
    width: 100%;
    height: 100%;
    padding: 0 0.55rem 0 0.3rem;
    border-radius: 0.35rem;
    background: var(--card);
    /* Without a GPU, an inset shadow takes far longer to paint. */
    outline: var(--ring, 1px) solid var(--ring-colour, var(--line));
    outline-offset: calc(-1 * var(--ring, 1px));
  }

  .fresh:where(:not(.aside)) {
    --ring: 0.11rem;
    --ring-colour: var(--ink);
  }

  :where(:global([data-presenting])) [data-lit='true'] {
    --ring: 0.17rem;
    --ring-colour: var(--ink);
  }

  .cached {
    background: var(--well);
  }

  .tag {
    font-weight: 650;
  }

  .withheld {
    height: 100%;
    border: 1px dashed var(--rule);
    border-radius: 0.35rem;
  }

  .selected {
    background: var(--chosen);
    --ring: 0.16rem;
    --ring-colour: var(--accent);
  }

  .unsent:not(.selected),
  .unlogged {
    background: none;
    --ring: 1px;
    --ring-colour: var(--quiet);
    outline-style: dashed;
  }

  .unlogged {
    cursor: default;
  }

  .fold:not(.selected) {
    background: var(--well);
    --ring: 0px;
  }

  button.row:focus-visible {
    outline: 0.14rem solid var(--accent);
    outline-offset: 0.08rem;
  }

  .label {
    font-weight: 500;
  }

  .fresh:not(.fold, .aside) .label,
  [data-lit='true'] .label {
    font-weight: 700;
  }

  /* A note that has hardly any room is left out, not cut to a letter. */
  .note {
    display: flex;
    flex: 1 1 0;
    flex-wrap: wrap;
    height: 1.3em;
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
    width: 3.6rem;
  }

  .size span {
    display: block;
    min-width: 2px;
    height: 0.5rem;
    border-radius: 0.1rem;
    outline: 1px solid var(--edge);
    outline-offset: -1px;
  }

  .fold .label {
    font-variant-numeric: tabular-nums;
  }

  .dots {
    width: calc(5.5 * var(--small));
    font-weight: 700;
    text-align: center;
  }

  .folded {
    height: 0.7rem;
  }

  .tokens {
    min-width: 3.2rem;
  }

  :global([data-presenting]) .row {
    font-size: 1.05rem;
  }

  /* While presenting, a note is shown whole or not at all. */
  :global([data-presenting]) .note span {
    flex: none;
  }

  :global([data-presenting]) .size {
    display: none;
  }

  /* Numbers of up to five digits leave the small bars in line. */
  @container screen (width >= 68rem) {
    :global(:root:not([data-presenting])) .tokens {
      min-width: 4.2rem;
    }
  }

  @container screen (width < 68rem) {
    .size {
      display: none;
    }
  }
</style>
