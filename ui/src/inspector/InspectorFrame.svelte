<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    title: Snippet;
    children: Snippet;
    onclose: () => void;
  }

  const { title, children, onclose }: Props = $props();
</script>

<aside aria-label="The selected block">
  <header>
    {@render title()}
    <button class="close" aria-label="Close" onclick={onclose}>×</button>
  </header>
  {@render children()}
</aside>

<style>
  aside {
    display: flex;
    flex-direction: column;
    gap: 0.45rem;
    min-width: 0;
    min-height: 0;
    padding: 0.6rem 0.8rem;
    border: 1px solid var(--line);
    border-radius: 0.5rem;
    background: var(--card);
  }

  header {
    display: flex;
    align-items: center;
    gap: 0.45rem;
  }

  .close {
    margin-left: auto;
    padding-left: 0.4rem;
    font-size: 1.4rem;
    line-height: 1;
  }

  aside :global(pre) {
    position: relative;
    flex: 1 1 0;
    overflow-y: auto;
    font: var(--small) / 1.4 var(--mono);
    font-variant-ligatures: none;
    overflow-wrap: anywhere;
    white-space: pre-wrap;
    tab-size: 4;
    -webkit-user-select: text;
    user-select: text;
  }

  /* A text that goes on fades out, so that no line ends cut in half. */
  :global([data-presenting]) aside :global(pre) {
    padding-bottom: 1.4rem;
    font-size: 1.05rem;
    -webkit-mask-image: linear-gradient(to top, transparent, #000 1.4rem);
    mask-image: linear-gradient(to top, transparent, #000 1.4rem);
  }
</style>
