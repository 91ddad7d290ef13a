<!-- The budget as a fixed frame, holding the sequence's picture. What does not fit hangs out below it. -->
<script lang="ts">
  import { ask, type BlockId, type BlockView } from '../backend';
  import { colours, DataTable, display, tableOfStrip } from '../draw';
  import { estimate } from '../format';
  import { pieceAt, runsOf, unloggedPart, type Piece } from '../layout';
  import Column from '../picture/Column.svelte';
  import { gridOf, outlineOf, stretchesOf, tokenAt, type Grid } from '../picture/grid';
  import { labelsOf, type Emphasis, type Naming } from '../picture/labels';
  import { lettersAt, looksFor } from '../picture/looks';
  import Margin from '../picture/Margin.svelte';
  import { textsOf } from '../picture/naming';
  import { keepFetched, type Needs } from '../session';
  import type { Moment } from './simulated';

  const REM = {
    margin: 15,
    widestMargin: 21,
    leastWithMargin: 23,
    edge: 0.35,
    overflow: 1.2,
    label: 2.5,
  };
  /** A phrase that is found everywhere would outline everything. */
  const MOST_OUTLINES = 40;

  interface Props extends Needs<'session' | 'playhead' | 'selection'> {
    moment: Moment;
    /** Whether the picture changes in every frame. */
    isHurried: boolean;
    budget: number;
    followed: ReadonlySet<BlockId>;
    pinned: readonly BlockId[];
    onsummary: () => void;
  }

  const {
    session,
    playhead,
    selection,
    moment,
    isHurried,
    budget,
    followed,
    pinned,
    onsummary,
  }: Props = $props();
  let width = $state(0);
  let height = $state(0);
  const { scene, still } = $derived(moment);

  const frame: Grid = $derived.by(() => {
    const { rem, pixelRatio } = display;
    const usual = Math.min(Math.max(REM.margin * rem, 0.42 * width), REM.widestMargin * rem);
    const margin =
      width >= REM.leastWithMargin * rem ? Math.round(Math.min(usual, 0.6 * width)) : 0;
    const [edge, border] = [Math.round(REM.edge * rem), Math.round(0.2 * rem)];
    const size = {
      width: Math.max(1, width - margin - edge - 2 * border),
      height: Math.max(1, height - border - REM.overflow * rem),
    };
    const columns = {
      count: 1,
      pitch: width,
      gutter: edge + border,
      edge,
      margin,
      top: border,
      ...size,
    };
    return gridOf(columns, Math.max(1, budget), rem, pixelRatio);
  });
  /** The frame's grid, with the lines below it. */
  const grid: Grid = $derived.by(() => {
    const lines = Math.max(frame.lines, Math.floor((height - frame.top) / frame.lineHeight));
    return { ...frame, lines, tokensPerColumn: lines * frame.tokensPerLine };
  });
  const letters = $derived(lettersAt(grid.lineHeight));
  const lookOf = $derived(looksFor({ filter: 'all', letters, cachedUntil: 0 }));
  const isCleared = ({ block, size }: Piece): boolean =>
    block !== undefined && size < session.block(block).tokens;
  const textOf = $derived.by(() => {
    const whole = textsOf(session);
    return (piece: Piece): string | undefined => (isCleared(piece) ? '[cleared]' : whole(piece));
  });
  // svelte-ignore state_referenced_locally
  keepFetched(
    session.texts,
    () => (session.privacy === 'structure' || isHurried ? [] : still.pieces),
    (blocks) => ask('texts', { blocks }),
  );

  const isFollowed = (piece: Piece): boolean =>
    followed.has(piece.block ?? -1) && !isCleared(piece);
  const labels = $derived.by(() => {
    if (grid.margin === 0) return [];
    const cleared = new Set(still.pieces.filter(isCleared).map(({ block }) => block));
    // One placeholder is named, and stands for the others.
    const [example] = [...cleared].sort(
      (a = 0, b = 0) => session.block(b).tokens - session.block(a).tokens,
    );
    const naming: Naming = {
      promptTitle: session.latest.session.prompt_title,
      hasRoles: false,
      size: session.size,
      lookUp(id): BlockView {
        const block = session.block(id);
        if (cleared.has(id)) return { ...block, label: 'A placeholder' };
        return pinned.includes(id) ? { ...block, label: `▲ ${block.label}` } : block;
      },
      emphasisOf(piece): Emphasis {
        if (piece.block === selection.block) return 'selected';
        if (isFollowed(piece) || selection.isLit(piece.block)) return 'lit';
        const isSubstitute =
          piece.paint === 'summary' || (example !== undefined && piece.block === example);
        return isSubstitute ? 'typed' : piece.fresh ? 'new' : null;
      },
      remainderOf: ({ paint, size }) => ({
        title:
          paint === 'summary'
            ? 'The summary'
            : paint === 'remainder'
              ? titleOfUnlogged(size)
              : 'Counting difference',
        detail: size > 0 ? estimate(size) : 'unknown',
      }),
    };
    const room = Math.floor(grid.height / (REM.label * display.rem));
    return labelsOf(still.pieces, [0, Math.max(budget, still.end)], room, naming);
  });

  /** A replay keeps the first call's unlogged part, which the real calls may outgrow. */
  function titleOfUnlogged(size: number): string {
    const call = playhead.frame?.call;
    const real = call ? unloggedPart(call)?.tokens : null;
    return real && real !== size ? 'Not in this log, at first' : 'Not in this log';
  }

  function outline(pieces: Piece[]): string {
    const around = ([from, to]: [number, number]): string =>
      outlineOf(grid, from, to, 0.1 * display.rem, 0.6 * display.rem);
    return runsOf(pieces.slice(0, MOST_OUTLINES)).map(around).join('');
  }

  const lit = $derived(
    outline(scene.pieces.filter((piece) => isFollowed(piece) || selection.isLit(piece.block))),
  );
  const summary = $derived(outline(scene.pieces.filter(({ paint }) => paint === 'summary')));
  const fresh = $derived.by(() => {
    const stretches = runsOf(scene.pieces.filter((piece) => piece.fresh)).flatMap((run) =>
      stretchesOf(grid, ...run),
    );
    return stretches
      .map(({ right, top, bottom }) => `M${right + 0.3 * display.rem} ${top}V${bottom}`)
      .join('');
  });

  function pick(piece: Piece | undefined): void {
    if (piece?.paint === 'summary' && piece.block === undefined) onsummary();
    else selection.select(piece?.block ?? piece?.opens);
  }

  function onclick({ target, offsetX, offsetY }: MouseEvent): void {
    if (target instanceof HTMLCanvasElement)
      pick(pieceAt(scene, tokenAt(grid, offsetX + grid.gutter - grid.edge, offsetY + grid.top)));
  }
