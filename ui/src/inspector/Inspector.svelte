<!-- A selected block: its origin, its position and its text. -->
<script lang="ts">
  import { ask, isDesktop, type BlockDetail, type BlockId } from '../backend';
  import { ErrorMessage } from '../controls';
  import { display, RoleLabel, Swatch } from '../draw';
  import { estimate, integer, withShortPath } from '../format';
  import { copyAmong } from '../layout';
  import { Action } from '../query.svelte';
  import { answerTo, type Eviction, type Needs } from '../session';
  import InspectorFrame from './InspectorFrame.svelte';
  import { formatArguments, splitAtPhrase } from './text';
  import TokenZoom from './TokenZoom.svelte';

  interface Props extends Needs<'session' | 'viewState' | 'playhead' | 'selection'> {
    id: BlockId;
    /** Given where the block can be pinned. */
    eviction?: Eviction;
  }

  const { session, viewState, playhead, selection, id, eviction }: Props = $props();
  const block = $derived(session.block(id));
  const call = $derived(playhead.index);
  const answer = answerTo('block_detail', () => ({ block: id, call, from: 0 }));
  const reading = new Action();
  let detail = $derived(answer.input?.block === id ? answer.value : null);

  async function showMore(from: number): Promise<void> {
    const shown = detail;
    const next = await ask('block_detail', { block: id, call, from });
    if (next && shown && shown === detail) detail = { ...next, text: shown.text + next.text };
  }

  function scrollTo(mark: HTMLElement): void {
    mark.parentElement?.scrollTo({ top: mark.offsetTop - 2.8 * display.rem });
  }

  function place({ position, first_call: first, last_call: last }: BlockDetail): string {
    if (position) {
      const { block, blocks, tokens_before: before, tokens_to_frontier: after } = position;
      return `Block ${integer(block)} of ${integer(blocks)}, at token ${estimate(before)}, ${estimate(after)} before the frontier`;
    }
    if (playhead.frame?.call.reply.includes(id))
      return 'Beyond the frontier: part of this call’s reply';
    if (copyAmong(playhead.frame?.sequence ?? [], id, session.block) !== undefined)
      return 'Compaction removed it; this call carries a fresh copy';
    if (first === null || last === null) return 'No call has carried it';
    return `Not in this call. ${first === last ? `Sent in call ${first}` : `Sent between calls ${first} and ${last}`}`;
  }
</script>

<InspectorFrame onclose={() => selection.select(null)}>
  {#snippet title()}
    {#if !display.presenting}<RoleLabel role={block.role} />{/if}
    <Swatch paint={block.category} mark={block.mark} />
    <h2 class="clipped excerpt">{display.presenting ? withShortPath(block.label) : block.label}</h2>
    <span class="mono">{estimate(block.tokens)}</span>
  {/snippet}

  {#if detail}
    {#if display.presenting}<p class="quiet">{detail.origin}</p>{/if}
    <dl hidden={viewState.showsTokens || display.presenting}>
      <dt class="heading">Origin</dt>
      <dd class="wraps">{detail.origin}</dd>
      <dt class="heading">Position</dt>
      <dd class="wraps">{place(detail)}</dd>
      <dt class="heading">Kind</dt>
      <dd class="wraps">{detail.evidence}</dd>
    </dl>
    <nav class="modest" aria-label="The block as" hidden={display.presenting || !isDesktop}>
      {#each [false, true] as showsTokens (showsTokens)}
        <button
          class={['quiet', { current: viewState.showsTokens === showsTokens }]}
          onclick={() => (viewState.showsTokens = showsTokens)}
        >
          {showsTokens ? 'Tokens' : 'Text'}
        </button>
      {/each}
      {#if eviction}
        <button class="link quiet at-end" onclick={() => eviction.togglePin(id)}>
          {eviction.options.pinned_blocks.includes(id) ? 'Unpin' : 'Pin it'}
        </button>
      {/if}
    </nav>
    {#key id}
      {#if session.privacy === 'structure'}
        <p class="quiet">Its text is hidden. <kbd>R</kbd> reveals it, with secrets masked.</p>
      {:else if viewState.showsTokens}
        <TokenZoom {id} {call} />
      {:else if detail.text === ''}
        <p class="quiet">There is no text to show{block.note && ` (${block.note})`}.</p>
      {:else}
        {const more = $derived(detail.more_from)}
        {const [before, found, after] = $derived(
          splitAtPhrase(
            display.presenting && block.category === 'tool_calls'
              ? formatArguments(detail.text)
              : detail.text,
            viewState.find,
          ),
        )}
        <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
        <pre class="verbatim excerpt" tabindex="0">{before}{#if found}{#key found}<mark
                {@attach scrollTo}>{found}</mark
              >{/key}{/if}{after}{#if more !== null}<button
              class="button"
              onclick={() => reading.run(() => showMore(more))}>Show more</button
            >{/if}</pre>
      {/if}
    {/key}
  {/if}
  <ErrorMessage message={reading.error} />
</InspectorFrame>

<style>
  dl:not([hidden]) {
    display: grid;
    grid-template-columns: auto 1fr;
    align-items: baseline;
    gap: 0.15rem 0.7rem;
    font-size: var(--modest);
  }

  dd {
    min-width: 0;
  }

  dd::first-letter {
    text-transform: uppercase;
  }

  nav {
    display: flex;
    gap: 1.2rem;
    border-bottom: 1px solid var(--line);
  }

  nav button {
    padding-bottom: 0.15rem;
  }

  nav .current {
    box-shadow: 0 0.14rem var(--ink);
    color: var(--ink);
    font-weight: 650;
  }
</style>
