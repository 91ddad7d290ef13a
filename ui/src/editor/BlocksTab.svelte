<!-- The blocks of the call on screen, to edit, add, move and switch off. -->
<script lang="ts">
  import { tick, untrack } from 'svelte';

  import type { BlockContent, BlockEdit, Category } from '../backend';
  import { query } from '../query.svelte';
  import type { Viewer } from '../session';
  import { programAnswerTo, storedWork } from '../tools';
  import BlockButtons from './BlockButtons.svelte';
  import BlockForm from './BlockForm.svelte';
  import BlockRows from './BlockRows.svelte';
  import { emptyContent, type BlockLine } from './blocks';
  import type { Editing } from './editing.svelte';
  import { namesIn, newId } from './work';

  interface Props {
    editing: Editing;
    viewer: Viewer;
    reference: string | null;
    onearlier: (name: string) => void;
  }

  const { editing, viewer, reference, onearlier }: Props = $props();
  const { session, selection, playhead } = $derived(viewer);
  const own = $derived(viewer.viewState.session);
  const call = $derived(viewer.viewState.call - 1);
  const names = $derived(namesIn(editing.names, own));
  const ids = $derived(new Map(names.map((name, id) => [name, id])));
  const listed = programAnswerTo(
    'listed_blocks',
    () => (void editing.revision, { session: own, call }),
  );
  const blocks = $derived(listed.value ?? []);
  /** It stays once it is true, as the first change takes the records away. */
  let hasRecords = $state(false);
  let name = $state<string | null>(null);
  /** A block that was just added or moved, until the picture shows it. */
  let sought: string | null = null;
  const chosen = $derived(blocks.findIndex(({ id }) => id === name));
  const stored = programAnswerTo(
    'block_content',
    () => (void editing.revision, name === null ? null : { session: own, block: name }),
  );

  /** What is typed shows at once, before the backend has it. */
  const content = $derived.by(() => {
    const last = editing.work.edits.findLast((edit) => edit.block === name && 'content' in edit);
    if (last && 'content' in last && last.session === own) return last.content;
    return stored.input?.block === name ? stored.value : null;
  });
  const lines: BlockLine[] = $derived(
    blocks.map((block) => {
      const id = ids.get(block.id);
      if (id === undefined || !session.has(id)) return { ...block, size: 'off' };
      const { label, tokens } = session.block(id);
      return { ...block, label: block.label && label, size: session.size(tokens) };
    }),
  );
  const earlier = query(
    () => reference && [`editor ${editing.start.key} ${call}`, `editor ${reference} ${call}`],
    async (all) => {
      const found = await Promise.all([...all].map((each) => storedWork([each])));
      return all[found.findIndex(Boolean)] ?? null;
    },
  );

  $effect(() => {
    if (session.calls.some(({ reported }) => reported)) hasRecords = true;
  });

  // A click in the picture chooses its block.
  $effect(() => {
    const id = selection.block;
    untrack(() => {
      if (id !== null && editing.isCurrent) name = names[id] ?? name;
    });
  });

  // Ids shift as blocks come and go, and a block after a reply arrives with the next call.
  $effect(() => {
    if (!listed.isCurrent || !editing.isCurrent) return;
    untrack(() => {
      if (sought !== null && chosen < 0 && call < playhead.last) return playhead.jumpTo(call + 1);
      sought = null;
      if (chosen < 0) name = reference === null ? (blocks[0]?.id ?? null) : null;
      selection.select(ids.get(name ?? '') ?? null);
    });
  });

  function change(edit: BlockEdit): void {
    editing.work.edits.push(edit);
  }

  function rewrite(some: Partial<BlockContent>): void {
    if (!content || name === null) return;
    const rewritten = { ...$state.snapshot(content), ...some };
    const last = editing.work.edits.at(-1);
    if (last?.kind === 'rewrite' && last.block === name) last.content = rewritten;
    else change({ session: own, block: name, kind: 'rewrite', content: rewritten });
  }

  async function add(category: Category): Promise<void> {
    const after = (blocks[chosen] ?? blocks.at(-1))?.id ?? null;
    name = sought = `added-${newId()}`;
    change({
      session: own,
      block: name,
      kind: 'add',
      after,
      content: emptyContent(category),
      tokens: null,
      is_copied: false,
    });
    // Its text is what people type next, and elsewhere their letters would be shortcuts.
    await tick();
    document.querySelector<HTMLElement>('.blocks textarea')?.focus();
  }

  function move(direction: 1 | -1): void {
    const after = blocks[direction > 0 ? chosen + 1 : chosen - 2]?.id ?? null;
    if (name !== null) change({ session: own, block: (sought = name), kind: 'move', after });
  }

  function choose(at: number): void {
    name = blocks[at]?.id ?? null;
    selection.select(ids.get(name ?? '') ?? null);
  }
</script>

{#if hasRecords}
  <p class="alert small">
    A change ends the provider’s totals, costs and cache misses from that call on, and the hatched
    part loses its size. Undo brings them back.
  </p>
{/if}
<div class="blocks fills">
  <div class="controls-row">
    <BlockButtons {chosen} count={blocks.length} onadd={add} onmove={move} />
  </div>
  <BlockRows
    blocks={lines}
    {chosen}
    onchoose={choose}
    onswitch={(at, on) => change({ session: own, block: blocks[at]?.id ?? '', kind: 'switch', on })}
  />
  {#if content}
    <BlockForm block={content} onchange={rewrite} />
  {:else}
    <p class="quiet">
      These are the blocks of call {call + 1} and its reply. Choose one to edit it, or untick it to take
      it out of the lesson.
    </p>
  {/if}
  {#if earlier.value}
    {const draft = $derived(earlier.value)}
    <button class="link" data-test="earlier-copy" onclick={() => onearlier(draft)}>
      Open your earlier copy of this call
    </button>
  {/if}
</div>

<style>
  .blocks {
    display: grid;
    grid-template: auto minmax(6rem, 1fr) minmax(0, 1.1fr) / minmax(0, 1fr);
    gap: 0.5rem;
  }
</style>
