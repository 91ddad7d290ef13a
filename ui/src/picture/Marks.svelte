<!-- What is drawn over the grid: outlines, the frontier, and a wedge at each prompt. -->
<script lang="ts">
  import { display } from '../draw';
  import { pieceOf, piecesIn, runsOf, type Piece } from '../layout';
  import type { Needs } from '../session';
  import {
    boundaryAt,
    leftOf,
    outlineOf,
    pointOf,
    stretchesOf,
    type Grid,
    type Stretch,
  } from './grid';
  import { isFilteredOut, shownOf } from './looks';

  /** The length of the band that runs over what is sent, as a share of that. */
  const SWEEP_SHARE = 0.06;
  /** The first letters of a phrase are found everywhere, and drawing all would hold up the typing. */
  const MOST_HITS = 150;

  interface Props extends Needs<'viewState' | 'playhead' | 'selection' | 'camera'> {
    grid: Grid;
    cachedUntil: number;
  }

  const { viewState, playhead, selection, camera, grid, cachedUntil }: Props = $props();
  const scene = $derived(playhead.scene);
  const still = $derived(playhead.stillScene);
  /** An outline keeps this far from what it marks, so that it hides none of that. */
  const gap = $derived(0.14 * display.rem);
  const least = $derived(0.6 * display.rem);
  const inView = $derived(
    piecesIn(still, grid.start, grid.start + grid.count * grid.tokensPerColumn),
  );

  const around = ([from, to]: [number, number]): string => outlineOf(grid, from, to, gap, least);

  /** A bar beside the lines of what is new. */
  const fresh = $derived.by(() => {
    const runs = runsOf(inView.filter((piece) => piece.fresh));
    const bar = ({ left, top, bottom }: Stretch): string =>
      `M${left + grid.width + gap} ${top}V${Math.max(bottom, top + gap)}`;
    return runs.flatMap(([from, to]) => stretchesOf(grid, from, to).map(bar)).join('');
  });
  /** Between large neighbours of one colour. */
  const seams = $derived.by(() => {
    const [large, { filter }] = [6 * grid.tokensPerLine, viewState];
    const isLarge = (piece: Piece): boolean =>
      piece.tokens > large && !isFilteredOut(piece, filter);
    const pieces = inView;
    const hasSeam = (piece: Piece, at: number): boolean => {
      const before = pieces[at - 1];
      return isLarge(piece) && before?.paint === piece.paint && isLarge(before);
    };
    const seamed = viewState.filter === 'plain' || playhead.moving ? [] : pieces.filter(hasSeam);
    return seamed.map(({ start }) => boundaryAt(grid, start, 0)).join('');
  });
  const wedges = $derived.by(() => {
    const prompts = inView.filter((piece) => piece.paint === 'user');
    const size = 0.5 * display.rem;
    const shape = `l${-size} ${-0.6 * size}v${1.2 * size}z`;
    let last = { x: 0, y: 0 };
    const wedge = ({ start }: Piece): string => {
      const point = pointOf(grid, start);
      if (!point) return '';
      const x = leftOf(grid, Math.floor(point.x / grid.pitch)) - grid.edge - 2;
      // A prompt beside the last wedge needs none of its own.
      if (x === last.x && point.y - last.y < 0.6 * size) return '';
      last = { x, y: point.y };
      return `M${x} ${point.y}${shape}`;
    };
    return viewState.filter === 'plain' ? '' : prompts.map(wedge).join('');
  });
  const lit = $derived.by(() => {
    const pieces = selection.lit.flatMap((id) => pieceOf(scene, id) ?? []);
    const shown = shownOf(pieces, viewState.filter);
    // Neighbours share an outline, even with a role label between them.
    const runs = runsOf(
      shown.sort((a, b) => a.start - b.start),
      playhead.frame?.call.label_tokens,
    );
    return runs.map(around).join('');
  });
  const hits = $derived.by(() => {
    const found = selection.hits;
    const pieces = found.size > 0 ? inView.filter(({ block }) => found.has(block ?? -1)) : [];
    const ranges = pieces.flatMap((piece) => camera.hitsIn(piece));
    return ranges.slice(0, MOST_HITS).map(around).join('');
  });
  const selected = $derived.by(() => {
    const piece = pieceOf(scene, selection.block);
    return piece ? around([piece.start, piece.start + piece.tokens]) : '';
  });
  const sweep = $derived.by(() => {
    const { send } = playhead.phases;
    if (send <= 0 || send >= 1) return '';
    const head = send * scene.frontier;
    return outlineOf(grid, Math.max(0, head - SWEEP_SHARE * scene.frontier), head);
  });
  const limit = $derived(playhead.counted?.call.limit);
  const place = $derived(
    viewState.place && camera.isAtWhole ? pointOf(grid, camera.focus.token) : null,
  );
</script>

<svg aria-hidden="true">
  <path class="seams" d={seams} />
  <path class="wedges" d={wedges} />
  {#if viewState.filter !== 'plain'}<path class="fresh" data-mark="new" d={fresh} />{/if}
  <path class="sweep" d={sweep} />
  <path class="cached" data-mark="cached" d={outlineOf(grid, 0, cachedUntil)} />
  {#if playhead.frame?.call.fidelity !== 'text'}
    <path class="frontier" data-mark="frontier" d={boundaryAt(grid, scene.frontier)} />
  {/if}
  {#if limit && limit.window < camera.capacity}
    <path class="window-end" d={boundaryAt(grid, limit.window)} />
  {/if}
  <path class="glow" d={lit} />
  <path class="lit" data-mark="lit" d={lit} />
  <path class="halo" d={selected} />
  <path class="selected" data-mark="selected" d={selected} />
  <path class="glow" d={hits} />
  <path class="hit" data-mark="hit" d={hits} />
  {#if place}
    <circle class="halo" cx={place.x} cy={place.y} r={least} />
    <circle class="selected" data-mark="place" cx={place.x} cy={place.y} r={least} />
  {/if}
</svg>

<style>
  svg {
    position: absolute;
    width: 100%;
    height: 100%;
    fill: none;
    pointer-events: none;
    stroke-linejoin: round;
  }

  .seams {
    stroke: var(--card);
    stroke-width: 0.06rem;
  }

  .wedges {
    fill: var(--accent);
  }

  .fresh,
  .lit,
  .cached,
  .frontier {
    stroke: var(--ink);
    stroke-width: 0.08rem;
  }

  .fresh {
    stroke-width: 0.28rem;
  }

  .frontier {
    stroke-dasharray: 0.35rem 0.22rem;
  }

  .sweep {
    fill: var(--accent);
    fill-opacity: 0.45;
  }

  .window-end {
    stroke: var(--alert);
    stroke-width: 0.22rem;
  }

  .halo {
    stroke: var(--card);
    stroke-width: 0.26rem;
  }

  .glow {
    stroke: var(--glow);
    stroke-width: 0.28rem;
  }

  .selected {
    stroke: var(--accent);
    stroke-width: 0.15rem;
  }

  .hit {
    fill: var(--glow);
    fill-opacity: 0.35;
    stroke: #14171f;
    stroke-width: 0.07rem;
  }
</style>
