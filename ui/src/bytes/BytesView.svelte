<!-- The byte inspector: a second way to count, by captured form only. -->
<script lang="ts">
  import { Canvas, colours, drawStrip, type Surface } from '../draw';
  import { estimate, integer } from '../format';
  import { answerTo, type Needs } from '../session';
  import ByteRows, { paintOf } from './ByteRows.svelte';

  const { playhead }: Needs<'playhead'> = $props();
  const answer = answerTo('bytes', () => ({ call: playhead.index }));
  const view = $derived(answer.value);
  const call = $derived(playhead.frame?.call);
  const limit = $derived(call?.limit);

  function draw(surface: Surface): void {
    if (!view) return;
    const segments = view.categories.map(({ category, estimated_tokens: tokens }) => ({
      key: category,
      paint: paintOf(category),
      tokens,
    }));
    const scale = Math.max(view.estimated_tokens, limit?.window ?? 1);
    surface.fillColour(colours.card, surface.box);
    drawStrip(surface, segments, surface.box, scale);
    if (limit && limit.window < scale)
      surface.fillColour(colours.ink, {
        ...surface.box,
        x: (limit.window / scale) * surface.box.width,
        width: 0.15 * surface.rem,
      });
    surface.outline(colours.line, surface.box, 0.04);
  }
</script>

{#if view}
  <p class="headline baseline">
    <strong data-test="bytes">{integer(view.bytes)}</strong>
    <span class="quiet clipped">
      bytes in the {view.captured ? 'captured' : 'rebuilt'} request, or {estimate(
        view.estimated_tokens,
      )} tokens at 4 bytes each{#if limit}, of {integer(limit.window)} ({limit.source}){/if}
    </span>
  </p>
  <div class="bar rigid">
    <Canvas
      label="The request by form, against the window"
      table={[['Form', 'Bytes'], ...view.categories.map(({ name, bytes }) => [name, bytes])]}
      {draw}
    />
  </div>
  <div class="columns fills">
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
  <p class="headline quiet baseline">There is no request to measure before the first call.</p>
{/if}

<style>
  .headline {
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
    height: 2rem;
    margin: 0 var(--margin) 0.9rem;
  }

  .columns {
    display: grid;
    grid-template: minmax(0, 1fr) / minmax(0, 1.7fr) minmax(0, 1fr);
    gap: 1.4rem;
    padding: 0 var(--margin) 0.5rem;
  }

  @container screen (width < 46rem) {
    .headline {
      flex-wrap: wrap;
      height: auto;
    }

    .columns {
      grid-template: auto auto / minmax(0, 1fr);
      overflow-y: auto;
    }
  }

  .rows {
    padding-right: 0.8rem;
    overflow-y: auto;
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
