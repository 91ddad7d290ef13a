<!-- One number's spread at a time, large, with the others to choose from. -->
<script lang="ts">
  import type { ClassGroup } from '../backend';
  import { compact, plain } from './cells';
  import SideList from './SideList.svelte';

  const { group }: { group: ClassGroup } = $props();
  const columns = $derived(group.columns.filter((column) => column.histogram));
  let chosen = $state(0);
  const column = $derived(columns[chosen]);
  const histogram = $derived(column?.histogram);
  const tallest = $derived(Math.max(1, ...(histogram?.bins ?? []).map((bin) => bin.count)));
  /** Narrow bins of large numbers would all have the same short name. */
  const edge = $derived(
    histogram?.bins.some(({ from, to }) => compact(from) === compact(to)) ? plain : compact,
  );

  function onkeydown(event: KeyboardEvent): void {
    const direction = { PageDown: 1, PageUp: -1 }[event.key];
    if (direction) chosen = (chosen + direction + columns.length) % columns.length;
  }
</script>

<svelte:window {onkeydown} />

{#if column && histogram}
  <div class="histograms fills">
    <section class="column">
      <h2 class="wraps">{column.label}</h2>
      <p class="quiet" data-test="median">Median {plain(histogram.median)}, of {histogram.count}</p>
      <ol>
        {#each histogram.bins as { from, to, count } (from)}
          <li class="column">
            <span class="unseen">From {plain(from)} to under {plain(to)}:</span>
            <strong class="count">{count}</strong>
            <span class="bar" style:height="{(85 * count) / tallest}%"></span>
            <span class="edge" aria-hidden="true">{edge(from)}</span>
            {#if to === histogram.bins.at(-1)?.to}<span class="edge last" aria-hidden="true">
                {edge(to)}
              </span>{/if}
          </li>
        {/each}
      </ol>
    </section>
    <SideList
      label="The number to show"
      items={columns.map(({ label }) => ({ name: label }))}
      {chosen}
      onchoose={(at) => (chosen = at)}
    />
  </div>
{:else}
  <p class="quiet">
    These files share no number. An assignment’s answers count once you have given your copy of it.
  </p>
{/if}

<style>
  .histograms {
    display: grid;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr) min(15rem, 30%);
    gap: 1.5rem;
  }

  section {
    font-size: 1.3rem;
  }

  h2 {
    font-size: 2rem;
  }

  ol {
    display: flex;
    flex: 1 1 0;
    justify-content: center;
    margin: 0.5rem 2rem 2.6rem;
    border-bottom: 0.12rem solid var(--ink);
    list-style: none;
  }

  li {
    position: relative;
    flex: 0 1 20rem;
    justify-content: end;
    text-align: center;
  }

  .bar {
    margin: 0.2rem 0.15rem 0;
    border-radius: 0.3rem 0.3rem 0 0;
    background: var(--accent);
  }

  .edge {
    position: absolute;
    top: calc(100% + 0.4rem);
    left: 0;
    translate: -50%;
  }

  .last {
    left: 100%;
  }
</style>
