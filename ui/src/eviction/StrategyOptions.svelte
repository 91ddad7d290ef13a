<!-- The strategies' options, and what is pinned. -->
<script lang="ts">
  import type { Category } from '../backend';
  import { NumberField } from '../controls';
  import { PAINT_NAMES, Swatch } from '../draw';
  import { toggled } from '../lists';
  import type { Needs } from '../session';

  /** The fixed cost, and the real summaries that a replay leaves out. */
  const NEVER_EVICTED: Category[] = ['system', 'tool_definitions', 'summary'];

  const { session, eviction }: Needs<'session' | 'eviction'> = $props();
  const options = $derived(eviction.options);
  const categories = $derived(
    [...new Set(session.blocks.map((block) => block.category))].filter(
      (category) => !NEVER_EVICTED.includes(category),
    ),
  );

  function togglePinned(category: Category): void {
    eviction.setOptions({ pinned_categories: toggled(options.pinned_categories, category) });
  }
</script>

<h3 class="heading">Options</h3>
<div>
  Keep recent keeps
  <NumberField
    label="Finished turns to keep"
    value={options.keep_turns}
    most={999}
    onchange={(turns) => eviction.setOptions({ keep_turns: turns ?? options.keep_turns })}
  />
  finished turns. A turn is a prompt and its calls.
</div>
<div>
  Summarise writes at most
  <NumberField
    label="The largest digest"
    value={options.digest_tokens}
    least={1}
    placeholder="auto"
    onchange={(tokens) => eviction.setOptions({ digest_tokens: tokens })}
  />
  tokens. Auto is a tenth of the budget.
</div>
<div>
  Clearing spares the newest
  <NumberField
    label="Results to keep"
    value={options.keep_results}
    most={999}
    onchange={(results) => eviction.setOptions({ keep_results: results ?? options.keep_results })}
  />
  results.
</div>

<h3 class="heading">Never remove</h3>
<div class="pins">
  {#each categories as category (category)}
    <label>
      <input
        type="checkbox"
        value={category}
        checked={options.pinned_categories.includes(category)}
        onchange={() => togglePinned(category)}
      />
      <Swatch paint={category} />{PAINT_NAMES.get(category)}
    </label>
  {/each}
</div>
{#each options.pinned_blocks.filter((id) => session.has(id)) as id (id)}
  <p>
    {session.block(id).label}
    <button class="link" onclick={() => eviction.togglePin(id)}>Unpin</button>
  </p>
{:else}
  <p class="quiet">To pin one block, select it and press P.</p>
{/each}

<style>
  .pins {
    display: flex;
    flex-wrap: wrap;
    gap: 0.3rem 1rem;
  }
</style>
