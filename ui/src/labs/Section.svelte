<!-- One numbered part of a larger task. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  const { title, hint, children }: { title: string; hint?: string; children: Snippet } = $props();
</script>

<section class="task card stack">
  <h4 class="large">{title}</h4>
  {#if hint}<p class="quiet">{hint}</p>{/if}
  {@render children()}
</section>

<style>
  section {
    padding: 0.9rem 1.1rem;
    counter-increment: task;
  }

  h4 {
    margin: 0;
  }

  h4::before {
    content: counter(task, lower-alpha) ') ';
  }
</style>
