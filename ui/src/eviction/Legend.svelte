<script lang="ts">
  import Swatch from '../draw/Swatch.svelte';
  import type { Segment } from '../session/segments';
  import { NAMES } from './names';

  const { history }: { history: Segment[] } = $props();
  const present = $derived(
    [...NAMES].filter(([paint]) =>
      history.some((segment) => segment.paint === paint && segment.tokens > 0),
    ),
  );
</script>

<ul>
  {#each present as [paint, name] (paint)}
    <li><Swatch {paint} />{name}</li>
  {/each}
  <li><span class="ghost"></span>gone</li>
  <li><span class="tick"></span>budget</li>
  <li><span class="ring"></span>miss</li>
  <li>▼ followed</li>
  <li>▲ pinned</li>
</ul>

<style>
  ul {
    display: flex;
    flex-wrap: wrap;
    gap: 0.1rem 0.8rem;
    font-size: 0.8rem;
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
    background: linear-gradient(#cde8e0 45%, var(--quiet) 45% 56%, #cde8e0 56%);
  }
</style>
