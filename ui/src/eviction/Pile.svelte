<!-- What a strategy has removed, by name. -->
<script lang="ts">
  import type { BlockId, Lane } from '../backend';
  import { display, Swatch } from '../draw';
  import { withShortPath } from '../format';
  import { Linked } from '../links';
  import type { Needs } from '../session';
  import { pileOf, type Card } from './pile';
  import type { History } from './simulated';

  /** A card with its gap, and each further line, in rem. */
  const REM = { card: 2.05, line: 1.2 };
  const LETTERS_PER_REM = 1.7;
  /** Below this width there is room for names alone. */
  const WIDE_REM = 13;

  interface Props extends Needs<'session' | 'selection'> {
    lane: Lane;
    history: History;
    followed: ReadonlySet<BlockId>;
    phrase: string;
    /** What went after this call is falling, and has come so far. */
    falling: { after: number; share: number };
  }

  const { session, selection, lane, history, followed, phrase, falling }: Props = $props();
  let width = $state(0);
  let height = $state(0);
  const rems = $derived(width / display.rem);
  const isWide = $derived(rems >= WIDE_REM);
  const hasPhrase = $derived(isWide && phrase !== '');

  function heightOf({ isFollowed, neededAt }: Pick<Card, 'isFollowed' | 'neededAt'>): number {
    const lines = Number(isFollowed) * (hasPhrase ? 2 : 1) + Number(neededAt !== undefined);
    return REM.card + lines * REM.line;
  }

  /** A card falls from the top of the frame to its place in the pile. */
  function styleWhileFalling(share: number, place: number): string {
    const [x, y] = [110 * (1 - share), -REM.card * place * (1 - share * share)];
    return `opacity: ${Math.min(1, 2 * share)}; translate: ${x}% ${y}rem`;
  }

  const cards = $derived(
    pileOf(lane, history, followed, session.block, height / display.rem, heightOf),
  );
  const next = $derived(lane.simulation.removals.find(({ call }) => call > history.index));
  /** A room is asked what will go, and so is not told. */
  const outlook = $derived.by(() => {
    if (display.presenting) return 'Nothing yet.';
    return next ? `Nothing, until call ${next.call + 1}.` : 'Nothing, at any call.';
  });
</script>

<div
  class="pile modest"
  data-pile={cards.length}
  bind:clientWidth={width}
  bind:clientHeight={height}
>
  {#each cards as card, at (card.key)}
    {const { block, wentAt, neededAt, isFollowed } = $derived(card)}
    {const share = $derived(wentAt > falling.after ? falling.share : 1)}
    <button
      class={[
        'gone',
        { isFollowed, isNew: wentAt === history.index, isNeeded: neededAt === history.index },
      ]}
      disabled={block === undefined}
      title={card.name}
      aria-pressed={block === undefined ? null : block === selection.block}
      style={share < 1 ? styleWhileFalling(share, at) : null}
      onclick={() => block !== undefined && selection.toggle(block)}
    >
      <span class="inline">
        <Swatch paint={card.paint} />
        <strong class="clipped excerpt grows">
          {withShortPath(card.name, (rems - (isWide ? 6 : 2.2)) * LETTERS_PER_REM)}
        </strong>
        {#if isWide}<span class="size number">{session.size(card.tokens)}</span>{/if}
      </span>
      {#if isFollowed}
        {#if hasPhrase}<span class="clipped excerpt">“{phrase}”</span>{/if}
        <span class="clipped excerpt">
          {card.isCleared ? 'Cleared' : 'Gone'} at call {wentAt + 1}
        </span>
      {/if}
      {#if neededAt !== undefined}
        <span class="needed clipped excerpt">
          {neededAt === history.index ? 'Needed now' : `Needed at call ${neededAt + 1}`}
        </span>
      {/if}
    </button>
  {:else}
    <p class="quiet"><Linked text={outlook} /></p>
  {/each}
</div>

<style>
  .pile {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    gap: 0.3rem;
    min-height: 0;
    contain: size layout;
    z-index: 1;
  }

  .gone {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    padding: calc(0.27rem - 2px) 0.4rem;
    border: 2px solid var(--line);
    border-radius: 0.4rem;
    background: var(--card);
    line-height: 1.2rem;
  }

  .gone :global(.swatch) {
    font-size: 0.8em;
  }

  .gone:disabled {
    opacity: 1;
  }

  .size {
    color: var(--quiet);
  }

  .isNew {
    border-color: var(--ink);
  }

  .isFollowed {
    --quiet: #14171f;
    --alert: #701a00;
    background: var(--glow);
    color: #14171f;
  }

  .isNeeded {
    border-color: var(--alert);
  }

  .needed {
    color: var(--alert);
    font-weight: 650;
  }

  [aria-pressed='true'] {
    outline: 0.12rem solid var(--accent);
  }
</style>
