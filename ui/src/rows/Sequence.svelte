<!-- The role-labelled rows, down to the generation frontier and the reply below it. -->
<script lang="ts">
  import { tick, untrack } from 'svelte';

  import { display } from '../draw';
  import { layersShown, messagesOf, mix, type Frame } from '../layout';
  import type { Needs } from '../session';
  import { cachedPrefix } from './cached-prefix';
  import Reply from './Reply.svelte';
  import { animateRows, REPLY_OFFSET, type Pose } from './row-animation';
  import { allRows, foldedRows, unsentRows, type Row } from './rows';
  import SequenceRow from './SequenceRow.svelte';

  const ROW_REM = { usual: 1.66, presenting: 1.75 };
  /** The frontier and the reply, in rows. */
  const BELOW_ROWS = REPLY_OFFSET + 1;
  const UNSENT_HEADING_ROWS = 0.8;
  const MOST_UNSENT_ROWS = 2;

  type Props = Needs<'session' | 'viewState' | 'playhead' | 'selection'>;

  const { session, viewState, playhead, selection }: Props = $props();
  let scroller = $state<HTMLElement>();
  let height = $state(0);
  let scrolled = $state(0);

  const pitch = $derived(
    Math.round(ROW_REM[display.presenting ? 'presenting' : 'usual'] * display.rem),
  );
  const layers = $derived(layersShown(viewState.filter));
  const motion = $derived(playhead.motion);
  const phases = $derived(playhead.phases);
  const unsent = $derived(
    unsentRows(
      session.unsent,
      session.block,
      viewState.unfolded || !motion ? Infinity : MOST_UNSENT_ROWS,
    ),
  );
  const unsentRoom = $derived(unsent.length > 0 ? unsent.length + UNSENT_HEADING_ROWS : 0);

  function rowsOf(frame: Frame | undefined): Row[] {
    if (!frame) return [];
    if (viewState.unfolded) return allRows(frame, session.block);
    const below = BELOW_ROWS + (frame.index === playhead.last ? unsentRoom : 0);
    return foldedRows(
      frame,
      session.block,
      Math.floor(height / pitch - below + 0.1),
      selection.marked,
    );
  }

  const later = $derived(rowsOf(motion?.later));
  const earlier = $derived(playhead.isBetween ? rowsOf(motion?.earlier) : later);
  const posesAt = $derived(
    motion && playhead.isBetween ? animateRows(motion, earlier, later) : null,
  );
  const poses = $derived(
    posesAt?.(phases) ??
      later.map((row, place): Pose => ({ row, place, shift: 0, opacity: 1, struck: 0 })),
  );
  const visible = $derived(
    poses.filter(
      ({ place, opacity }) =>
        opacity > 0 && place > scrolled / pitch - 2 && place < (scrolled + height) / pitch + 1,
    ),
  );

  const frontier = $derived(mix(earlier.length, later.length, phases.join));
  const unsentTop = $derived(motion ? frontier + BELOW_ROWS : 0);
  const showsUnsent = $derived(
    unsent.length > 0 && (!motion || motion.later.index === playhead.last),
  );
  const largest = $derived(
    later.reduce((most, row) => (row.kind === 'fold' ? most : Math.max(most, row.tokens ?? 0)), 1),
  );
  const numbers = $derived.by(() => {
    const sequence = (viewState.filter === 'roles' && motion?.later.sequence) || [];
    const messages = messagesOf(sequence, session.block);
    return new Map(messages.flatMap(({ number, blocks }) => blocks.map((id) => [id, number])));
  });
  const prefix = $derived.by(() => {
    const frame = viewState.filter === 'cache' ? playhead.counted : null;
    return frame ? cachedPrefix(frame, session.block) : null;
  });
  const cacheTagOf = ({ blocks }: Row): string | undefined =>
    blocks.length > 0 && blocks.every((id) => prefix?.blocks.has(id)) ? prefix?.tag : undefined;

  const at = (place: number): string => `translateY(${Math.round(place * pitch)}px)`;

  function reveal(place: number, toTop = false): void {
    const top = place * pitch;
    const nearest = Math.min(top, Math.max(scroller?.scrollTop ?? 0, top + pitch - height));
    scroller?.scrollTo({ top: toTop ? top - pitch : nearest });
  }

  async function unfold(row: Row): Promise<void> {
    viewState.unfolded = true;
    await tick();
    const place = later.findIndex(({ blocks }) => blocks[0] === row.blocks[0]);
    reveal(place < 0 ? unsentTop : place, true);
  }

  // When all rows are listed, the selected block or else the frontier stays in view.
  $effect(() => {
    if (!viewState.unfolded || !playhead.frame) return scroller?.scrollTo({ top: 0 });
    const place = later.findIndex(({ blocks }) => blocks[0] === selection.block);
    untrack(() => reveal(place < 0 ? later.length + REPLY_OFFSET : place));
  });

  const rowProps = $derived({ session, playhead, selection, layers, largest, onunfold: unfold });
