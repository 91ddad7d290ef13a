<!-- One block in Text or Tokens: its name in the margin, its role label, and its words. -->
<script lang="ts">
  import type { CallView, TokenView } from '../backend';
  import { backgroundOf, colours, nameOfRole } from '../draw';
  import { count, integer, withShortPath } from '../format';
  import { TEMPLATES } from '../generated/templates';
  import { unloggedPart } from '../layout';
  import type { Needs } from '../session';
  import { tagOf, titleOf } from './labels';
  import { blend, type Look } from './looks';
  import { remainderOf } from './naming';
  import Part from './Part.svelte';
  import type { Excerpt } from './passages';

  /** How much of a message the filter of role labels shows. */
  const OPENING = { letters: 44, tokens: 4 };
  const NO_HITS: [number, number][] = [];

  interface Props extends Needs<'session' | 'viewState' | 'selection' | 'camera'> {
    excerpt: Excerpt;
    look: Look;
    call: CallView;
    asTokens: boolean;
  }

  const { session, viewState, selection, camera, excerpt, look, call, asTokens }: Props = $props();
  const { passage, content, first, last } = $derived(excerpt);
  const { piece, label } = $derived(passage);
  const id = $derived(piece.block);
  const block = $derived(id === undefined ? undefined : session.block(id));
  const isCutShort = $derived(viewState.filter === 'roles');
  const isWhole = $derived(piece.tokens >= piece.size);
  const reachesEnd = $derived(isWhole && (isCutShort || last === content.cuts.length - 1));
  const parts = $derived(Array.from({ length: last - first }, (_, at) => first + at));

  const until = $derived.by(() => {
    const { text, ends, tokens } = content;
    const written = isWhole ? text.length : Math.floor((piece.tokens / piece.size) * text.length);
    if (!isCutShort) return written;
    const firstLine = text.slice(0, OPENING.letters).split('\n')[0] ?? '';
    return Math.min(written, tokens ? (ends[OPENING.tokens - 1] ?? written) : firstLine.length);
  });

  const template = $derived(TEMPLATES[viewState.template]);
  const header = $derived(label && viewState.template === 'harmony' && content.tokens?.header);
  const opening = $derived.by((): readonly TokenView[] => {
    const usual = block ? template.opening[block.role] : [];
    return header ? [...usual.slice(0, 1), ...header, ...usual.slice(-1)] : usual;
  });
  const showsIds = $derived(viewState.showsIds && Boolean(content.tokens?.ids));

  /** The block's count, less its chips. The label counts one token of a header. */
  const framing = $derived(piece.size - content.ends.length - (header ? header.length - 1 : 0));
  const leftOut = $derived.by(() => {
    const shown = content.tokens ? Math.min(OPENING.tokens, content.ends.length) : 0;
    return Math.round(passage.restTokens + piece.tokens - shown - (header ? header.length - 1 : 0));
  });
  const tag = $derived(isCutShort ? '' : tagOf(piece));
  const promptTitle = $derived(session.latest.session.prompt_title);
  const names = $derived(
    block
      ? {
          title: titleOf(piece, { lookUp: session.block, promptTitle }),
          detail: session.size(piece.size),
        }
      : remainderOf(piece, call),
  );
  const hasNoText = $derived(session.texts.get(id) === '' && content.text === '');
</script>

