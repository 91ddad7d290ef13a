<!-- A window's blocks, with live counts. -->
<script lang="ts">
  import type { Category, WrittenBlock, WrittenWindow } from '../../backend';
  import { ErrorMessage } from '../../controls';
  import BlockButtons from '../../editor/BlockButtons.svelte';
  import BlockForm from '../../editor/BlockForm.svelte';
  import BlockRows from '../../editor/BlockRows.svelte';
  import { handleUndoKey, History } from '../../editor/history.svelte';
  import { estimate } from '../../format';
  import { moved } from '../../lists';
  import { programAnswerTo } from '../../tools';
  import Totals from './Totals.svelte';
  import { edited, emptyBlock, forCounting, labelOf } from './written';

  let { written = $bindable() }: { written: WrittenWindow } = $props();
  const history = new History<WrittenWindow>();
  const counted = programAnswerTo('count_window', () => ({ written: forCounting(written) }));
  let wanted = $state(0);
  const chosen = $derived(Math.min(wanted, written.blocks.length - 1));
  const block = $derived(written.blocks[chosen]);

  /** A change that can be undone. */
  export function change(some: Partial<WrittenWindow>, kind = ''): void {
    history.record(written, kind);
    written = { ...written, ...some };
  }

  function edit(at: number, some: Partial<WrittenBlock>): void {
    const typed = ['text', 'name', 'source'].find((field) => field in some);
    const blocks = written.blocks.map((each, place) => (place === at ? edited(each, some) : each));
    change({ blocks }, typed && `${typed} ${at}`);
  }

  function add(category: Category): void {
    const at = chosen + 1;
    change({ blocks: written.blocks.toSpliced(at, 0, emptyBlock(category)) });
    wanted = at;
  }

  function move(direction: 1 | -1): void {
    const at = chosen;
    change({ blocks: moved(written.blocks, at, direction) });
    wanted = at + direction;
  }

  const undo = (): void => void (written = history.undo(written));
  const redo = (): void => void (written = history.redo(written));

  function onkeydown(event: KeyboardEvent): void {
    const isInOtherField =
      event.target instanceof Element &&
      event.target.matches(':is(input, textarea):not(.editor *)');
    if (!isInOtherField) handleUndoKey(event, undo, redo);
  }
</script>

<svelte:window {onkeydown} />

<div class="editor column modest">
  <Totals count={counted.value} unlogged={written.unlogged} />
  <ErrorMessage message={counted.error} />
  <div class="controls-row">
    <BlockButtons {chosen} count={written.blocks.length} onadd={add} onmove={move} />
    <button
      class="button"
      disabled={!block}
      onclick={() => change({ blocks: written.blocks.toSpliced(chosen, 1) })}
    >
      Remove
    </button>
    <button class="button at-end" data-test="undo" disabled={!history.canUndo} onclick={undo}>
      Undo
    </button>
    <button class="button" data-test="redo" disabled={!history.canRedo} onclick={redo}>Redo</button>
  </div>
  <div class="columns fills">
    <BlockRows
      blocks={written.blocks.map((each, at) => ({
        ...each,
        label: labelOf(each),
        size: estimate(counted.value?.blocks[at] ?? 0),
      }))}
      {chosen}
      onchoose={(at) => (wanted = at)}
      onswitch={(at, on) => edit(at, { on })}
    />
    {#if block}<BlockForm {block} onchange={(some) => edit(chosen, some)} />{/if}
  </div>
</div>

<style>
  .editor {
    flex: 1 1 0;
    gap: 0.6rem;
    min-height: 27rem;
  }

  .columns {
    display: grid;
    grid-template: minmax(0, 1fr) / repeat(2, minmax(0, 1fr));
    gap: 1rem;
  }
</style>
