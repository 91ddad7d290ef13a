<script lang="ts">
  import type { BlockId } from '../backend';
  import Swatch from '../draw/Swatch.svelte';
  import { layersSeen } from '../lenses/choices';
  import { layerOf } from '../lenses/layers';
  import type { Stage } from '../session/stage.svelte';

  const MOST_SHOWN = 2;
  const LEADS = ['The reply is not in this log', 'The model writes'];

  const { stage, reply }: { stage: Stage; reply: BlockId[] } = $props();
  const first = $derived(Math.max(0, reply.indexOf(stage.selected ?? -1) - MOST_SHOWN + 1));
  const shown = $derived(reply.slice(first, first + MOST_SHOWN));
  const isWithheld = $derived(
    reply.some((id) => layerOf(stage.session.block(id).category) > layersSeen(stage)),
  );
</script>

<div class="reply" data-lit={reply.some((id) => stage.lit.includes(id))} hidden={isWithheld}>
  <span class="lead quiet">
    {LEADS[reply.length] ?? 'Reply'}
  </span>
  {#each shown as id (id)}
    {const block = $derived(stage.session.block(id))}
    <button
      class={{ selected: id === stage.selected }}
      title={block.label}
      onclick={() => stage.toggleSelection(id)}
    >
      <Swatch paint={block.category} mark={block.mark} />
      <span class="clipped excerpt">{block.label}</span>
    </button>
  {/each}
  {#if reply.length > shown.length}<span class="lead quiet">
      +{reply.length - shown.length}
    </span>{/if}
</div>

<style>
  .reply {
    display: flex;
    align-items: center;
    gap: 0.4rem;
    height: 100%;
    padding: 0 0.55rem;
    border: 1px dashed var(--quiet);
    border-radius: 0.35rem;
    font-size: var(--text);
  }

  .lead {
    flex: none;
  }

  button {
    display: flex;
    flex: 1 1 0;
    align-items: center;
    gap: 0.35rem;
    min-width: 0;
    max-width: max-content;
    padding: 0 0.2rem;
    border-radius: 0.25rem;
    font-weight: 500;
  }

  .selected {
    background: var(--chosen);
    box-shadow: 0 0 0 0.12rem var(--accent);
  }
</style>
