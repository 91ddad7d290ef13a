<!-- A real compaction: before and after, and what was dropped, kept and loaded again. -->
<script lang="ts">
  import type { Part } from '../backend';
  import { Canvas, drawStrip, highlightIn, Swatch, tableOfStrip, type Surface } from '../draw';
  import { count, estimate } from '../format';
  import { segmentOfBlock, type Segment } from '../layout';
  import { answerTo, type Needs } from '../session';

  const BARS = [
    ['before', 'Before'],
    ['after', 'After'],
  ] as const;
  const LISTS = [
    ['dropped', 'Dropped'],
    ['kept', 'Kept'],
    ['reloaded', 'Loaded again'],
    ['written', 'Written'],
  ] as const;
  const MOST_LISTED = 9;

  const { session, playhead, selection }: Needs<'session' | 'playhead' | 'selection'> = $props();
  const calls = $derived(session.calls.flatMap((call, index) => (call.compacted ? [index] : [])));
  const chosen = $derived(calls.findLast((call) => call <= playhead.index) ?? calls[0]);
  let listsAll = $state(false);
  const answer = answerTo('compaction', () => (chosen === undefined ? null : { call: chosen }));
  const view = $derived(
    answer.value?.after.blocks.every((id) => session.has(id)) ? answer.value : null,
  );
  const segmentsIn = ({ blocks }: Part): Segment[] => blocks.map(segmentOfBlock(session.block));

  function draw(surface: Surface, part: Part, scale: number): void {
    const segments = segmentsIn(part);

    drawStrip(surface, segments, surface.box, scale);
    highlightIn(surface, segments, surface.box, scale, selection.block);
  }

  function largest({ blocks }: Part): number[] {
    return blocks
      .toSorted((a, b) => session.block(b).tokens - session.block(a).tokens)
      .slice(0, listsAll ? undefined : MOST_LISTED);
  }
</script>

<div class="card">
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
      <span class="quiet">Sizes are of the blocks in the log, without role labels.</span>
    </header>
    <div class="bars">
      {#each BARS as [key, title] (key)}
        <strong>{title}</strong>
        <span class="mono">{estimate(view[key].tokens)}</span>
        <div>
          <Canvas
            label="{title} the compaction"
            table={tableOfStrip(segmentsIn(view[key]))}
            draw={(surface) =>
              draw(surface, view[key], Math.max(view.before.tokens, view.after.tokens, 1))}
          />
        </div>
      {/each}
    </div>
    <div class="lists modest">
      {#each LISTS as [key, title] (key)}
        <section data-part={key}>
          <h3>{title}</h3>
          <p class="quiet">
            {count(view[key].blocks.length, 'block')} · {estimate(view[key].tokens)}
          </p>
          {#each largest(view[key]) as id (id)}
            <button class="block inline" onclick={() => selection.toggle(id)}>
              <Swatch paint={session.block(id).category} />
              <span class="name clipped excerpt grows">{session.block(id).label}</span>
              <span class="number quiet">{estimate(session.block(id).tokens)}</span>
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
    <p class="quiet">The harness never compacted this session.</p>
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
    margin: 0.7rem 0 1rem;
  }

  .bars .mono {
    text-align: right;
  }

  .bars div {
    height: 2rem;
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
