<!-- The answer to a question: a number, a choice, a block, a call or a text. -->
<script lang="ts">
  import { untrack } from 'svelte';

  import type { Task } from '../backend';
  import { Swatch } from '../draw';
  import type { Viewer } from '../session';
  import { programAnswerTo } from '../tools';
  import { hasAnswer, type Given } from './work';

  let {
    task,
    viewer,
    given = $bindable(),
  }: { task: Task; viewer: Viewer; given: Given } = $props();
  const { session, selection, viewState } = $derived(viewer);
  const group = $props.id();
  const isNumber = $derived(task.kind === 'number' || task.kind === 'call');
  const read = programAnswerTo('parse_amount', () =>
    isNumber && given.text.trim() ? { text: given.text } : null,
  );
  const isSpelledOtherwise = $derived(
    read.value !== null && String(read.value) !== given.text.trim(),
  );
  const block = $derived(
    given.block !== null && session.has(given.block) ? session.block(given.block) : null,
  );
  /** While it is set, a click in the picture is the answer. */
  let isPicking = $state(false);

  $effect(() => {
    const id = selection.block;
    if (isPicking && id !== null) untrack(() => ([given.block, isPicking] = [id, false]));
  });

  /** A block that is selected already is taken at once. */
  function pick(): void {
    if (selection.block !== null && selection.block !== given.block) given.block = selection.block;
    else {
      selection.select(null);
      isPicking = !isPicking;
    }
  }
</script>

<fieldset class="stack" disabled={given.isLocked}>
  {#if task.kind === 'text'}
    <textarea class="field answer" rows="4" aria-label="Your answer" bind:value={given.text}
    ></textarea>
  {:else if task.kind === 'choice'}
    {#each task.choices as choice, at (at)}
      <label class="choice">
        <input type="radio" name={group} value={String(at + 1)} bind:group={given.text} />
        {choice}
      </label>
    {/each}
  {:else if task.kind === 'block'}
    {#if block}
      <p class="inline" data-test="picked">
        <Swatch paint={block.category} />
        <strong class="clipped">{block.label}</strong>
      </p>
    {/if}
    <button
      class={['button', { primary: isPicking }]}
      data-test="pick"
      aria-pressed={isPicking}
      onclick={pick}
    >
      {#if isPicking && selection.isUnlogged}
        The hatched part is no block. Click another
      {:else if isPicking}
        Now click the block in the picture
      {:else if selection.block !== null && selection.block !== given.block}
        Answer with the selected block
      {:else}
        {block ? 'Choose another block' : 'Choose the block'}
      {/if}
    </button>
  {:else}
    <div class="controls-row">
      <input
        class="field answer number"
        aria-label="Your answer"
        autocomplete="off"
        aria-invalid={read.error !== ''}
        bind:value={given.text}
      />
      {#if task.kind === 'call' && !task.prediction}
        <button
          class="button"
          data-test="pick"
          onclick={() => (given.text = String(viewState.call))}
        >
          Call {viewState.call}, on screen
        </button>
      {/if}
      {#if task.tolerance}<span class="quiet modest">within {task.tolerance}</span>{/if}
    </div>
    {#if read.error}
      <p class="alert modest" role="alert">{read.error}</p>
    {:else if isSpelledOtherwise}
      <p class="quiet modest">Read as {read.value}.</p>
    {/if}
  {/if}
</fieldset>
{#if task.prediction && !given.isLocked}
  <button
    class="button primary"
    data-test="lock"
    disabled={!hasAnswer(given) || read.error !== '' || !read.isCurrent}
    onclick={() => (given.isLocked = true)}
  >
    Lock my prediction
  </button>
  <p class="quiet modest">You cannot change it afterwards. Until then, the picture stands still.</p>
{:else if task.prediction}
  <p data-test="revealed">
    Locked.
    {#if task.shows}<strong>The answer is {task.shows}.</strong>{/if}
  </p>
{/if}

<style>
  fieldset {
    gap: 0.4rem;
    min-width: 0;
    margin: 0;
    padding: 0;
    border: 0;
  }

  .number {
    width: 9em;
  }

  .choice {
    display: flex;
    align-items: baseline;
    gap: 0.4rem;
  }

  .button {
    padding-block: 0.3em;
    white-space: normal;
  }
</style>
