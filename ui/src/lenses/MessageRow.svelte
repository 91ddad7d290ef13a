<!-- One message. A click selects its lit block, or else its first. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  import type { Message } from '../layout';
  import type { Needs } from '../session';

  type Props = Needs<'selection'> & { message: Message; children: Snippet };

  const { selection, message, children }: Props = $props();
  const lit = $derived(message.blocks.find(selection.isLit));
  const selected = $derived(message.blocks.some((id) => id === selection.block));
</script>

<button
  class="message inline regular"
  data-lit={lit !== undefined}
  aria-pressed={selected}
  onclick={() => selection.select(selected ? null : (lit ?? message.blocks[0]))}
>
  {@render children()}
</button>

<style>
  button {
    min-height: 1.75rem;
    padding: 0 0.35rem;
    border-radius: 0.35rem;
    background: var(--card);
    box-shadow: inset 0 0 0 1px var(--line);
  }

  [data-lit='true'] {
    box-shadow: inset 0 0 0 0.11rem var(--ink);
  }

  [aria-pressed='true'] {
    background: var(--chosen);
    box-shadow: inset 0 0 0 0.16rem var(--accent);
  }
</style>
