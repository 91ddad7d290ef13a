<!-- Switches that leave a category, a file, a tool or an MCP server out of every call. -->
<script lang="ts">
  import type { Grouping } from '../backend';
  import { PAINT_NAMES, Swatch } from '../draw';
  import { withShortPath } from '../format';
  import InspectorFrame from '../inspector/InspectorFrame.svelte';
  import { answerTo, TABLES, type Needs } from '../session';

  const GROUPINGS: Grouping[] = ['kind', 'file', 'tool', 'server'];

  const { session, eviction }: Needs<'session' | 'eviction'> = $props();
  let chosen = $state<Grouping>('kind');
  const answer = answerTo('grouped', () => ({ by: chosen, range: null }));
</script>

<InspectorFrame label="What if it had not been there?" onclose={() => eviction.openSide(null)}>
  {#snippet title()}<h2 class="clipped">What if it had not been there?</h2>{/snippet}
  <nav class="inline modest" aria-label="What to leave out">
    {#each GROUPINGS as by (by)}
      <button
        class="underlined-tab"
        data-by={by}
        aria-current={by === chosen}
        onclick={() => (chosen = by)}
      >
        {TABLES[by]}
      </button>
    {/each}
    <span class="heading at-end">Sent in all</span>
  </nav>
  <div class="scroll-area modest">
    {#if answer.value}
      {const { by, rows } = $derived(answer.value)}
      {#each rows.filter(({ kind }) => kind === 'group') as { name: own, category, blocks, sent } (blocks[0])}
        {const name = $derived((by === 'kind' && category && PAINT_NAMES.get(category)) || own)}
        <label class="inline" title={name}>
          <input
            type="checkbox"
            value={name}
            aria-label="Leave out {name}"
            checked={eviction.leftOut.some((group) => group.by === by && group.name === name)}
            onchange={() => eviction.toggleLeftOut({ by, name, block: blocks[0] ?? 0 })}
          />
          {#if category}<Swatch paint={category} />{/if}
          <span class="clipped excerpt grows">{withShortPath(name, 30)}</span>
          <span class="number quiet">{session.size(sent)}</span>
        </label>
      {:else}
        <p class="quiet">This log names none.</p>
      {/each}
    {/if}
  </div>
</InspectorFrame>

<style>
  nav {
    gap: 0.7rem;
  }

  nav button,
  label {
    padding-block: 0.2rem;
  }

  label {
    padding-right: 0.7rem;
  }
</style>
