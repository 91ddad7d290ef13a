<!-- One numbered part of a lab's sheet. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  const { title, hint, children }: { title: string; hint?: string; children: Snippet } = $props();
</script>

<section class="task">
  <h2>{title}</h2>
  {#if hint}<p class="quiet">{hint}</p>{/if}
  {@render children()}
</section>

<style>
  section {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.6rem;
    padding: 0.9rem 1.1rem;
    border: 1px solid var(--line);
    border-radius: 0.5rem;
    background: var(--card);
    counter-increment: task;
  }

  h2 {
    font-size: 1.15rem;
  }

  h2::before {
    content: counter(task) '. ';
  }
</style>
