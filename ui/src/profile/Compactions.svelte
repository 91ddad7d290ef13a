<!-- A real compaction: before and after, and what was dropped, kept and loaded again. -->
<script lang="ts">
  import type { BlockId, Part } from '../backend';
  import { Canvas, drawStrip, highlightIn, Swatch, tableOfStrip, type Surface } from '../draw';
  import { count, withShortPath } from '../format';
  import { drawnTokens, frameAt, segmentsOf, type Frame, type Segment } from '../layout';
  import { Linked } from '../links';
  import { answerTo, type Needs } from '../session';

  type Bar = { title: string; frame: Frame; segments: Segment[] };

  const LISTS = [
    ['dropped', 'Dropped'],
    ['kept', 'Kept'],
    ['reloaded', 'Loaded again'],
    ['written', 'Written'],
  ] as const;
  const MOST_LISTED = 9;

  interface Props extends Needs<'session' | 'playhead' | 'selection'> {
    /** Gets a listed block, and a call that carries it. */
    onpick: (id: BlockId, call: number) => void;
  }

  const { session, playhead, selection, onpick }: Props = $props();
  const calls = $derived(session.calls.flatMap((call, index) => (call.compacted ? [index] : [])));
  const chosen = $derived(calls.findLast((call) => call <= playhead.index) ?? calls[0]);
  let listsAll = $state(false);
  const answer = answerTo('compaction', () => (chosen === undefined ? null : { call: chosen }));
  const view = $derived(
    LISTS.every(([key]) => answer.value?.[key].blocks.every((id) => session.has(id)))
      ? answer.value
      : null,
  );
  /** The calls on either side, as the gauge shows them. */
  const bars = $derived([...barOf('Before', view?.call_before), ...barOf('After', view?.call)]);
  const scale = $derived(Math.max(1, ...bars.map(({ frame }) => drawnTokens(frame.call))));

  function barOf(title: string, call: number | null | undefined): Bar[] {
    const frame = typeof call === 'number' ? frameAt(session.calls, call) : null;
    return frame ? [{ title, frame, segments: segmentsOf(frame, session.block) }] : [];
  }

  function draw(surface: Surface, segments: Segment[]): void {
    drawStrip(surface, segments, surface.box, scale);
    highlightIn(surface, segments, surface.box, scale, selection.block);
  }

  function largest({ blocks }: Part): number[] {
    return blocks
      .toSorted((a, b) => session.block(b).tokens - session.block(a).tokens)
      .slice(0, listsAll ? undefined : MOST_LISTED);
  }
</script>

<div class="compactions">
  {#if view}
    <header class="baseline">
      <h2 class="large">The compaction before call {view.call + 1}</h2>
      {#each calls.length > 1 ? calls : [] as call (call)}
        <button
          class="link"
          aria-current={call === view.call}
          onclick={() => playhead.jumpTo(call)}
        >
          call {call + 1}
        </button>
      {/each}
      <span class="quiet">The lists include what arrived between these two calls.</span>
    </header>
    <div class="bars">
      {#each bars as { title, frame, segments } (title)}
        <strong><Linked text="{title}: call {frame.index + 1}" /></strong>
        <span class="mono">{session.size(frame.call.tokens, frame.call.reported)}</span>
        <div>
          <Canvas
            label="{title} the compaction"
            table={tableOfStrip(segments, session.size)}
            draw={(surface) => draw(surface, segments)}
          />
        </div>
      {/each}
    </div>
    <div class="lists modest">
      {#each LISTS as [key, title] (key)}
        <section data-part={key}>
          <h3>{title}</h3>
          <p class="quiet">
            {count(view[key].blocks.length, 'block')} · {session.size(view[key].tokens)}
          </p>
          {#each largest(view[key]) as id (id)}
            <button
              class="block inline"
              onclick={() =>
                onpick(id, key === 'dropped' ? (view.call_before ?? view.call) : view.call)}
            >
              <Swatch paint={session.block(id).category} />
              <span class="label clipped excerpt grows">
                {withShortPath(session.block(id).label)}
              </span>
              <span class="number quiet">{session.size(session.block(id).tokens)}</span>
            </button>
          {/each}
          {#if !listsAll && view[key].blocks.length > MOST_LISTED}
            <button class="link" onclick={() => (listsAll = true)}>
              and {view[key].blocks.length - MOST_LISTED} smaller
            </button>
          {/if}
        </section>
      {/each}
    </div>
  {:else if chosen === undefined}
    <p class="quiet">This log records no compaction.</p>
  {/if}
</div>

<style>
  header {
    flex-wrap: wrap;
    gap: 0.2rem 0.7rem;
  }

  .bars {
    display: grid;
    grid-template-columns: auto auto 1fr;
    align-items: center;
    gap: 0.4rem 0.8rem;
    margin: 0.5rem 0 0.7rem;
  }

  .bars .mono {
    text-align: right;
  }

  .bars div {
    height: 1.4rem;
  }

  .lists {
    display: grid;
    grid-template-columns: minmax(0, 1.7fr) minmax(0, 1.3fr) repeat(2, minmax(0, 1fr));
    gap: 1rem;
  }

  h3 {
    font-size: 1.05rem;
  }

  [aria-current='true'] {
    color: var(--ink);
    font-weight: 700;
  }

  .block {
    width: 100%;
    margin: 0.25rem 0;
  }

  :global([data-presenting]) .lists {
    grid-template-columns: repeat(4, minmax(0, 1fr));
  }

  :global([data-presenting]) .block .number {
    display: none;
  }
</style>
