<!-- The window as columns of text, in which area is tokens. -->
<script lang="ts">
  import { ask, type BlockId } from '../backend';
  import { colours, DataTable, display, tableOfStrip } from '../draw';
  import { clamp, integer } from '../format';
  import { ALL_LAYERS, layersShown, messagesOf, pieceAt, piecesIn } from '../layout';
  import { keepFetched, type Needs, type Point } from '../session';
  import Column from './Column.svelte';
  import { dragging } from './gestures';
  import { gridOf, leftOf, pointOf, startOf, tokenAt, type Columns, type Grid } from './grid';
  import { labelsOf, labelsOfMessages, type Label } from './labels';
  import { isFilteredOut, lettersAt, looksFor, shownOf } from './looks';
  import Margin from './Margin.svelte';
  import Marks from './Marks.svelte';
  import {
    namingFor,
    noteOfCache,
    notesOf,
    notesOfBlank,
    notesOfOverflow,
    textsOf,
  } from './naming';
  import type { ColumnContent } from './painter';

  /** More labels than one in this height would be a list, and far from what they name. */
  const REM_PER_LABEL = 1.85;
  const SCRUBBED_LABEL_MILLISECONDS = 100;

  interface Props extends Needs<
    'session' | 'viewState' | 'playhead' | 'selection' | 'camera' | 'frame'
  > {
    columns: Columns;
    /** The tokens in view at this moment of a zoom. */
    span: number;
    cachedUntil: number;
  }

  const {
    session,
    viewState,
    playhead,
    selection,
    camera,
    frame,
    columns,
    span,
    cachedUntil,
  }: Props = $props();
  const [width, height] = $derived([columns.count * columns.pitch, columns.top + columns.height]);
  const call = $derived((playhead.counted ?? frame).call);
  const filter = $derived(viewState.filter);

  const unplaced = $derived(gridOf(columns, span, display.rem, display.pixelRatio));
  const start = $derived.by(() => {
    if (span >= camera.capacity) return 0;
    const { token, y } = camera.focus;
    const { anchor } = viewState;
    const line = unplaced.tokensPerLine;
    // Without an anchor the view moves by whole lines, so that the text keeps its breaks.
    const wanted = anchor
      ? token - tokenAt(unplaced, anchor.x * width, anchor.y * height)
      : Math.round((token - y * span) / line) * line;
    return clamp(wanted, 0, camera.capacity - span);
  });
  const grid: Grid = $derived({ ...unplaced, start });
  const each = $derived([...Array(columns.count).keys()]);

  const letters = $derived(lettersAt(grid.lineHeight));
  // Letters too small to read would only shimmer during a zoom.
  const isBlurred = $derived(letters === 'distant' && camera.isMoving);
  const lookOf = $derived(looksFor({ filter, letters, cachedUntil }));
  const textOf = $derived(textsOf(session));
  const ground = $derived.by((): ColumnContent['ground'] => {
    const free: [number, string] = [0, colours.card];
    if (!call.limit) return [free];
    const { window, reserve } = call.limit;
    return [free, [window - reserve, colours.well], [window, colours.page]];
  });

  // The text comes once the first picture is drawn and counted, and only where the zoom will end.
  const wanted = $derived.by(() => {
    if (session.isCounting || session.privacy === 'structure') return [];
    if (camera.isMoving || playhead.scrubbing) return [];
    return playhead.scenes.flatMap((scene) => piecesIn(scene, start, start + span));
  });
  // svelte-ignore state_referenced_locally
  keepFetched(
    session.texts,
    () => wanted,
    (blocks) => ask('texts', { blocks }),
  );

  const still = $derived(playhead.stillScene);
  const naming = $derived(namingFor({ session, selection }, still, call));
  const isSent = $derived(playhead.phases.arrive >= 1);
  const blank = $derived(
    layersShown(filter) === ALL_LAYERS
      ? []
      : still.pieces.filter((piece) => piece.state === 'sent' && isFilteredOut(piece, filter)),
  );
  const notes = $derived([
    ...notesOfOverflow(call, camera.capacity),
    ...notesOfBlank(blank, session.size),
    ...notesOf(still, call, session, isSent),
    ...(cachedUntil > 0 ? [noteOfCache(call, cachedUntil, session.size)] : []),
  ]);
  const numbers = $derived.by(() => {
    const messages = filter === 'roles' ? messagesOf(frame.sequence, session.block) : [];
    return new Map<BlockId, number>(messages.map(({ blocks, number }) => [blocks[0] ?? 0, number]));
  });

  function labelsIn(column: number): Label[] {
    const [from, to] = [startOf(grid, column), startOf(grid, column + 1)];
    const own = notes.filter((note) => {
      const middle = (Math.max(start, note.from) + Math.min(start + span, note.to)) / 2;
      const isInView = note.to >= start && note.from <= start + span;
      return isInView && middle > from && middle <= to;
    });
    if (filter === 'plain') return own;
    const room = Math.floor(grid.height / (REM_PER_LABEL * display.rem)) - own.length;
    const pieces = shownOf(piecesIn(still, from, to), filter);
    const named =
      filter === 'roles'
        ? labelsOfMessages(pieces, numbers, room, naming)
        : labelsOf(pieces, [from, to], room, naming);
    return [...named, ...own];
  }

  // Labels that changed in every frame could not be read, and laying them out would slow the picture.
  const labels = $derived(each.map(labelsIn));
  let heldLabels = $state.raw<Label[][] | null>(null);
  $effect(() => {
    if (!playhead.scrubbing) return;
    const timer = setInterval(() => (heldLabels = labels), SCRUBBED_LABEL_MILLISECONDS);
    return () => {
      clearInterval(timer);
      heldLabels = null;
    };
  });

  /** A run has no one block to select, so a click zooms to it. */
  function pick({ pieces, from, to }: Label): void {
    if (pieces.length === 1) return camera.pick(pieces[0]);
    camera.frame(from, to);
  }

  const tokenUnder = ({ x, y }: Point): number => tokenAt(grid, x * width, y * height);

  function pan(lines: number): void {
    if (camera.isAtWhole) return;
    const anchor = viewState.anchor ?? { x: 0, y: 0.5 };
    camera.moveTo(tokenUnder(anchor) + lines * grid.tokensPerLine, anchor);
  }

  function onclick(event: MouseEvent & { currentTarget: HTMLElement }): void {
    if (!(event.target instanceof HTMLCanvasElement) || event.detail > 1) return;
    const { left, top } = event.currentTarget.getBoundingClientRect();
    camera.pick(pieceAt(playhead.scene, tokenAt(grid, event.clientX - left, event.clientY - top)));
  }

  $effect(() => {
    camera.locator = {
      tokenAt: tokenUnder,
      pointOf(token): Point | null {
        const point = pointOf(grid, token);
        return point && { x: point.x / width, y: point.y / height };
      },
      scrollBy: (share) => pan(Math.round(share * grid.lines)),
    };
    return () => (camera.locator = null);
  });
  $effect(() => {
    camera.inView = [start, start + span];
  });
