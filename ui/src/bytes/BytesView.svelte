<!-- The byte inspector: a second way to count, by captured form only. -->
<script lang="ts">
  import { backend, type ByteView } from '../backend';
  import Canvas from '../draw/Canvas.svelte';
  import { tones } from '../draw/tones.svelte';
  import { drawStrip } from '../draw/strip';
  import type { Surface } from '../draw/surface';
  import { estimate, figure } from '../format';
  import type { Stage } from '../session/stage.svelte';
  import ByteRows from './ByteRows.svelte';
  import { PAINT_OF } from './classes';

  const { stage }: { stage: Stage } = $props();
  let view = $state.raw<ByteView | null>(null);
  const call = $derived(stage.playhead.frame?.call);
  const limit = $derived(call?.limit);

  $effect(() => {
    let isStale = false;
    void call;
    backend.bytes(stage.playhead.index).then(
      (answer) => {
        if (!isStale) view = answer;
      },
      (cause) => {
        if (!isStale) [view, stage.refusal] = [null, String(cause)];
      },
    );
    return () => ([isStale, stage.refusal] = [true, '']);
  });

  function draw(surface: Surface): void {
    if (!view) return;
    const whole = { x: 0, y: 0, width: surface.width, height: surface.height };
    const segments = view.categories.map(({ category, estimated_tokens: tokens }) => ({
      key: category,
      paint: PAINT_OF[category],
      tokens,
    }));
    const scale = Math.max(view.estimated_tokens, limit?.window ?? 1);
    surface.wash(tones.card, whole);
    drawStrip(surface, segments, whole, scale);
    if (limit && limit.window < scale)
      surface.wash(tones.ink, {
        ...whole,
        x: (limit.window / scale) * whole.width,
        width: 0.15 * surface.rem,
      });
    surface.outline(tones.line, whole, 0.04);
  }
</script>

{#if view}
  <p class="headline">
    <strong data-test="bytes">{figure(view.bytes)}</strong>
    <span class="quiet clipped">
      bytes in the {view.captured ? 'captured' : 'rebuilt'} request, or {estimate(
        view.estimated_tokens,
      )} tokens at 4 bytes each{#if limit}, of {figure(limit.window)} ({limit.source}){/if}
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
