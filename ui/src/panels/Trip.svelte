<!-- An arrow between a row of the panel and a block in the picture. The block travels between them once. -->
<script lang="ts">
  import { onMount } from 'svelte';
  import { cubicInOut } from 'svelte/easing';
  import { Tween } from 'svelte/motion';

  import { appearance } from '../appearance/appearance.svelte';
  import type { BlockId } from '../backend';
  import { display, Swatch } from '../draw';
  import { withShortPath } from '../format';
  import { mix, pieceOf } from '../layout';
  import type { Needs, Point } from '../session';

  const MILLISECONDS = 1800;

  interface Props extends Needs<'session' | 'playhead' | 'camera'> {
    block: BlockId;
    isOutward: boolean;
    /** The positioned parent. */
    panel: HTMLElement;
    row: HTMLElement;
  }

  /** From the panel's corner. The arrow ends at the block's name, so that it crosses no other. */
  type Places = Record<'row' | 'name' | 'block', Point>;

  const { session, playhead, camera, block, isOutward, panel, row }: Props = $props();
  const travelled = new Tween(appearance.isStill ? 1 : 0, {
    duration: MILLISECONDS,
    easing: cubicInOut,
  });
  let places = $state.raw<Places | null>(null);
  /** The picture is laid out again only a frame after the panel has opened beside it. */
  let resizes = $state(0);
  const stageOf = (): Element | null | undefined => panel.closest('main')?.querySelector('.stage');

  onMount(() => void travelled.set(1));
  onMount(() => {
    const [stage, observer] = [stageOf(), new ResizeObserver(() => resizes++)];
    if (stage) observer.observe(stage);
    return () => observer.disconnect();
  });
  // The places are measured a frame late, when the picture has moved.
  $effect(() => {
    void [camera.inView, camera.isMoving, playhead.scene, display.rem, resizes];
    const request = requestAnimationFrame(() => (places = measure()));
    return () => cancelAnimationFrame(request);
  });

  function measure(): Places | null {
    const piece = pieceOf(playhead.scene, block);
    const place = piece && camera.locator?.pointOf(piece.start + piece.tokens / 2);
    const stage = stageOf();
    if (!place || !stage) return null;
    const origin = panel.getBoundingClientRect();
    // The speaker notes draw the screen smaller.
    const scale = panel.offsetWidth / origin.width;
    const pointIn = (element: Element, share: Point): Point => {
      const { x, y, width, height } = element.getBoundingClientRect();
      return {
        x: (x + share.x * width - origin.x) * scale,
        y: (y + share.y * height - origin.y) * scale,
      };
    };
    const label = stage.querySelector(`[data-label="${block}"]`);
    const inside = pointIn(stage, place);
    return {
      row: pointIn(row, { x: 0, y: 0.5 }),
      name: label ? pointIn(label, { x: 1, y: 0.5 }) : inside,
      block: inside,
    };
  }

  function arrowOf({ row, name }: Places): string {
    const [from, to] = isOutward ? [name, row] : [row, name];
    const head = (isOutward ? -0.55 : 0.55) * display.rem;
    const [end, middle] = [to.x + head, (from.x + to.x + head) / 2];
    const tip = `M${end} ${to.y - 0.7 * head}L${to.x} ${to.y}L${end} ${to.y + 0.7 * head}`;
    return `M${from.x} ${from.y}C${middle} ${from.y} ${middle} ${to.y} ${end} ${to.y}H${to.x}${tip}`;
  }
</script>

{#if places}
  <svg aria-hidden="true" data-trip={isOutward ? 'out' : 'in'}>
    <path class="halo" d={arrowOf(places)} />
    <path class="arrow" d={arrowOf(places)} />
  </svg>
  {#if travelled.current < 1}
    {const share = $derived(isOutward ? 1 - travelled.current : travelled.current)}
    <span
      class="framed inline one-line"
      aria-hidden="true"
      style:left="{mix(places.row.x, places.block.x, share)}px"
      style:top="{mix(places.row.y, places.block.y, share)}px"
      style:translate="{-50 * share}% -50%"
      style:opacity={Math.min(1, 12 * (1 - travelled.current))}
    >
      <Swatch paint={session.block(block).category} />
      <strong>{withShortPath(session.block(block).label)}</strong>
    </span>
  {/if}
{/if}

<style>
  svg,
  span {
    position: absolute;
    z-index: 1;
    pointer-events: none;
  }

  svg {
    top: 0;
    left: 0;
    width: 1px;
    height: 1px;
    overflow: visible;
    fill: none;
    stroke-linecap: round;
    stroke-linejoin: round;
  }

  .halo {
    stroke: var(--page);
    stroke-width: 0.3rem;
  }

  .arrow {
    stroke: var(--accent);
    stroke-width: 0.17rem;
  }

  span {
    padding: 0.2rem 0.5rem;
  }
</style>
