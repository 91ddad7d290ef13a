<!-- The person's prompts, with what each added. A search finds their words, and the files and phrases that they brought. -->
<script lang="ts">
  import type { PromptEntry, PromptMatch } from '../backend';
  import { CopyButton, tableText } from '../controls';
  import { count, integer, withShortPath } from '../format';
  import type { Calls } from '../layout';
  import { getLinks } from '../links';
  import { answerTo, type Needs } from '../session';

  const PAGE = 80;

  interface Props extends Needs<'session' | 'viewState' | 'playhead'> {
    prompts: PromptEntry[];
    litCalls: Calls | null;
  }

  let { session, viewState, playhead, prompts, litCalls = $bindable() }: Props = $props();
  const links = getLinks();
  const search = $derived(viewState.promptSearch.trim());
  const matches = answerTo('find_prompts', () => (search ? { search } : null));
  let listed = $state(PAGE);

  const rows: { prompt: PromptEntry; match?: PromptMatch }[] = $derived.by(() => {
    if (!search || !matches.value) return prompts.map((prompt) => ({ prompt }));
    const byNumber = new Map(prompts.map((prompt) => [prompt.number, prompt]));
    return matches.value.flatMap((match) => {
      const prompt = byNumber.get(match.number);
      return prompt ? [{ prompt, match }] : [];
    });
  });

  function show({ prompt, match }: (typeof rows)[number]): void {
    const block = match?.block ?? prompt.block;
    if (block !== null && session.has(block)) links.toText(block, prompt.first_call);
    else links.toCall(prompt.first_call);
  }

  function onscroll({ currentTarget: box }: { currentTarget: HTMLElement }): void {
    if (box.scrollTop + 2 * box.clientHeight > box.scrollHeight && listed < rows.length)
      listed += PAGE;
  }

  function takeFocus(field: HTMLInputElement): void {
    if (viewState.focusesSearch) field.select();
    viewState.focusesSearch = false;
  }

  function asText(): string {
    const cells = rows.map(({ prompt }) => [
      prompt.number,
      prompt.words,
      prompt.first_call + 1,
      prompt.added,
    ]);
    return tableText([['Prompt', 'Words', 'First call', 'Tokens added'], ...cells]);
  }
</script>

<aside class="column rigid" aria-label="The prompts">
  <header class="baseline">
    <h2 class="regular grows">{count(prompts.length, 'prompt')}</h2>
    <CopyButton what="the prompts" content={asText} />
  </header>
  <input
    class="field modest"
    type="search"
    aria-label="Find a prompt, file or phrase"
    placeholder="Find a prompt, file or phrase"
    autocomplete="off"
    bind:value={viewState.promptSearch}
    onkeydown={({ key }) => key === 'Enter' && matches.isCurrent && rows[0] && show(rows[0])}
    {@attach takeFocus}
  />
  <ol class="scroll-area modest" {onscroll} onpointerleave={() => (litCalls = null)}>
    {#each rows.slice(0, listed) as row (row.prompt.number)}
      {const { prompt, match } = $derived(row)}
      {const words = $derived(
        (match?.is_typed ? match.words : prompt.words) || `Prompt ${prompt.number}`,
      )}
      <li>
        <button
          title="Call {prompt.first_call + 1}: {words}"
          aria-current={prompt.number === playhead.frame?.call.prompt}
          onclick={() => show(row)}
          onpointerenter={() =>
            (litCalls = { first: prompt.first_call, end: prompt.last_call + 1 })}
        >
          <span class="quiet number">{prompt.number}</span>
          <span class="words excerpt wraps">{words}</span>
          <span class="quiet number">+{session.size(prompt.added)}</span>
          {#if match}
            <span class="where quiet small clipped excerpt">
              call {integer(prompt.first_call + 1)}{match.is_typed
                ? ''
                : `, then in ${withShortPath(match.words)}`}
            </span>
          {/if}
        </button>
      </li>
    {:else}
      <li class="quiet wraps">No prompt has “{search}”, or brought it in.</li>
    {/each}
  </ol>
</aside>

<style>
  aside {
    gap: 0.35rem;
    width: clamp(15.6rem, 23cqw, 20rem);
    padding: 0.6rem 0.6rem 0 calc(var(--margin) - 0.4rem);
    border-right: 1px solid var(--line);
  }

  header {
    padding-inline: 0.4rem;
  }

  input {
    appearance: none;
  }

  input::-webkit-search-cancel-button {
    display: none;
  }

  ol {
    list-style: none;
  }

  li button {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr) auto;
    gap: 0 0.4rem;
    width: 100%;
    padding: 0.2rem 0.4rem;
    border-radius: 0.3rem;
    outline-offset: -0.14rem;
  }

  li button:hover {
    background: var(--well);
  }

  [aria-current='true'] {
    font-weight: 700;
  }

  .words {
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }

  .where {
    grid-column: 2 / -1;
  }

  @container screen (width < 46rem) {
    aside {
      width: auto;
      height: 12rem;
    }
  }
</style>
