<!-- A selected block beside the lanes: its origin, its position and its text. -->
<script lang="ts">
  import { ask, isPage, type BlockId } from '../backend';
  import { ErrorMessage } from '../controls';
  import { display, RoleLabel, Swatch } from '../draw';
  import { withShortPath } from '../format';
  import { Linked } from '../links';
  import { Action } from '../query.svelte';
  import { answerTo, openView, type Needs } from '../session';
  import InspectorFrame from './InspectorFrame.svelte';
  import { describePlace } from './place';
  import { formatArguments, splitAtPhrase } from './text';

  interface Props extends Needs<'session' | 'viewState' | 'playhead' | 'selection' | 'eviction'> {
    id: BlockId;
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
</script>

<InspectorFrame onclose={() => selection.select(null)}>
  {#snippet title()}
    {#if !display.presenting}<RoleLabel role={block.role} />{/if}
    <Swatch paint={block.category} mark={block.mark} />
    <h2 class="clipped excerpt">{display.presenting ? withShortPath(block.label) : block.label}</h2>
    <span class="mono">{session.size(block.tokens)}</span>
  {/snippet}

  {#if detail}
    {#if display.presenting}<p class="quiet">{detail.origin}</p>{/if}
    <dl hidden={display.presenting}>
      <dt class="heading">Origin</dt>
      <dd class="wraps"><Linked text={detail.origin} /></dd>
      <dt class="heading">Position</dt>
      <dd class="wraps"><Linked text={describePlace({ session, playhead }, id, detail)} /></dd>
      <dt class="heading">Kind</dt>
      <dd class="wraps">{detail.evidence}</dd>
    </dl>
    <nav class="modest" aria-label="The block" hidden={display.presenting}>
      <button class="link" onclick={() => openView(viewState, 'sequence')}>
        See it in the sequence
      </button>
      {#if !isPage}
        <button class="link quiet at-end" onclick={() => eviction.togglePin(id)}>
          {eviction.options.pinned_blocks.includes(id) ? 'Unpin' : 'Pin it'}
        </button>
      {/if}
    </nav>
    {#key id}
      {#if session.privacy === 'structure'}
        <p class="quiet">Its text is hidden. <kbd>R</kbd> reveals it, with secrets masked.</p>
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
</style>
