<!-- A modal dialog. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    title: string;
    wide?: boolean;
    onclose: () => void;
    children: Snippet;
  }

  const { title, wide = false, onclose, children }: Props = $props();
</script>

<dialog class={{ wide }} aria-label={title} {onclose} {@attach (dialog) => dialog.showModal()}>
  <header>
    <h2>{title}</h2>
    <button class="button" onclick={onclose}>Close</button>
  </header>
  {@render children()}
</dialog>

<style>
  dialog {
    width: 38rem;
    max-height: 88vh;
    padding: 1.2rem 1.5rem;
    border: 0;
    border-radius: 0.6rem;
    background: var(--card);
    color: inherit;
  }

  .wide {
    width: 58rem;
  }

  dialog::backdrop {
    background: #000a;
  }

  header {
    display: flex;
    align-items: center;
    justify-content: space-between;
    margin-bottom: 0.8rem;
  }

  h2 {
    font-size: 1.3rem;
  }
</style>
