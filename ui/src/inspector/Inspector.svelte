<!-- A selected block: its origin, its position and its text. -->
<script lang="ts">
  import { untrack } from 'svelte';

  import { backend, desktop, type BlockDetail, type BlockId } from '../backend';
  import Swatch from '../draw/Swatch.svelte';
  import { type } from '../draw/type.svelte';
  import { estimate, figure, withShortPath } from '../format';
  import RoleLabel from '../sequence/RoleLabel.svelte';
  import { copyAmong } from '../session/frame';
  import type { Stage } from '../session/stage.svelte';
  import { laidOut } from './arguments';
  import Panel from './Panel.svelte';
  import { splitAtPhrase } from './phrase';
  import TokenZoom from './TokenZoom.svelte';

  const { stage, id }: { stage: Stage; id: BlockId } = $props();
  const block = $derived(stage.session.block(id));
  const call = $derived(stage.playhead.index);
  let answer = $state.raw<{ id: BlockId; detail: BlockDetail } | null>(null);
  const detail = $derived(answer?.id === id ? answer.detail : null);

  $effect(() => {
    let isStale = false;
    const asked = id;
    // Its count or its place may have changed with the session.
    void stage.session.latest.revision;
    const asking = backend.blockDetail(asked, call, 0).then((detail) => {
      if (!isStale) answer = detail && { id: asked, detail };
    });
    untrack(() => stage.waitFor(asking));
    return () => (isStale = true);
  });

  async function showMore(shown: BlockDetail, from: number): Promise<void> {
    const next = await backend.blockDetail(id, call, from);
    if (next && shown === detail)
      answer = { id, detail: { ...next, text: shown.text + next.text } };
  }

  function scrollTo(mark: HTMLElement): void {
    mark.parentElement?.scrollTo({ top: mark.offsetTop - 2.8 * type.rem });
  }

  function place({ position, first_call: first, last_call: last }: BlockDetail): string {
    if (position) {
      const { block, blocks, tokens_before: before, tokens_to_frontier: after } = position;
      return `Block ${figure(block)} of ${figure(blocks)}, at token ${estimate(before)}, ${estimate(after)} before the frontier`;
    }
    if (stage.playhead.frame?.call.reply.includes(id))
      return 'Beyond the frontier: part of this call’s reply';
    if (copyAmong(stage.playhead.frame?.sequence ?? [], id, stage.session.block) !== undefined)
      return 'Compaction removed it; this call carries a fresh copy';
    if (first === null || last === null) return 'No call has carried it';
    return `Not in this call. ${first === last ? `Sent in call ${first}` : `Sent between calls ${first} and ${last}`}`;
  }
</script>

<Panel onclose={() => stage.select(null)}>
  {#snippet title()}
    {#if !type.presenting}<RoleLabel role={block.role} />{/if}
    <Swatch paint={block.category} mark={block.mark} />
    <h2 class="clipped excerpt">{type.presenting ? withShortPath(block.label) : block.label}</h2>
    <span class="figure">{estimate(block.tokens)}</span>
  {/snippet}

  {#if detail}
    {#if type.presenting}<p class="quiet">{detail.origin}</p>{/if}
    <dl hidden={stage.zoomed || type.presenting}>
      <dt class="heading">Origin</dt>
      <dd>{detail.origin}</dd>
      <dt class="heading">Position</dt>
      <dd>{place(detail)}</dd>
      <dt class="heading">Kind</dt>
      <dd>{detail.evidence}</dd>
    </dl>
    <nav aria-label="The block as" hidden={type.presenting || !desktop}>
      <button class={{ current: !stage.zoomed }} onclick={() => (stage.zoomed = false)}>
        Text
      </button>
      <button class={{ current: stage.zoomed }} onclick={() => (stage.zoomed = true)}>
        Tokens
      </button>
      {#if stage.view === 'eviction'}
        <button class="pin link" onclick={() => stage.eviction.togglePin(id)}>
          {stage.eviction.options.pinned_blocks.includes(id) ? 'Unpin' : 'Pin it'}
        </button>
      {/if}
    </nav>
    {#key id}
      {#if stage.session.latest.privacy === 'structure'}
        <p class="quiet">Its text is hidden. <kbd>R</kbd> reveals it, with secrets masked.</p>
      {:else if stage.zoomed}
        <TokenZoom {id} {call} />
      {:else if detail.text === ''}
        <p class="quiet">There is no text to show{block.note && ` (${block.note})`}.</p>
      {:else}
        {const more = $derived(detail.more_from)}
        {const [before, found, after] = $derived(
          splitAtPhrase(
            type.presenting && block.category === 'tool_calls' ? laidOut(detail.text) : detail.text,
            stage.phrases,
          ),
        )}
        <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
        <pre class="excerpt" tabindex="0">{before}{#if found}{#key found}<mark {@attach scrollTo}
                >{found}</mark
              >{/key}{/if}{after}{#if more !== null}<button
              class="button"
              onclick={() => showMore(detail, more)}>Show more</button
            >{/if}</pre>
      {/if}
    {/key}
  {/if}
</Panel>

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
    overflow-wrap: anywhere;
  }

  dd::first-letter {
    text-transform: uppercase;
  }

  nav {
    display: flex;
    gap: 1.2rem;
    border-bottom: 1px solid var(--line);
    font-size: var(--modest);
  }

  nav button {
    padding-bottom: 0.15rem;
    color: var(--quiet);
  }

  .pin {
    margin-left: auto;
  }

  nav .current {
    box-shadow: 0 0.14rem var(--ink);
    color: var(--ink);
    font-weight: 650;
  }
</style>