</script>

<!-- The labels and the pile do all that a click does. -->
<!-- svelte-ignore a11y_click_events_have_key_events, a11y_no_static_element_interactions -->
<div class="window" bind:clientWidth={width} bind:clientHeight={height} {onclick}>
  {#if width > 0 && height > 0}
    <Column
      {grid}
      column={0}
      {scene}
      {lookOf}
      {textOf}
      ground={[
        [0, colours.card],
        [budget, colours.page],
      ]}
      isBlurred={letters !== 'readable' && isHurried}
    />
    {#if grid.margin > 0}
      <Margin
        grid={{ ...grid, height: grid.lines * grid.lineHeight }}
        column={0}
        {labels}
        isPointing={false}
        onpick={({ pieces }) => pick(pieces[0])}
      />
    {/if}
    <svg aria-hidden="true">
      <path class="fresh" d={fresh} />
      <rect
        class={{ over: scene.end > budget + 0.5 }}
        x={grid.top / 2}
        y={grid.top / 2}
        width={grid.width + grid.edge + grid.top}
        height={frame.lines * frame.lineHeight + grid.top}
        stroke-width={grid.top}
      />
      <path class="summary" d={summary} />
      <path class="glow" d={lit} />
      <path class="lit" data-mark="lit" d={lit} />
    </svg>
    {#if !isHurried && !playhead.moving}
      <DataTable caption="The window, by kind" table={tableOfStrip(still.pieces, session.size)} />
    {/if}
  {/if}
</div>

<style>
  .window {
    position: relative;
    min-width: 0;
    min-height: 0;
    contain: size layout;
    user-select: none;
  }

  .window :global(canvas) {
    outline: none;
  }

  svg {
    position: absolute;
    width: 100%;
    height: 100%;
    overflow: visible;
    fill: none;
    stroke: var(--ink);
    stroke-linejoin: round;
    pointer-events: none;
  }

  .over {
    stroke: var(--alert);
  }

  .fresh {
    stroke-width: 0.3rem;
  }

  .glow {
    stroke: var(--glow);
    stroke-width: 0.4rem;
  }

  .lit,
  .summary {
    stroke-width: 0.09rem;
  }
</style>
