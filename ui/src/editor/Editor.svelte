<!-- A window's blocks, with live counts. -->
<script lang="ts">
  import type { Category, WrittenBlock, WrittenWindow } from '../backend';
  import { ErrorMessage, Picker } from '../controls';
  import { moved } from '../lists';
  import { desktopAnswerTo } from '../tools';
  import BlockForm from './BlockForm.svelte';
  import BlockRows from './BlockRows.svelte';
  import { CATEGORIES, edited, emptyBlock, forCounting } from './blocks';
  import { History } from './history.svelte';
  import Totals from './Totals.svelte';

  let { written = $bindable() }: { written: WrittenWindow } = $props();
  const history = new History<WrittenWindow>();
  const counted = desktopAnswerTo('count_window', () => ({ written: forCounting(written) }));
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

  function add(category: Category | null): void {
    if (!category) return;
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
    const key = event.key.toLowerCase();
    const isInOtherField =
      event.target instanceof Element &&
      event.target.matches(':is(input, textarea):not(.editor *)');
    if (!(event.ctrlKey || event.metaKey) || !['z', 'y'].includes(key) || isInOtherField) return;
    event.preventDefault();
    (key === 'y' || event.shiftKey ? redo : undo)();
  }
</script>

<svelte:window {onkeydown} />

<div class="editor column modest">
  <Totals count={counted.value} unlogged={written.unlogged} />
  <ErrorMessage message={counted.error} />
  <div class="controls-row">
    <Picker
      label="Add a block"
      value={null}
      choices={[[null, 'Add a block'], ...CATEGORIES]}
      onchoose={add}
    />
    <button class="button" data-test="up" disabled={chosen <= 0} onclick={() => move(-1)}>
      ↑ Up
    </button>
    <button class="button" disabled={chosen === written.blocks.length - 1} onclick={() => move(1)}>
      ↓ Down
    </button>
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
      blocks={written.blocks}
      sizes={counted.value?.blocks ?? []}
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