</script>

<!-- The labels and the keys do all that a click does. -->
<!-- svelte-ignore a11y_click_events_have_key_events, a11y_no_static_element_interactions -->
<div
  class={['whole', { zoomed: !camera.isAtWhole }]}
  data-start={Math.round(start)}
  data-span={Math.round(span)}
  {onclick}
  {@attach dragging(() => grid.lineHeight, pan)}
>
  {#each each as column (column)}
    <span class="ruler quiet small" style:left="{leftOf(grid, column) - grid.edge}px">
      {column === 0 ? 'token ' : ''}{integer(Math.round(startOf(grid, column)))}
    </span>
    <Column {grid} {column} scene={playhead.scene} {lookOf} {textOf} {ground} {isBlurred} />
    <Margin
      {grid}
      {column}
      labels={(heldLabels ?? labels)[column] ?? []}
      isPointing={selection.lit.length > 0}
      onpick={pick}
    />
  {/each}
  <Marks {viewState} {playhead} {selection} {camera} {grid} {cachedUntil} />
  {#if !playhead.scrubbing && !playhead.moving}
    <DataTable
      caption="The call, by kind"
      table={tableOfStrip(playhead.segmentsOf(frame), session.size)}
    />
  {/if}
</div>

<style>
  .whole {
    position: absolute;
    inset: 0;
    touch-action: pan-y;
  }

  .zoomed {
    cursor: grab;
    touch-action: none;
  }

  .ruler {
    position: absolute;
    top: 0;
    line-height: 1.2rem;
    white-space: nowrap;
  }
</style>
