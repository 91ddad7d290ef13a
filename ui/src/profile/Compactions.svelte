<!-- A real compaction: what was dropped, kept, loaded again and written. -->
<script lang="ts">
  import type { BlockId } from '../backend';
  import { display, Swatch } from '../draw';
  import { count, withShortPath } from '../format';
  import { sumOfTokens } from '../layout';
  import { getLinks, Linked } from '../links';
  import { answerTo, type Needs } from '../session';
  import { PRESENTED_ROWS } from './rows';

  interface List {
    key: string;
    title: string;
    blocks: BlockId[];
    /** A call that carries them. */
    call: number;
  }

  const MOST_LISTED = 9;

  const { session, playhead }: Needs<'session' | 'playhead'> = $props();
  const links = getLinks();
  const calls = $derived(session.calls.flatMap((call, index) => (call.compacted ? [index] : [])));
  const chosen = $derived(calls.findLast((call) => call <= playhead.index) ?? calls[0]);
  const most = $derived(display.presenting ? PRESENTED_ROWS : MOST_LISTED);
  let listsAll = $state(false);
  const answer = answerTo('compaction', () => (chosen === undefined ? null : { call: chosen }));
  const view = $derived(answer.value);

  const lists: List[] = $derived.by(() => {
    if (!view) return [];
    const { call, dropped, kept, reloaded, written } = view;
    const before = view.call_before ?? call;
    const largestFirst = (blocks: BlockId[]): BlockId[] =>
      blocks
        .filter((id) => session.has(id))
        .sort((a, b) => session.block(b).tokens - session.block(a).tokens);
    const isPrompt = (id: BlockId): boolean =>
      session.has(id) && session.block(id).category === 'user';
    return [
      {
        key: 'prompts',
        title: 'Prompts dropped',
        blocks: dropped.blocks.filter(isPrompt),
        call: before,
      },
      {
        key: 'dropped',
        title: 'Also dropped',
        blocks: largestFirst(dropped.blocks.filter((id) => !isPrompt(id))),
        call: before,
      },
      { key: 'kept', title: 'Kept', blocks: largestFirst(kept.blocks), call },
      {
        key: 'put-in',
        title: 'Put in',
        blocks: largestFirst(written.blocks).concat(largestFirst(reloaded.blocks)),
        call,
      },
    ].filter(({ blocks }) => blocks.length > 0);
  });

  function sizeOf(index: number): string {
    const call = session.calls[index];
    return call ? `${session.size(call.tokens, call.reported)} tokens in call ${index + 1}` : '';
  }
</script>

{#if view}
  <header class="baseline">
    <p title="The lists include the reply and the results that came between the two calls">
      <Linked
        text={view.call_before === null
          ? `Down to ${sizeOf(view.call)}.`
          : `From ${sizeOf(view.call_before)} to ${sizeOf(view.call)}.`}
      />
    </p>
    {#each calls.length > 1 ? calls : [] as call, at (call)}
      <button
        class={['link', { 'at-end': at === 0 }]}
        aria-label="The compaction before call {call + 1}"
        aria-current={call === view.call}
        onclick={() => playhead.jumpTo(call)}
      >
        {at === 0 ? 'Compaction ' : ''}{at + 1}
      </button>
    {/each}
  </header>
  <div class="lists">
    {#each lists as { key, title, blocks, call } (key)}
      <section data-part={key}>
        <h3>{title}</h3>
        <p class="quiet clipped">
          {count(blocks.length, 'block')} · {session.size(sumOfTokens(blocks.map(session.block)))}
        </p>
        {#each blocks.slice(0, listsAll ? undefined : most) as id (id)}
          {const { category, label, tokens } = $derived(session.block(id))}
          <button
            class="block inline"
            title="{label}, {session.size(tokens)}"
            onclick={() => links.toText(id, call)}
          >
            <Swatch paint={category} />
            <span class="label to clipped excerpt grows">{withShortPath(label, 18)}</span>
            <span class="number quiet">{session.size(tokens)}</span>
          </button>
        {/each}
        {#if !listsAll && blocks.length > most}
          <button class="link" onclick={() => (listsAll = true)}>
            and {blocks.length - most} more
          </button>
        {/if}
      </section>
    {/each}
  </div>
{:else if chosen === undefined}
  <p class="quiet">This log records no compaction.</p>
{/if}

<style>
  header {
    flex-wrap: wrap;
    gap: 0.2rem 0.7rem;
    margin: 0.3rem 0;
  }

  .lists {
    display: grid;
    grid-auto-columns: minmax(0, 1fr);
    grid-auto-flow: column;
    gap: 0.9rem;
  }

  [aria-current='true'] {
    color: var(--ink);
    font-weight: 700;
  }

  .block {
    width: 100%;
    margin: 0.25rem 0;
  }

  @container profile (width < 52rem) {
    .block .number {
      display: none;
    }
  }
</style>
