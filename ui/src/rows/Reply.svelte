<script lang="ts">
  import type { BlockId } from '../backend';
  import { display, Swatch } from '../draw';
  import { withShortPath } from '../format';
  import { layerOf } from '../layout';
  import type { Needs } from '../session';

  const LEADS = ['The reply is not in this log', 'The model writes'];

  type Props = Needs<'session' | 'selection'> & { reply: BlockId[]; layers: number };

  const { session, selection, reply, layers }: Props = $props();
  const most = $derived(display.presenting ? 1 : 2);
  const pointed = $derived(reply.findIndex((id) => id === selection.block));
  const wanted = $derived(pointed >= 0 ? pointed : reply.findIndex(selection.isLit));
  const first = $derived(Math.max(0, wanted - most + 1));
  const shown = $derived(reply.slice(first, first + most));
  const isWithheld = $derived(reply.some((id) => layerOf(session.block(id).category) > layers));
</script>

<div class="reply inline regular" data-lit={reply.some(selection.isLit)} hidden={isWithheld}>
  <span class="quiet rigid">
    {LEADS[reply.length] ?? 'Reply'}
  </span>
  {#each shown as id (id)}
    {const block = $derived(session.block(id))}
    <button
      class={['inline', { selected: id === selection.block }]}
      title={block.label}
      onclick={() => selection.toggle(id)}
    >
      <Swatch paint={block.category} mark={block.mark} />
      <span class="clipped excerpt">
        {display.presenting ? withShortPath(block.label) : block.label}
      </span>
    </button>
  {/each}
  {#if reply.length > shown.length}<span class="quiet rigid">
      +{reply.length - shown.length}
    </span>{/if}
</div>

<style>
  .reply {
    height: 100%;
    padding: 0 0.55rem;
    border: 1px dashed var(--quiet);
    border-radius: 0.35rem;
  }

  [data-lit='true'] {
    border: 0.12rem solid var(--ink);
  }

  button {
    flex: 1 1 0;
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
