<!-- The look of a talk's card, on screen and on a slide. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { HTMLAttributes } from 'svelte/elements';

  import type { CardWords } from '../slides';

  type Props = HTMLAttributes<HTMLElement> & { words: CardWords; children?: Snippet };

  const { words, children, ...attributes }: Props = $props();
</script>

<main {...attributes}>
  <p class="quiet large wraps">{words.title}</p>
  <h1 class="wraps">{words.name}</h1>
  <p class="quiet large wraps" role="status">{words.status}</p>
  {@render children?.()}
</main>

<style>
  main {
    display: grid;
    align-content: center;
    gap: 0.8rem;
    height: 100%;
    padding: var(--margin) 8vw;
  }

  h1 {
    font-size: min(3rem, 9vw);
    font-weight: 800;
    line-height: 1.1;
  }
</style>
