<!-- Things to open, as cards under headings. -->
<script lang="ts">
  import type { CardGroup } from './card-groups';

  const { groups }: { groups: CardGroup[] } = $props();
</script>

<div class="groups scroll-area">
  {#each groups as { title, cards } (title)}
    <section>
      <h2 class="all-columns">{title}</h2>
      {#each cards as card (card.key)}
        <button class="card" data-ref={card.key} onclick={card.open}>
          <strong>{card.title}</strong>
          <span class="quiet small">{card.description}</span>
        </button>
      {/each}
    </section>
  {/each}
</div>

<style>
  .groups {
    margin: 0 -1.2rem 0 -0.3rem;
    padding: 0.3rem 1.2rem 1rem 0.3rem;
  }

  section {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(15rem, 1fr));
    gap: 0.45rem;
    margin-bottom: 1.1rem;
  }

  h2 {
    font-size: 1.1rem;
  }

  button {
    display: grid;
    align-content: start;
    gap: 0.15rem;
    padding: 0.55rem 0.75rem;
    border-radius: 0.45rem;
  }

  button:hover {
    border-color: var(--ink);
  }
</style>