{#snippet boundary(tokens: readonly TokenView[], at: number)}
  {#each tokens as token, index (index)}<span
      class="chip boundary"
      data-at={at}
      data-tokens={0}
      data-id={showsIds ? token.id : null}
    >
      {token.text}
    </span>{/each}
{/snippet}

<div
  class={[
    'passage',
    piece.state,
    {
      tokens: asTokens,
      ids: showsIds,
      plain: viewState.filter === 'plain',
      lit: selection.isLit(id),
      selected: id === selection.block,
    },
  ]}
  data-block={id}
  data-category={piece.paint}
  data-size={piece.size}
  style:--fill={look.fill}
  style:--other-fill={blend(look.fill, look.ink === colours.ink ? colours.card : '#000000', 0.45)}
  style:--letters={look.ink}
>
  <div class="side">
    <button class="name" aria-pressed={id === selection.block} onclick={() => camera.pick(piece)}>
      <strong class="clipped excerpt">
        {isCutShort && label ? `${passage.message}. ` : ''}{withShortPath(names.title, 15)}
      </strong>
      <span class="facts">
        {isCutShort ? '' : names.detail}
        {#if tag}<b>{tag}</b>{/if}
      </span>
    </button>
  </div>
  <span class="edge" style:background={backgroundOf(piece.paint)}></span>
  {#if !block}
    <p class="absent" data-at={piece.start} data-tokens={piece.tokens}>
      <span>
        {#if piece.paint === 'remainder'}The log lacks the {unloggedPart(call)?.note}.
        {:else}The provider counted this much more than we do.{/if}
      </span>
    </p>
  {:else}
    <!-- prettier-ignore -->
    <p class="words excerpt">{#if label && first === 0}{#if asTokens}{@render boundary(opening, label.start)}{:else}<span class="role" data-at={label.start} data-tokens={label.tokens}>{nameOfRole(block.role)}</span>{/if}{/if}{#each parts as part (part)}<Part {content} {part} {until} {showsIds} start={piece.start} size={piece.size} hits={selection.hits.get(id ?? -1) ?? NO_HITS} />{/each}{#if reachesEnd}{@render ending()}{/if}</p>
  {/if}
</div>

{#snippet ending()}
  {const end = $derived(piece.start + piece.tokens)}
  {#if isCutShort}
    {#if until < content.text.length || passage.restTokens > 0}
      <span class="rest">{asTokens ? `… ${integer(leftOut)} more` : '…'}</span>
    {/if}
  {:else if content.tokens && framing !== 0}
    <span
      class="rest"
      data-remainder={framing}
      data-at={hasNoText ? piece.start : end}
      data-tokens={0}
    >
      {content.tokens.remainder}: {framing > 0 && !hasNoText ? '+' : ''}{integer(framing)}
    </span>
  {:else if hasNoText}
    <span class="rest" data-at={piece.start} data-tokens={piece.tokens}>
      {block?.note || 'no text'}: {count(piece.size, 'token')}
    </span>
  {/if}{#if asTokens && passage.closes}{@render boundary(
      [passage.callsTool ? template.closing_tool_call : template.closing],
      end,
    )}{/if}
{/snippet}

<style>
  .passage {
    display: grid;
    grid-template-columns: var(--side) 0.35rem minmax(0, 1fr);
    gap: 0 0.4rem;
    padding: 0.12rem 0.25rem 0.12rem 0;
  }

  .side {
    min-width: 0;
  }

  /* The name stays in view beside a long text. */
  .name {
    position: sticky;
    top: 0;
    display: flex;
    flex-wrap: wrap;
    justify-content: end;
    gap: 0 0.4rem;
    width: 100%;
    padding: 0 0.25rem;
    border-radius: 0.25rem;
    font-size: var(--modest);
    line-height: 1.4;
    white-space: nowrap;
  }

  strong {
    font-weight: 620;
  }

  .facts {
    color: var(--quiet);
  }

  b {
    color: var(--ink);
  }

  .words {
    font: var(--modest) / 1.4 var(--mono);
    font-variant-ligatures: none;
    overflow-wrap: anywhere;
    tab-size: 4;
    white-space: pre-wrap;
    color: var(--letters);
    cursor: text;
  }

  :not(.tokens) > .words {
    padding: 0 0.25rem;
    background: var(--fill);
  }

  .role,
  .words :global(.chip.boundary) {
    background: var(--ink);
    color: var(--card);
    font-weight: 650;
  }

  .role {
    margin-right: 0.3em;
    border-radius: 0.2em;
  }

  .tokens .words {
    font-size: 1.1rem;
    line-height: 0;
  }

  .words :global(.chip),
  .rest {
    display: inline-block;
    min-width: 0.45em;
    max-width: 100%;
    min-height: 1.36em;
    margin: 0 0.1em 0.16em 0;
    padding: 0 0.12em;
    border-radius: 0.22em;
    line-height: 1.36;
    text-align: center;
    vertical-align: top;
  }

  .words :global(.chip) {
    background: var(--fill);
    box-shadow: inset 0 0 0 1px var(--edge);
    white-space: break-spaces;
  }

  .words :global(.chip.odd:not(.hit)) {
    background: var(--other-fill);
  }

  .ids .words :global(.chip::after) {
    content: attr(data-id);
    display: block;
    font: var(--tiny) / 1.2 Inter;
    white-space: nowrap;
  }

  .words :global(.hit) {
    background: var(--glow);
    outline: 0.08rem solid #14171f;
    color: #000;
  }

  .rest {
    padding: 0 0.4em;
    outline: 1px dashed var(--quiet);
    outline-offset: -1px;
    background: var(--card);
    color: var(--ink);
    font-family: Inter, sans-serif;
    white-space: normal;
  }

  :not(.tokens) > .words .rest {
    margin: 0 0 0 0.3em;
  }

  .absent {
    padding: 0.6rem;
    border: 1px solid var(--rule);
    background: repeating-linear-gradient(-45deg, var(--card) 0 0.4rem, var(--rule) 0 0.47rem);
    font-size: var(--modest);
  }

  .absent span {
    padding: 0.15em 0.3em;
    background: var(--card);
  }

  .struck .words {
    text-decoration: line-through;
  }

  .lit .name {
    --ink: #14171f;
    --quiet: #14171f;
    background: var(--glow);
    color: var(--ink);
  }

  .lit > p {
    outline: 0.1rem solid var(--ink);
    box-shadow: 0 0 0 0.24rem var(--glow);
  }

  .selected > p {
    outline: 0.15rem solid var(--accent);
  }

  .plain :is(.side, .edge) {
    visibility: hidden;
  }

  .plain {
    padding-block: 0;
  }

  .plain .role {
    background: none;
    color: inherit;
    font-weight: inherit;
  }

  .plain .words :global(.chip) {
    background: var(--card);
    color: var(--ink);
    font-weight: inherit;
  }

  @container picture (width < 28rem) {
    .passage {
      grid-template-columns: 0.35rem minmax(0, 1fr);
    }

    .side {
      grid-column: 1 / -1;
    }

    .name {
      justify-content: start;
    }
  }
</style>
