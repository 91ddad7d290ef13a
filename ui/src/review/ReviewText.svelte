<!-- The words of the last review, a page at a time. -->
<script lang="ts">
  import type { ReviewSummary } from '../backend';
  import { integer } from '../format';
  import { programAnswerTo } from '../tools';
  import { phrasesIn } from './selection';

  interface Props {
    /** A new summary means a new review, whose page is fetched again. */
    summary: ReviewSummary | null;
    hasFailed: boolean;
    search: string;
    /** Null where there is nothing to mask. */
    onmask: ((phrases: string[]) => void) | null;
  }

  let { summary, hasFailed, search = $bindable(), onmask }: Props = $props();
  let number = $derived((void search, 0));
  let selected = $state.raw<string[]>([]);
  let text = $state<HTMLElement>();
  const page = programAnswerTo('turn_review', () => summary && { search, page: number });
  const pages = $derived(page.value?.pages ?? 1);

  function noteSelection(): void {
    const selection = getSelection();
    const range = selection?.rangeCount ? selection.getRangeAt(0) : null;
    selected = range && text && !range.collapsed ? phrasesIn(range, text) : [];
  }
</script>

<svelte:document onselectionchange={noteSelection} />

<div class="reading">
  <div class="controls-row">
    <input
      class="field"
      type="search"
      aria-label="Look for a word in the text"
      placeholder="Look for a word in the text"
      bind:value={search}
    />
    {#if onmask && selected.length > 0}
      <button
        class="button primary"
        data-test="mask-selection"
        onmousedown={(event) => event.preventDefault()}
        onclick={() => onmask(selected)}
      >
        Mask the selection
      </button>
    {:else if pages > 1 || number > 0}
      <button
        class="button"
        aria-label="Previous page"
        disabled={number === 0}
        onclick={() => number--}
      >
        ‹
      </button>
      <span class="number">{number + 1} of {integer(pages)}</span>
      <button
        class="button"
        aria-label="Next page"
        disabled={number + 1 >= pages}
        onclick={() => number++}
      >
        ›
      </button>
    {/if}
  </div>
  {#key number}
    <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
    <div class="text" data-test="review-text" tabindex="0" bind:this={text}>
      {#each page.value?.passages ?? [] as { heading, pieces }, at (at)}
        <h4 class="small quiet">{heading}</h4>
        <p class="verbatim">
          {#each pieces as piece, place (place)}{#if piece.mark}<mark class={piece.mark}>
                {piece.text}
              </mark>{:else}{piece.text}{/if}{/each}
        </p>
      {:else}
        {#if !hasFailed}<span class="quiet">
            {page.value ? 'The file does not hold that.' : 'Reading…'}
          </span>{/if}
      {/each}
    </div>
  {/key}
</div>

<style>
  .reading {
    display: grid;
    grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
    gap: 0.4rem;
  }

  input {
    flex: 1 1 6rem;
    min-width: 0;
  }

  .text {
    padding: 0.2rem 0.6rem 0.6rem;
    overflow-y: auto;
    border-radius: 0.4rem;
    background: var(--page);
  }

  h4 {
    margin: 0.5rem 0 0.1rem;
  }

  mark {
    border-radius: 0.2rem;
    font-weight: 700;
  }

  .stand_in {
    background: var(--chosen);
    color: var(--ink);
  }

  .suspect {
    background: var(--warning);
    color: var(--alert);
    text-decoration: underline;
  }
</style>
