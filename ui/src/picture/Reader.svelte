<!-- The sequence at reading size, as text or as tokens. Only what is near the place is drawn. -->
<script lang="ts">
  import { untrack } from 'svelte';

  import { ask, type BlockId } from '../backend';
  import { keepFetched, type Needs, type Point } from '../session';
  import { LeafPlaces } from './leaf-places';
  import { looksFor } from './looks';
  import {
    blankContent,
    contentOfText,
    contentOfTokens,
    excerptsNear,
    NO_CONTENT,
    passagesOf,
    type Content,
    type Passage,
  } from './passages';
  import PassageView from './PassageView.svelte';

  /** How far down the view the line is whose token becomes the place when one scrolls. */
  const READING_LINE = 0.4;

  interface Props extends Needs<
    'session' | 'viewState' | 'playhead' | 'selection' | 'camera' | 'frame'
  > {
    asTokens: boolean;
    cachedUntil: number;
  }

  const { session, viewState, playhead, selection, camera, frame, asTokens, cachedUntil }: Props =
    $props();
  let scroller = $state<HTMLElement>();
  let width = $state(0);
  let height = $state(0);
  let contentHeight = $state(0);
  /** Where this component last scrolled to. */
  let scrolledTo = 0;
  /** Tells the user's scrolling from the browser's own, which follows a change of layout. */
  let hasHadInput = false;
  /** While text is selected, the parts stay as they are, so that the selection does too. */
  let heldToken = $state<number | null>(null);

  const call = $derived((playhead.counted ?? frame).call);
  const filter = $derived(viewState.filter);
  const isBlank = $derived(session.privacy === 'structure');
  const lookOf = $derived(
    looksFor({ filter, letters: 'readable', cachedUntil, lit: asTokens ? [] : selection.lit }),
  );
  const marked = $derived(new Set(selection.marked));
  const passages = $derived(passagesOf(playhead.scene, filter, marked));

  /** The contents of the last excerpts, so that a part is drawn only once. */
  let contents: Record<BlockId, Content> = {};

  function contentOf({ piece: { block, size } }: Passage): Content {
    if (block === undefined) return NO_CONTENT;
    const known = contents[block];
    if (isBlank) return known ?? blankContent(size, asTokens);
    const text = session.texts.get(block);
    const tokens = asTokens ? session.tokens.get(block) : null;
    // A typed text stays until its next version has come, so that it does not blink at each key.
    const stale = session.isText && session.privacy === 'full' ? known : undefined;
    if (text === undefined || tokens === undefined) return stale ?? NO_CONTENT;
    if (known?.text === text && known.tokens === tokens) return known;
    return tokens ? contentOfTokens(text, tokens) : contentOfText(text);
  }

  const excerpts = $derived.by(() => {
    const token = heldToken ?? camera.focus.token;
    const near = excerptsNear(passages, token, contentOf, filter === 'roles');
    const filled = near.filter(({ content }) => content !== NO_CONTENT);
    contents = Object.fromEntries(filled.map((each) => [each.passage.piece.block, each.content]));
    return near;
  });
  const beyond = $derived(
    excerpts.findIndex(({ passage }) => ['reply', 'unsent'].includes(passage.piece.state)),
  );
  const showsFrontier = $derived(
    filter !== 'conversation' && !session.isText && playhead.phases.arrive >= 1,
  );

  // The nearest come first, and their lengths then tell which others are needed.
  const wanted = $derived.by(() => {
    const { token } = camera.focus;
    const pieces = isBlank ? [] : excerpts.map(({ passage }) => passage.piece);
    const distance = ({ start, tokens }: (typeof pieces)[number]): number =>
      Math.max(start - token, token - start - tokens, 0);
    return pieces.toSorted((a, b) => distance(a) - distance(b));
  });
  // svelte-ignore state_referenced_locally
  keepFetched(
    session.texts,
    () => wanted,
    (blocks) => ask('texts', { blocks }),
  );
  // svelte-ignore state_referenced_locally
  keepFetched(
    session.tokens,
    () => (asTokens ? wanted : []),
    (blocks) => ask('tokens', { blocks }),
  );

  function pointOf(token: number): Point | null {
    const view = scroller?.getBoundingClientRect();
    const box = scroller && new LeafPlaces(scroller).boxOf(token);
    if (!view || !box) return null;
    const y = (box.top + box.height / 2 - view.top) / view.height;
    return { x: (box.left - view.left) / view.width, y };
  }

  function tokenAt({ x, y }: Point): number {
    if (!scroller) return 0;
    const view = scroller.getBoundingClientRect();
    const token = new LeafPlaces(scroller).tokenAt(
      view.left + x * view.width,
      view.top + y * view.height,
    );
    return Math.min(token, playhead.scene.end - 1e-3);
  }

  function scrollToPlace(): void {
    if (!scroller) return;
    const { token, y } = camera.focus;
    const wantedY = viewState.anchor?.y ?? y;
    const share = (pointOf(token)?.y ?? wantedY) - wantedY;
    // The speaker notes draw the screen smaller, which does not change how far it scrolls.
    const ownHeight = parseFloat(getComputedStyle(scroller).height);
    // The bias settles half pixels, so that a step looks the same from either side.
    const offset = Math.round(share * ownHeight + 0.001);
    if (offset !== 0) scroller.scrollTop += offset;
    scrolledTo = scroller.scrollTop;
    if (!playhead.moving) camera.inView = [tokenAt({ x: 0, y: 0 }), tokenAt({ x: 1, y: 1 })];
  }

  function noteInput(): void {
    hasHadInput = true;
  }

  function onscroll(): void {
    if (!scroller || Math.abs(scroller.scrollTop - scrolledTo) < 1) return;
    if (!hasHadInput) return scrollToPlace();
    const token = tokenAt({ x: 0, y: READING_LINE });
    camera.moveTo(token, pointOf(token));
  }

  function onselectionchange(): void {
    const selected = getSelection();
    const isSelecting = selected?.isCollapsed === false && scroller?.contains(selected.anchorNode);
    heldToken = isSelecting ? (heldToken ?? camera.focus.token) : null;
  }

  // Keeps the place at its anchor, whatever is drawn around it.
  $effect(() => {
    void [excerpts, width, height, contentHeight, viewState.showsIds, viewState.template];
    void camera.focus;
    if (!viewState.anchor) hasHadInput = false;
    untrack(scrollToPlace);
  });
  $effect(() => {
    const scrollBy = (share: number): void => {
      noteInput();
      scroller?.scrollBy({ top: share * height });
    };
    camera.locator = { tokenAt, pointOf, scrollBy };
    return () => (camera.locator = null);
  });
