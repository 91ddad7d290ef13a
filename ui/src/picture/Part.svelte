<!-- One part of a block's text, as letters or as chips. No white space may come between the leaves. -->
<script lang="ts">
  import { chipsOf, lettersOf } from './leaves';
  import type { Content } from './passages';

  interface Props {
    content: Content;
    part: number;
    /** How many letters of the block are shown. */
    until: number;
    hits: readonly [number, number][];
    /** The block's first token, and how many it has. */
    start: number;
    size: number;
    showsIds: boolean;
  }

  const props: Props = $props();
  // Each is derived on its own, so that a part is left alone while others change.
  const content = $derived(props.content);
  const hits = $derived(props.hits);
  const start = $derived(props.start);
  const end = $derived(Math.min(props.until, content.cuts[props.part + 1] ?? 0));
  const perLetter = $derived(props.size / content.text.length);
  const leaves = $derived((content.tokens ? chipsOf : lettersOf)(content, props.part, end, hits));
</script>

{#each leaves as { from, to, text, isHit, id }, at (at)}<span
    class={[id === undefined ? 'letters' : 'chip', { hit: isHit, odd: at % 2 === 1 }]}
    data-at={start + from * perLetter}
    data-tokens={(to - from) * perLetter}
    data-id={props.showsIds ? id : null}
  >
    {text}
  </span>{/each}
