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
    surface.fillColour(colours.card, surface.box);
    drawStrip(surface, segments, surface.box, Math.max(scale, 1));
    surface.outline(colours.line, surface.box, 0.04);
  }
</script>

<div class="strip rigid"><Canvas {label} table={tableOfStrip(segments)} {draw} /></div>

<style>
  .strip {
    height: var(--strip, 2rem);
  }
</style>
