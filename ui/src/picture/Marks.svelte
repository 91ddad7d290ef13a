<!-- What is drawn over the grid: outlines, the frontier, and a wedge at each prompt. -->
<script lang="ts">
  import { display } from '../draw';
  import { pieceOf, piecesIn, type Piece } from '../layout';
  import type { Needs } from '../session';
  import { boundaryAt, leftOf, outlineOf, pointOf, type Grid } from './grid';
  import { isFilteredOut } from './looks';

  /** The length of the band that runs over what is sent, as a share of that. */
  const SWEEP_SHARE = 0.06;

  interface Props extends Needs<'viewState' | 'playhead' | 'selection' | 'camera'> {
    grid: Grid;
    cachedUntil: number;
  }

  const { viewState, playhead, selection, camera, grid, cachedUntil }: Props = $props();
  const scene = $derived(playhead.scene);
  const still = $derived(playhead.stillScene);
  const least = $derived(0.45 * display.rem);
  const inView = $derived(
    piecesIn(still, grid.start, grid.start + grid.count * grid.tokensPerColumn),
  );

  const around = (piece: Piece | undefined): string =>
    piece ? outlineOf(grid, piece.start, piece.start + piece.tokens, least) : '';

  const fresh = $derived.by(() => {
    const runs: [number, number][] = [];
    for (const { start, tokens } of inView.filter((piece) => piece.fresh)) {
      const run = runs.at(-1);
      if (run && start - run[1] < 1e-6) run[1] = start + tokens;
      else runs.push([start, start + tokens]);
    }
    return runs.map(([from, to]) => outlineOf(grid, from, to)).join('');
  });
  const wedges = $derived.by(() => {
    const prompts = inView.filter((piece) => piece.paint === 'user');
    const size = 0.5 * display.rem;
    const wedge = ({ start }: Piece): string => {
      const point = pointOf(grid, start);
      if (!point) return '';
      const x = leftOf(grid, Math.floor(point.x / grid.pitch)) - grid.edge - 2;
      return `M${x} ${point.y}l${-size} ${-0.6 * size}v${1.2 * size}z`;
    };
    return viewState.filter === 'plain' ? '' : prompts.map(wedge).join('');
  });
  const lit = $derived(
    selection.lit
      .map((id) => pieceOf(scene, id))
      .filter((piece) => piece && !isFilteredOut(piece, viewState.filter))
      .map(around)
      .join(''),
  );
  const hits = $derived(
    [...selection.hits.keys()]
      .flatMap((id) => pieceOf(scene, id) ?? [])
      .flatMap((piece) => camera.hitsIn(piece))
      .map(([from, to]) => outlineOf(grid, from, to, least))
      .join(''),
  );
  const selected = $derived(around(pieceOf(scene, selection.block)));
  const sweep = $derived.by(() => {
    const { send, write } = playhead.phases;
    if (send <= 0 || write > 0) return '';
    if (send >= 1) return playhead.moving ? '' : outlineOf(grid, 0, scene.frontier);
    const head = send * scene.frontier;
    return outlineOf(grid, Math.max(0, head - SWEEP_SHARE * scene.frontier), head);
  });
  const limit = $derived(playhead.counted?.call.limit);
  const place = $derived(
    viewState.place && camera.isAtWhole ? pointOf(grid, camera.focus.token) : null,
  );
</script>

<svg aria-hidden="true">
  <path class="wedges" d={wedges} />
  {#if viewState.filter !== 'plain'}<path class="fresh" data-mark="new" d={fresh} />{/if}
  <path class={['sweep', { still: !playhead.moving }]} d={sweep} />
  <path class="cached" data-mark="cached" d={outlineOf(grid, 0, cachedUntil)} />
  <path class="halo" d={boundaryAt(grid, scene.frontier)} />
  <path class="frontier" data-mark="frontier" d={boundaryAt(grid, scene.frontier)} />
  {#if limit && limit.window < camera.capacity}
    <path class="limit" d={boundaryAt(grid, limit.window)} />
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

  .wedges {
    fill: var(--accent);
  }

  .fresh,
  .lit,
  .cached,
  .frontier {
    stroke: var(--ink);
    stroke-width: 0.1rem;
  }

  .frontier {
    stroke-dasharray: 0.35rem 0.22rem;
    stroke-width: 0.14rem;
  }

  .sweep {
    fill: var(--accent);
    fill-opacity: 0.45;
  }

  .sweep.still {
    fill-opacity: 0;
    stroke: var(--accent);
    stroke-width: 0.22rem;
  }

  .limit {
    stroke: var(--alert);
    stroke-width: 0.22rem;
  }

  .halo {
    stroke: var(--card);
    stroke-width: 0.26rem;
  }

  .glow {
    stroke: var(--glow);
    stroke-width: 0.34rem;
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
