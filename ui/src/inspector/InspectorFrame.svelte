<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    label?: string;
    title: Snippet;
    children: Snippet;
    onclose: () => void;
  }

  const { label = 'The selected block', title, children, onclose }: Props = $props();
</script>

<aside class="card column" aria-label={label}>
  <header class="inline">
    {@render title()}
    <button class="close at-end" aria-label="Close" onclick={onclose}>×</button>
  </header>
  {@render children()}
</aside>

<style>
  aside {
    gap: 0.45rem;
    min-width: 0;
    min-height: 0;
    padding: 0.6rem 0.8rem;
  }

  header {
    gap: 0.45rem;
  }

  .close {
    padding-left: 0.4rem;
    font-size: 1.4rem;
    line-height: 1;
  }

  aside :global(pre) {
    position: relative;
    flex: 1 1 0;
    overflow-y: auto;
    tab-size: 4;
  }

  /* A text that goes on fades out, so that no line ends cut in half. */
  :global([data-presenting]) aside :global(pre) {
    padding-bottom: 1.4rem;
    font-size: 1.05rem;
    -webkit-mask-image: linear-gradient(to top, transparent, #000 1.4rem);
    mask-image: linear-gradient(to top, transparent, #000 1.4rem);
  }
</style>
