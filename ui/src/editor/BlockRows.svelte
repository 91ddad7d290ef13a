<script lang="ts">
  import { RoleLabel, Swatch } from '../draw';
  import { CATEGORIES, type BlockLine } from './blocks';

  interface Props {
    blocks: BlockLine[];
    chosen: number;
    onchoose: (at: number) => void;
    onswitch: (at: number, on: boolean) => void;
  }

  const { blocks, chosen, onchoose, onswitch }: Props = $props();
  let list = $state<HTMLElement>();

  $effect(() => {
    const row = list?.children[chosen];
    if (!list || !(row instanceof HTMLElement)) return;
    const lowest = row.offsetTop + row.offsetHeight - list.clientHeight;
    list.scrollTop = Math.min(row.offsetTop, Math.max(lowest, list.scrollTop));
  });
</script>

<ol class="card" bind:this={list}>
  {#each blocks as block, at (at)}
    {const { label } = $derived(block)}
    <li class={['inline', { off: !block.on, chosen: at === chosen }]}>
      <input
        type="checkbox"
        aria-label="Block {at + 1} is on"
        checked={block.on}
        onchange={(event) => onswitch(at, event.currentTarget.checked)}
      />
      <button class="grows" aria-pressed={at === chosen} onclick={() => onchoose(at)}>
        <span><RoleLabel role={block.role} /></span>
        <Swatch paint={block.category} />
        <span class={['label clipped', { quiet: !label }]}>
          {label || `(${CATEGORIES.find(([each]) => each === block.category)?.[1]})`}
        </span>
        <span class="number">{block.size}</span>
      </button>
    </li>
  {:else}
    <li class="quiet inline">The window is empty. Add a block.</li>
  {/each}
</ol>

<style>
  ol {
    position: relative;
    overflow-y: auto;
    border-radius: 0.4rem;
  }

  li {
    gap: 0.5rem;
    padding: 0.25rem 0.7rem 0.25rem 0.5rem;
  }

  button {
    display: grid;
    grid-template-columns: 4.6rem auto minmax(0, 1fr) auto;
    align-items: center;
    gap: 0.45rem;
    min-width: 0;
  }

  .chosen {
    background: var(--chosen);
  }

  .off :is(.label, .number) {
    color: var(--quiet);
    text-decoration: line-through;
  }
</style>
