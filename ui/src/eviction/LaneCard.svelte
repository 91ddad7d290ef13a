<script lang="ts">
  import type { BlockId } from '../backend';
  import Canvas from '../draw/Canvas.svelte';
  import { ALERT, CARD, INK, QUIET, WELL } from '../draw/paints';
  import { drawStrip, highlightIn, layOut } from '../draw/strip';
  import type { Box, Surface } from '../draw/surface';
  import { pairUp } from '../session/frame';
  import { mix } from '../session/motion';
  import { segmentAt, type Segment } from '../session/segments';
  import type { Stage } from '../session/stage.svelte';
  import type { LanePicture, LaneSegment } from './lanes';

  interface Props {
    stage: Stage;
    earlier: LanePicture;
    later: LanePicture;
    /** The picture of the call that the playhead is on, which is one of the two. */
    shown: LanePicture;
    /** The tokens that fill the lane's width. */
    scale: number;
    budget: number;
    selected: BlockId | null;
    fate: string;
  }

  const { stage, earlier, later, shown, scale, budget, selected, fate }: Props = $props();
  const grow = $derived(stage.playhead.phases.arrive);
  const evict = $derived(stage.playhead.phases.rise);
  const historyPairs = $derived(pairUp(earlier.history, later.history));
  const packedPairs = $derived(pairUp(earlier.packed, later.packed));

  const history = $derived(
    historyPairs.flatMap(({ earlier, later }): LaneSegment[] => {
      const segment = later ?? earlier;
      const tokens = mix(earlier?.tokens ?? 0, later?.tokens ?? 0, grow);
      return segment
        ? [{ ...segment, tokens, gone: mix(earlier?.gone ?? 0, segment.gone, evict) }]
        : [];
    }),
  );
  // New blocks first push the lane over its budget, and then the strategy makes room.
  const packed = $derived(
    packedPairs.flatMap(({ earlier, later }): Segment[] => {
      const segment = later ?? earlier;
      const progress = later && later.paint !== 'summary' ? grow : evict;
      return segment
        ? [{ ...segment, tokens: mix(earlier?.tokens ?? 0, later?.tokens ?? 0, progress) }]
        : [];
    }),
  );
  const substitute = $derived(evict < 0.5 ? earlier.substitute : later.substitute);
  const ghosts = $derived(shown.history.filter((segment) => segment.gone).length);

  function boxes({ width, height, rem }: Surface): { top: Box; bottom: Box } {
    const [thin, gap] = [0.75 * rem, 0.4 * rem];
    return {
      top: { x: 0, y: 0, width, height: height - thin - gap - 0.15 * rem },
      bottom: { x: 0, y: height - thin - 0.15 * rem, width, height: thin },
    };
  }

  /** The substitute is drawn over the end of the ghosts. */
  function substituteBox(top: Box): Box | null {
    let end = 0;
    layOut(
      history,
      top,
      scale,
      (segment, place) => (end = segment.gone > 0.5 ? place.x + place.width : end),
    );
    const width = Math.max(3, ((substitute?.tokens ?? 0) / scale) * top.width);
    return substitute && end > 0 ? { ...top, x: end - width, width } : null;
  }

  function draw(surface: Surface): void {
    const { top, bottom } = boxes(surface);
    const { rem } = surface;
    drawStrip(surface, history, top, scale);
    layOut(history, top, scale, ({ gone }, place) => {
      if (gone === 0) return;
      surface.wash(`rgb(255 255 255 / ${0.8 * gone})`, place);
      surface.wash(`rgb(75 81 99 / ${gone})`, {
        ...place,
        y: place.height / 2 - 0.04 * rem,
        height: 0.08 * rem,
      });
    });
    const place = substituteBox(top);
    if (substitute && place) {
      surface.fill('summary', place);
      nameSubstitute(surface, substitute.label, place);
    }
    highlightIn(surface, history, top, scale, selected);

    const limit = (budget / scale) * bottom.width;
    surface.wash(WELL, { ...bottom, width: limit });
    drawStrip(surface, packed, bottom, scale);
    const marker = {
      x: limit - 0.12 * rem,
      y: bottom.y - 0.15 * rem,
      width: 0.12 * rem,
      height: bottom.height + 0.3 * rem,
    };
    surface.wash(shown.fits ? INK : ALERT, marker);
    const end = (packed.reduce((sum, segment) => sum + segment.tokens, 0) / scale) * bottom.width;
    if (end <= limit + 1)
      surface.label(
        ['budget'],
        QUIET,
        { ...bottom, x: limit - 0.25 * rem, width: bottom.width - limit },
        0.72,
        'left',
      );
  }

  /** A name that does not fit inside stands beside it, where the ghosts leave room. */
  function nameSubstitute(surface: Surface, name: string, place: Box): void {
    const [width, height] = [4.4 * surface.rem, 1.1 * surface.rem];
    if (place.width >= width) return surface.label([name], CARD, place, 0.8);
    const tag = { x: place.x - width, y: (place.height - height) / 2, width, height };
    if (!segmentAt(history, (tag.x / surface.width) * scale)?.gone) return;
    surface.wash(CARD, tag);
    surface.label([`${name} ›`, name], ALERT, tag, 0.8);
  }

  function pick(x: number, y: number, surface: Surface): void {
    const { top } = boxes(surface);
    const place = substituteBox(top);
    const isOnSubstitute = y <= top.height && place && x >= place.x && x <= place.x + place.width;
    const segment = isOnSubstitute
      ? substitute
      : segmentAt(y <= top.height ? history : packed, (x / top.width) * scale);
    if (segment?.key === 'digest') readDigest();
    else stage.select(segment?.block ?? null);
  }

  function readDigest(): void {
    stage.select(null);
    stage.eviction.openDigest = shown.strategy;
  }

  function keepTurns(change: number): void {
    stage.eviction.setOptions({ keep_turns: stage.eviction.options.keep_turns + change });
  }
