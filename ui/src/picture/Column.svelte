<!-- One column of the grid, as pixels. -->
<script lang="ts">
  import { colours, display } from '../draw';
  import { piecesIn, type Scene } from '../layout';
  import { leftOf, startOf, type Grid } from './grid';
  import { Painter, type ColumnContent } from './painter';

  interface Props extends Omit<ColumnContent, 'pieces'> {
    grid: Grid;
    column: number;
    scene: Scene;
    isBlurred?: boolean;
  }

  const { grid, column, scene, lookOf, textOf, ground, isBlurred = false }: Props = $props();
  let canvas = $state<HTMLCanvasElement>();

  const painter = $derived.by(() => {
    // A new theme or size of type needs new patterns.
    void [colours.dark, display.rem];
    const pen = canvas?.getContext('2d', { willReadFrequently: true, alpha: false });
    return pen && new Painter(pen);
  });

  $effect(() => {
    const ratio = display.pixelRatio;
    const start = startOf(grid, column);
    const shape = {
      width: Math.round((grid.edge + grid.width) * ratio),
      lines: grid.lines,
      lineHeight: Math.round(grid.lineHeight * ratio),
      start,
      tokensPerLine: grid.tokensPerLine,
      edgeWidth: Math.round(grid.edge * ratio),
      isBlurred,
    };
    const pieces = piecesIn(scene, start, start + grid.tokensPerColumn);
    painter?.paint(shape, { pieces, lookOf, textOf, ground });
  });
</script>

<canvas
  aria-hidden="true"
  bind:this={canvas}
  style:left="{leftOf(grid, column) - grid.edge}px"
  style:top="{grid.top}px"
  style:width="{grid.edge + grid.width}px"
  style:height="{grid.lines * grid.lineHeight}px"
></canvas>

<style>
  canvas {
    position: absolute;
    outline: 1px solid var(--rule);
  }
</style>
