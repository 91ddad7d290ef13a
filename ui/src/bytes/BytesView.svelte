<!-- The byte inspector: a second way to count, by captured form only. -->
<script lang="ts">
  import { ask } from '../backend';
  import Canvas from '../draw/Canvas.svelte';
  import { colours } from '../draw/display.svelte';
  import { drawStrip } from '../draw/strip';
  import type { Surface } from '../draw/surface';
  import { estimate, integer } from '../format';
  import { sessionQuery } from '../session/queries.svelte';
  import type { Needs } from '../session/viewer.svelte';
  import ByteRows, { paintOf } from './ByteRows.svelte';

  const { playhead }: Needs<'playhead'> = $props();
  const answer = sessionQuery(
    () => playhead.index,
    (index) => ask('bytes', { call: index }),
  );
  const view = $derived(answer.value);
  const call = $derived(playhead.frame?.call);
  const limit = $derived(call?.limit);

  function draw(surface: Surface): void {
    if (!view) return;
    const whole = { x: 0, y: 0, width: surface.width, height: surface.height };
    const segments = view.categories.map(({ category, estimated_tokens: tokens }) => ({
      key: category,
      paint: paintOf(category),
      tokens,
    }));
    const scale = Math.max(view.estimated_tokens, limit?.window ?? 1);
    surface.fillColour(colours.card, whole);
    drawStrip(surface, segments, whole, scale);
    if (limit && limit.window < scale)
      surface.fillColour(colours.ink, {
        ...whole,
        x: (limit.window / scale) * whole.width,
        width: 0.15 * surface.rem,
      });
    surface.outline(colours.line, whole, 0.04);
  }
</script>

{#if view}
  <p class="headline">
    <strong data-test="bytes">{integer(view.bytes)}</strong>
    <span class="quiet clipped">
      bytes in the {view.captured ? 'captured' : 'rebuilt'} request, or {estimate(
        view.estimated_tokens,
      )} tokens at 4 bytes each{#if limit}, of {integer(limit.window)} ({limit.source}){/if}
    </span>
  </p>
  <div class="bar">
    <Canvas
      label="The request by form, against the window"
      table={[['Form', 'Bytes'], ...view.categories.map(({ name, bytes }) => [name, bytes])]}
      {draw}
    />
  </div>
  <div class="columns">
    <div class="rows">
      <table>
        <thead>
          <tr class="heading">
            <th>By captured form</th><td>Bytes</td><td>Bytes ÷ 4</td><td>Share</td>
          </tr>
        </thead>
        {#each view.categories as category (category.category)}
          <ByteRows {category} total={view.bytes} />
        {/each}
      </table>
    </div>
    <section>
      <h2 class="heading">What this cannot observe</h2>
      <ul>
        {#each view.unobserved as line (line)}<li>{line}.</li>{/each}
      </ul>
      <p class="quiet">
        Bytes are UTF-8 of the request as canonical JSON, so the rows add up exactly.
      </p>
    </section>
  </div>
{:else if !call}
  <p class="headline quiet">There is no request to measure before the first call.</p>
{/if}

<style>
  .headline {
    display: flex;
    align-items: baseline;
    gap: 0.6rem;
    height: 3.15rem;
    padding: 0.45rem var(--margin) 0;
    font-size: 1.05rem;
  }

  strong {
    font-size: 2.1rem;
    font-weight: 800;
  }

  .bar {
    flex: none;
    height: 2rem;
    margin: 0 var(--margin) 0.9rem;
  }

  .columns {
    display: grid;
    flex: 1 1 0;
    grid-template: minmax(0, 1fr) / minmax(0, 1.7fr) minmax(0, 1fr);
    gap: 1.4rem;
    min-height: 0;
    padding: 0 var(--margin) 0.5rem;
  }

  .rows {
    padding-right: 0.8rem;
    overflow-y: auto;
  }

  table {
    width: 100%;
    border-collapse: collapse;
  }

  th {
    height: 1.4rem;
    padding: 0;
    text-align: left;
  }

  td {
    width: 6.5rem;
    text-align: right;
  }

  h2 {
    line-height: 1.4rem;
  }

  ul {
    display: grid;
    gap: 0.5rem;
    margin: 0.3rem 0 1rem 1.1rem;
  }
</style>
