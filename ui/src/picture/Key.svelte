<!-- The colours of this session. Those that have no room are left out. -->
<script lang="ts">
  import { PAINT_NAMES, Swatch } from '../draw';
  import type { Paint } from '../layout';
  import type { Needs } from '../session';

  /** The kinds that most often lack a label of their own come first. */
  const FIRST: Paint[] = ['user', 'tool_results', 'tool_calls', 'assistant', 'thinking'];

  const { session }: Needs<'session'> = $props();
  const paints = $derived.by(() => {
    const drawn = session.blocks.filter(({ tokens }) => tokens > 0);
    const present = new Set<Paint>(drawn.map(({ category }) => category));
    return [...new Set([...FIRST, ...PAINT_NAMES.keys()])].filter((paint) => present.has(paint));
  });
</script>

<ul class="excerpt" aria-label="The colours">
  {#each paints as paint (paint)}
    <li class="inline"><Swatch {paint} />{PAINT_NAMES.get(paint)}</li>
  {/each}
</ul>

<style>
  ul {
    display: flex;
    flex: 1 1 0;
    flex-wrap: wrap;
    gap: 1rem 0.8rem;
    height: 1.25em;
    overflow: hidden;
  }

  li {
    gap: 0.3rem;
    white-space: nowrap;
  }

  li > :global(.swatch) {
    font-size: 0.75em;
  }
</style>
