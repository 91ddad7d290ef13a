<!-- A canvas that fills its parent, and redraws only while in view, when its size or what `draw` reads has changed. -->
<script lang="ts">
  import DataTable, { type Table } from './DataTable.svelte';
  import { colours, display, watchVisibility } from './display.svelte';
  import { Surface } from './surface';

  interface Props {
    label: string;
    /** Null inside a control, which cannot hold a table: the table then goes beside the control. */
    table: Table | null;
    draw: (surface: Surface) => void;
    /** Gets a click's place in the surface's pixels. */
    onpick?: (x: number, y: number, surface: Surface) => void;
  }

  const { label, table, draw, onpick }: Props = $props();
  let canvas = $state<HTMLCanvasElement>();
  let width = $state(0);
  let height = $state(0);
  let isInView = $state(true);

  const surface = $derived.by(() => {
    // Drawing in main memory is quicker here than on a software-emulated GPU.
    const pen = canvas?.getContext('2d', { willReadFrequently: true });
    if (!pen || width === 0 || height === 0) return null;
    const ratio = display.pixelRatio;
    // A new theme needs a new surface, which caches its patterns.
    void colours.dark;
    return new Surface(
      pen,
      Math.round(width * ratio),
      Math.round(height * ratio),
      display.rem * ratio,
      display.presenting ? 1 : 0,
    );
  });

  $effect(() => {
    if (!surface || !canvas || !display.hasFont || !isInView) return;
    if (canvas.width !== surface.width) canvas.width = surface.width;
    if (canvas.height !== surface.height) canvas.height = surface.height;
    surface.pen.clearRect(0, 0, surface.width, surface.height);
    surface.pen.save();
    draw(surface);
    surface.pen.restore();
  });

  function pick(event: MouseEvent): void {
    if (surface)
      onpick?.(event.offsetX * display.pixelRatio, event.offsetY * display.pixelRatio, surface);
  }
</script>

<div bind:clientWidth={width} bind:clientHeight={height}>
  <canvas
    aria-hidden="true"
    class={{ pickable: onpick }}
    bind:this={canvas}
    onclick={pick}
    {@attach watchVisibility((seen) => (isInView = seen))}
  ></canvas>
  {#if table}<DataTable caption={label} {table} />{/if}
</div>

<style>
  div {
    position: relative;
    width: 100%;
    height: 100%;
  }

  canvas {
    position: absolute;
    width: 100%;
    height: 100%;
  }

  .pickable {
    cursor: pointer;
  }
</style>
