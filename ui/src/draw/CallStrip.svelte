<script lang="ts">
  import type { CallBar } from '../backend';
  import Canvas from './Canvas.svelte';
  import { colours } from './display.svelte';
  import { drawStrip, tableOfStrip } from './strip';
  import type { Surface } from './surface';

  const { bar, scale, label }: { bar: CallBar; scale: number; label: string } = $props();
  const segments = $derived(
    bar.runs.map(({ category, tokens }) => ({
      key: '',
      paint: category ?? ('remainder' as const),
      tokens,
    })),
  );

  function draw(surface: Surface): void {
    const whole = { x: 0, y: 0, width: surface.width, height: surface.height };
    surface.fillColour(colours.card, whole);
    drawStrip(surface, segments, whole, Math.max(scale, 1));
    surface.outline(colours.line, whole, 0.04);
  }
</script>

<div class="strip"><Canvas {label} table={tableOfStrip(segments)} {draw} /></div>

<style>
  .strip {
    flex: none;
    height: var(--strip, 2rem);
  }
</style>