</script>

<article data-lane={shown.strategy ?? 'real'} data-ghosts={ghosts}>
  <div class="about">
    <h2>{shown.title}</h2>
    <p class="rule quiet">{shown.rule}</p>
    <p class={['figure', { over: !shown.fits }]}>{shown.sent} sent</p>
    {#if shown.strategy === 'keep-recent'}
      {const turns = $derived(stage.eviction.options.keep_turns)}
      <p class="rule quiet">
        last
        <button
          class="step"
          aria-label="Keep fewer turns"
          disabled={turns === 0}
          onclick={() => keepTurns(-1)}
        >
          −
        </button>
        {turns}
        <button class="step" aria-label="Keep more turns" onclick={() => keepTurns(1)}>+</button>
        turns
      </p>
    {:else if shown.substitute?.key === 'digest'}
      <p class="rule"><button class="link" onclick={readDigest}>Read the digest</button></p>
    {/if}
  </div>
  <div class="bars quiet" aria-hidden="true"><span>history</span><span>sent</span></div>
  <div class="picture"><Canvas label="{shown.title}: {shown.story}" {draw} onpick={pick} /></div>
  <p class={['story', { over: !shown.fits && !fate }]}>{fate || shown.story}</p>
</article>

<style>
  article {
    display: grid;
    grid-template: minmax(0, 1fr) auto / 13.6rem auto minmax(0, 1fr);
    gap: 0.3rem 0.4rem;
    min-height: 0;
    padding: 0.6rem 0.8rem 0.45rem;
    border: 1px solid var(--line);
    border-radius: 0.5rem;
    background: var(--card);
  }

  .about {
    display: grid;
    grid-row: 1 / -1;
    align-content: start;
    gap: 0.15rem;
    overflow: hidden;
  }

  .bars {
    display: grid;
    grid-template-rows: 1fr 1.05rem;
    place-items: center end;
    font-size: 0.72rem;
  }

  .story {
    grid-column: 3;
    max-height: 2.5em;
    overflow: hidden;
  }

  h2 {
    font-size: 1.1rem;
  }

  .rule {
    font-size: 0.84rem;
  }

  .figure {
    font-weight: 600;
  }

  .over {
    color: var(--alert);
    font-weight: 600;
  }

  .step {
    width: 1.3rem;
    border: 1px solid var(--line);
    border-radius: 0.25rem;
    color: var(--ink);
    text-align: center;
  }

  @media (max-aspect-ratio: 3/2) {
    article {
      grid-template-columns: 12.2rem auto minmax(0, 1fr);
    }

    .rule {
      font-size: 0.8rem;
    }

    .story {
      font-size: 0.92rem;
    }
  }
</style>
