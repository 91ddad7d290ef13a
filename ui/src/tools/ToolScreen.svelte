<!-- The frame of a tool that takes the whole screen. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    title: string;
    subtitle?: string;
    onclose: () => void;
    /** Controls at the header's end. */
    controls?: Snippet;
    children: Snippet;
  }

  const { title, subtitle = '', onclose, controls, children }: Props = $props();
</script>

<div class="tool column">
  <header class="top-bar">
    <button class="back quiet" onclick={onclose}>‹ Back</button>
    <h1>{title}</h1>
    <span class="quiet clipped">{subtitle}</span>
    {@render controls?.()}
  </header>
  <main class="column fills">{@render children()}</main>
</div>

<style>
  .tool {
    height: 100%;
  }

  header {
    flex-wrap: wrap;
    gap: 0 0.9rem;
  }

  h1 {
    font-size: 1.05rem;
  }

  span {
    flex: 1 1 0;
  }

  main {
    overflow-y: auto;
  }
</style>
