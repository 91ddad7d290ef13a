<!-- A modal dialog. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  const { title, onclose, children }: { title: string; onclose: () => void; children: Snippet } =
    $props();
</script>

<dialog aria-label={title} {onclose} {@attach (dialog) => dialog.showModal()}>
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
    color: inherit;
  }

  dialog::backdrop {
    background: #14171f80;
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
