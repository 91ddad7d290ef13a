<script lang="ts">
  import type { WrittenBlock } from '../backend';
  import { RoleLabel, Swatch } from '../draw';
  import { estimate } from '../format';
  import { CATEGORIES, labelOf } from './blocks';

  interface Props {
    blocks: WrittenBlock[];
    sizes: number[];
    chosen: number;
    onchoose: (at: number) => void;
    onswitch: (at: number, on: boolean) => void;
  }

  const { blocks, sizes, chosen, onchoose, onswitch }: Props = $props();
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
    {const label = $derived(labelOf(block))}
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
        <span class="number">{estimate(sizes[at] ?? 0)}</span>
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
    grid-template-columns: 5.4rem auto minmax(0, 1fr) auto;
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
