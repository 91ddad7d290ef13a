<!-- Shows as many whole rows as fit, with any lit ones among them, and says how many do not. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  import { integer } from '../format';
  import { display } from './display.svelte';
  import { visibleRange } from './fit';

  const NOTE_REM = 1.5;

  interface Props {
    children: Snippet;
    keep?: 'start' | 'end';
    /** How many rows were left out before and after the children. */
    before?: number;
    after?: number;
  }

  const { children, keep = 'start', before = 0, after = 0 }: Props = $props();
  let height = $state(0);
  let cut = $state.raw({ above: 0, below: 0 });
  let scrolls = $state(false);
  const note = $derived(
    [
      before + cut.above > 0 && `↑ ${integer(before + cut.above)} more`,
      after + cut.below > 0 && `↓ ${integer(after + cut.below)} more`,
    ]
      .filter(Boolean)
      .join(' · '),
  );

  function fit(box: HTMLElement): () => void {
    const [room, noteRoom, isCut, isFree] = [
      height,
      NOTE_REM * display.rem,
      before + after > 0,
      scrolls,
    ];
    const apply = (): void => {
      const rows = [...box.children] as HTMLElement[];
      rows.forEach((row) => (row.hidden = false));
      const extents = rows.map((row) => ({
        top: row.offsetTop,
        bottom: row.offsetTop + row.offsetHeight,
        lit: row.dataset.lit === 'true',
      }));
      const isAllSeen = isFree || (!isCut && (extents.at(-1)?.bottom ?? 0) <= room);
      const [first, end] = isAllSeen
        ? [0, rows.length]
        : visibleRange(extents, room - noteRoom, keep);
      rows.forEach((row, at) => (row.hidden = at < first || at >= end));
      cut = { above: first, below: rows.length - end };
    };
    const changes = new MutationObserver(apply);
    changes.observe(box, {
      subtree: true,
      childList: true,
      characterData: true,
      attributeFilter: ['data-lit'],
    });
    // A narrower box wraps its rows anew. Waiting a frame avoids a ResizeObserver loop.
    let width = box.clientWidth;
    const sizes = new ResizeObserver(() => {
      if (width !== (width = box.clientWidth)) requestAnimationFrame(apply);
    });
    sizes.observe(box);
    apply();
    return () => [changes, sizes].forEach((observer) => observer.disconnect());
  }
</script>

<div
  class={[
    'fit column fills',
    { scrolls, 'cut-above': before + cut.above > 0 && after + cut.below === 0 },
  ]}
  bind:clientHeight={height}
>
  <div class="rows stack rigid" {@attach fit}>{@render children()}</div>
  {#if cut.above + cut.below > 0}
    <button class="link note rigid small" onclick={() => (scrolls = true)}>{note}</button>
  {:else if note}
    <p class="quiet note rigid small">{note}</p>
  {/if}
</div>

<style>
  .fit {
    margin-left: -1rem;
    padding-left: 1rem;
    overflow: hidden;
  }

  .scrolls {
    overflow-y: auto;
  }

  .rows {
    position: relative;
    gap: var(--gap, 0.15rem);
  }

  .cut-above .note {
    order: -1;
  }

  .note {
    align-self: start;
    display: block;
    line-height: 1.5rem;
  }
</style>
