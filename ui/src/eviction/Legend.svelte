<script lang="ts">
  import { display, PAINT_NAMES, Swatch } from '../draw';
  import type { Paint } from '../layout';

  const { paints }: { paints: Paint[] } = $props();
  // While presenting, the legend is kept to one line.
  const present = $derived(
    [...PAINT_NAMES].filter(([paint]) => paints.includes(paint) && !display.presenting),
  );
</script>

<ul class="small">
  {#each present as [paint, name] (paint)}
    <li><Swatch {paint} />{name}</li>
  {/each}
  <li><span class="ghost"></span>gone</li>
  <li><span class="tick"></span>budget</li>
  <li>▼ followed</li>
  {#if display.presenting}
    <li class="quiet">Above, the whole history. Below, what is sent.</li>
  {:else}
    <li>▲ pinned</li>
    <li><span class="ring"></span>miss</li>
  {/if}
</ul>

<style>
  ul {
    display: flex;
    flex-wrap: wrap;
    gap: 0.1rem 0.8rem;
  }

  li {
    display: flex;
    align-items: center;
    gap: 0.3rem;
  }

  .tick {
    width: 0.15em;
    height: 1.12em;
    background: var(--ink);
  }

  .ring {
    width: 0.9em;
    height: 0.9em;
    border: 0.2em solid var(--alert);
    border-radius: 50%;
  }

  .ghost {
    width: 1.6em;
    height: 1.12em;
    background: linear-gradient(var(--well) 45%, var(--quiet) 45% 56%, var(--well) 56%);
  }
</style>
