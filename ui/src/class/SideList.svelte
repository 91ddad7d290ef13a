<!-- A column of things to choose from, of which one is shown beside it. -->
<script lang="ts">
  interface Props {
    label: string;
    /** A note stands under its name. */
    items: { name: string; note?: string }[];
    chosen: number;
    onchoose: (at: number) => void;
  }

  const { label, items, chosen, onchoose }: Props = $props();
</script>

<nav aria-label={label}>
  {#each items as { name, note }, at (at)}
    <button
      class="wraps"
      aria-current={at === chosen}
      onclick={() => onchoose(at)}
      {@attach (button) => void (at === chosen && button.scrollIntoView({ block: 'nearest' }))}
    >
      {name}
      {#if note}<strong class="note">{note}</strong>{/if}
    </button>
  {/each}
</nav>

<style>
  nav {
    overflow-y: auto;
  }

  button,
  .note {
    display: block;
  }

  button {
    width: 100%;
    padding: 0.3rem 0.6rem;
    border-radius: 0.35rem;
    outline-offset: -0.14rem;
  }

  [aria-current='true'] {
    background: var(--ink);
    color: var(--card);
  }
</style>
