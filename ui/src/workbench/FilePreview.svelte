<!-- The text of a file before it is saved, a page at a time. -->
<script lang="ts" generics="Request">
  import type { Preview } from '../backend';
  import { count, figure } from '../format';
  import Fault from './Fault.svelte';
  import { latest } from './latest.svelte';

  interface Props {
    request: Request;
    ask: (request: Request, phrase: string, page: number) => Promise<Preview>;
  }

  const { request, ask }: Props = $props();
  let phrase = $state('');
  let page = $state(0);
  const preview = latest(
    () => ({ request, phrase, page }),
    (asked) => ask(asked.request, asked.phrase, asked.page),
  );
</script>

<div class="controls-row">
  <input
    class="field"
    type="text"
    aria-label="Look for a word in the file"
    placeholder="Look for a word in the file"
    bind:value={phrase}
    oninput={() => (page = 0)}
  />
  {#if preview.value}
    {const { lines, pages, bytes } = $derived(preview.value)}
    <span class="quiet" data-test="lines">
      {count(lines, 'line')}{phrase.trim() ? ' with it' : `, ${figure(Math.ceil(bytes / 1000))} kB`}
    </span>
    {#if pages > 1 || page > 0}
      <button
        class="button"
        aria-label="Previous page"
        disabled={page === 0}
        onclick={() => page--}
      >
        ‹
      </button>
      <span class="number">{page + 1} of {figure(pages)}</span>
      <button
        class="button"
        aria-label="Next page"
        disabled={page + 1 >= pages}
        onclick={() => page++}
      >
        ›
      </button>
    {/if}
  {/if}
</div>
<Fault message={preview.error} />
{#key page}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <pre class="preview" tabindex="0" aria-busy={!preview.isCurrent}>{preview.value?.text}</pre>
{/key}

<style>
  input {
    flex: 1 1 10rem;
  }

  pre {
    height: var(--preview-height, 18rem);
    max-height: none;
  }

  [aria-busy='true'] {
    opacity: 0.5;
  }
</style>
