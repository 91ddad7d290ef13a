<script lang="ts">
  import type { BlockId } from '../backend';
  import Swatch from '../draw/Swatch.svelte';
  import { type } from '../draw/type.svelte';
  import { withShortPath } from '../format';
  import { layersSeen } from '../lenses/choices';
  import { layerOf } from '../lenses/layers';
  import type { Stage } from '../session/stage.svelte';

  const LEADS = ['The reply is not in this log', 'The model writes'];

  const { stage, reply }: { stage: Stage; reply: BlockId[] } = $props();
  const most = $derived(type.presenting ? 1 : 2);
  const pointed = $derived(reply.findIndex((id) => id === stage.selected));
  const wanted = $derived(pointed >= 0 ? pointed : reply.findIndex((id) => stage.lit.includes(id)));
  const first = $derived(Math.max(0, wanted - most + 1));
  const shown = $derived(reply.slice(first, first + most));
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
      <span class="clipped excerpt">
        {type.presenting ? withShortPath(block.label) : block.label}
      </span>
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

  [data-lit='true'] {
    border: 0.12rem solid var(--ink);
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