</script>

<div
  class={['scroller', { scrolls: viewState.unfolded || !motion }]}
  style:--pitch="{pitch}px"
  bind:this={scroller}
  bind:clientHeight={height}
  onscroll={(event) => (scrolled = event.currentTarget.scrollTop)}
>
  <div class="rows" style:height="{(unsentTop + (showsUnsent ? unsentRoom : 0)) * pitch}px">
    <!-- Scrubbing replaces most rows in every frame, and refilling them is quicker than making new ones. -->
    {#each visible as { row, place, shift, opacity, struck }, slot (playhead.scrubbing ? slot : row.key)}
      <div class="slot sent" style:transform="{at(place)} translateX({100 * shift}%)" style:opacity>
        <SequenceRow
          {...rowProps}
          {row}
          message={numbers.get(row.blocks[0] ?? -1)}
          cacheTag={cacheTagOf(row)}
        />
        {#if struck > 0}<span class="strike" style:width="{100 * struck}%"></span>{/if}
      </div>
    {/each}

    {#if motion}
      {#if phases.send > 0 && phases.send < 1}
        <div class="sweep" style:height="{phases.send * frontier * pitch}px"></div>
      {/if}
      <div class="frontier modest" style:transform={at(frontier)}>
        Sent up to here. The model writes on
      </div>
      {#if phases.join < 0.25}
        <div
          class="slot"
          style:transform={at(earlier.length + REPLY_OFFSET)}
          style:opacity={1 - 4 * phases.join}
        >
          <Reply {session} {selection} {layers} reply={motion.earlier.call.reply} />
        </div>
      {:else if phases.write > 0}
        <div
          class="slot"
          style:transform={at(frontier + REPLY_OFFSET)}
          style:opacity={phases.write}
        >
          <Reply {session} {selection} {layers} reply={motion.later.call.reply} />
        </div>
      {/if}
    {/if}

    {#if showsUnsent && phases.write > 0}
      <h3 class="heading next" style:transform={at(unsentTop)}>Next call, not yet sent</h3>
      {#each unsent as row, index (row.key)}
        <div class="slot" style:transform={at(unsentTop + UNSENT_HEADING_ROWS + index)}>
          <SequenceRow {...rowProps} {row} unsent />
        </div>
      {/each}
    {/if}
  </div>
</div>

<style>
  .scroller {
    flex: 1 1 0;
    margin-left: -1rem;
    padding-left: 1rem;
    overflow: hidden;
  }

  .scrolls {
    overflow-y: auto;
  }

  .rows {
    position: relative;
  }

  .rows > :global(*) {
    position: absolute;
    inset: 0 0 auto;
  }

  .slot {
    height: calc(var(--pitch) - 0.14rem);
  }

  .strike {
    position: absolute;
    inset: 0 auto 0 0;
    border-radius: 0.35rem;
    background: linear-gradient(#cd320530 45%, #cd3205 45% 55%, #cd320530 55%);
  }

  .sweep {
    border-bottom: 0.16rem solid var(--accent);
    background: #2238d218;
    pointer-events: none;
  }

  .frontier,
  .next {
    display: flex;
    align-items: center;
    height: calc(0.72 * var(--pitch));
  }

  .frontier {
    gap: 0.8rem;
    font-weight: 600;
  }

  .frontier::before,
  .frontier::after {
    content: '';
    flex: 1;
    border-top: 0.1rem dashed var(--ink);
  }
</style>
