<!-- The strategies' options, and what is pinned. -->
<script lang="ts">
  import type { Category } from '../backend';
  import { NAMES } from '../draw/names';
  import Swatch from '../draw/Swatch.svelte';
  import type { Stage } from '../session/stage.svelte';
  import { toggled } from './eviction.svelte';

  /** The fixed cost, and the real summaries that a replay leaves out. */
  const NEVER_EVICTED: Category[] = ['system', 'tool_definitions', 'summary'];

  const { stage }: { stage: Stage } = $props();
  const { session, eviction } = $derived(stage);
  const options = $derived(eviction.options);
  const categories = $derived(
    [...new Set(session.blocks.map((block) => block.category))].filter(
      (category) => !NEVER_EVICTED.includes(category),
    ),
  );

  /** Null for an empty field, and for anything but a whole number. */
  function numberIn({ currentTarget: input }: { currentTarget: HTMLInputElement }): number | null {
    return input.value !== '' && input.checkValidity() ? input.valueAsNumber : null;
  }

  function togglePinned(category: Category): void {
    eviction.setOptions({ pinned_categories: toggled(options.pinned_categories, category) });
  }
</script>

<h3 class="heading">Options</h3>
<label>
  Keep recent keeps
  <input
    type="number"
    min="0"
    max="999"
    value={options.keep_turns}
    oninput={(event) => eviction.setOptions({ keep_turns: numberIn(event) ?? options.keep_turns })}
  />
  finished turns. A turn is a prompt and its calls.
</label>
<label>
  Summarise writes at most
  <input
    type="number"
    min="1"
    max="999999"
    placeholder="auto"
    value={options.digest_tokens}
    oninput={(event) => eviction.setOptions({ digest_tokens: numberIn(event) })}
  />
  tokens. Auto is a tenth of the budget.
</label>
<label>
  Clearing spares the newest
  <input
    type="number"
    min="0"
    max="999"
    value={options.keep_results}
    oninput={(event) =>
      eviction.setOptions({ keep_results: numberIn(event) ?? options.keep_results })}
  />
  results.
</label>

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
      <Swatch paint={category} />{NAMES.get(category)}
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

  [type='number'] {
    width: 4.6rem;
    border: 1px solid var(--line);
    border-radius: 0.25rem;
  }

  :invalid {
    color: var(--alert);
  }
</style>
