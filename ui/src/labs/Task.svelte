<!-- One numbered part of a lab's sheet. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  const { title, hint, children }: { title: string; hint?: string; children: Snippet } = $props();
</script>

<section class="task card stack">
  <h2 class="large">{title}</h2>
  {#if hint}<p class="quiet">{hint}</p>{/if}
  {@render children()}
</section>

<style>
  section {
    padding: 0.9rem 1.1rem;
    counter-increment: task;
  }

  h2::before {
    content: counter(task) '. ';
  }
</style>