</script>

<svelte:document {onselectionchange} />

{#snippet frontier()}
  {#if showsFrontier}
    <p class="frontier modest">Sent up to here. The reply follows.</p>
  {/if}
{/snippet}

<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<div
  class="reader excerpt"
  role="region"
  aria-label={asTokens ? 'The tokens' : 'The text'}
  tabindex="0"
  bind:this={scroller}
  bind:clientWidth={width}
  bind:clientHeight={height}
  {onscroll}
  onwheel={noteInput}
  ontouchmove={noteInput}
  onpointermove={({ buttons }) => buttons > 0 && noteInput()}
  onfocusin={noteInput}
>
  <div bind:clientHeight={contentHeight}>
    {#each excerpts as excerpt, at (excerpt.passage.piece.key)}
      {#if at === beyond && at > 0}{@render frontier()}{/if}
      {const look = $derived(lookOf(excerpt.passage.piece))}
      <PassageView {session} {viewState} {selection} {camera} {excerpt} {look} {call} {asTokens} />
    {:else}
      <p class="quiet">This filter leaves nothing of this call.</p>
    {/each}
    {#if beyond < 0 && excerpts.at(-1)?.passage === passages.at(-1)}{@render frontier()}{/if}
  </div>
</div>

<style>
  .reader {
    --side: clamp(7rem, 21cqw, 13rem);
    position: absolute;
    inset: 0;
    padding-block: 0.25rem 25cqh;
    overflow: hidden auto;
    /* The miniature is the scroll bar, since only a part of the text is here. */
    overflow-anchor: none;
    scrollbar-width: none;
    touch-action: pan-y;
  }

  .reader::-webkit-scrollbar {
    display: none;
  }

  .reader:focus-visible {
    outline-offset: -0.14rem;
  }

  .frontier {
    display: flex;
    align-items: center;
    gap: 0.8rem;
    margin: 0.25rem 0;
    font-weight: 650;
  }

  .frontier::before,
  .frontier::after {
    content: '';
    flex: 1;
    border-top: 0.12rem dashed var(--ink);
  }
</style>
