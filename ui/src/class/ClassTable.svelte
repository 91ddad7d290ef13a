<script lang="ts">
  import type { ClassGroup, ClassRow } from '../backend';
  import { Sheet } from '../controls';
  import { nameOf, plain, sorted } from './cells';
  import HandInReader from './HandInReader.svelte';

  const { group }: { group: ClassGroup } = $props();
  let order = $state.raw<{ column: number | null; direction: 1 | -1 }>({
    column: null,
    direction: 1,
  });
  let open = $state.raw<ClassRow | null>(null);
  const rows = $derived(sorted(group.rows, order.column, order.direction));

  function sortBy(column: number | null): void {
    order = { column, direction: order.column === column && order.direction === 1 ? -1 : 1 };
  }
</script>

{#snippet heading(column: number | null, label: string)}
  {const isSorted = $derived(order.column === column)}
  <th
    scope="col"
    class={{ number: column !== null }}
    aria-sort={isSorted ? (order.direction > 0 ? 'ascending' : 'descending') : undefined}
  >
    <button onclick={() => sortBy(column)}>
      {label}{isSorted ? (order.direction > 0 ? ' ▲' : ' ▼') : ''}
    </button>
  </th>
{/snippet}

<div class="scroller card modest">
  <table class="data">
    <thead>
      <tr>
        {@render heading(null, group.lab ? 'Student' : 'File')}
        {#each group.columns as { key, label }, at (key)}{@render heading(at, label)}{/each}
      </tr>
    </thead>
    <tbody>
      {#each rows as row (row.file)}
        <tr>
          <th scope="row">
            <button class="link clipped" title={row.file} onclick={() => (open = row)}>
              {nameOf(row)}
            </button>
          </th>
          {#each row.values as value, at (at)}<td class="number">
              {plain(value)}{row.on_word[at] ? '*' : ''}
            </td>{/each}
        </tr>
      {/each}
    </tbody>
  </table>
</div>

{#if group.rows.some((row) => row.on_word.includes(true))}
  <p class="quiet modest">
    * On the student’s word: grading could not work it out from what you gave out.
  </p>
{/if}

{#if open}
  <Sheet title={nameOf(open)} wide onclose={() => (open = null)}>
    <HandInReader row={open} tasks={group.tasks} />
  </Sheet>
{/if}

<style>
  .scroller {
    flex: 1 1 0;
    overflow: auto;
  }

  th {
    position: sticky;
    background: var(--card);
  }

  th:first-child {
    left: 0;
  }

  thead th {
    z-index: 1;
    top: 0;
    background: var(--well);
    vertical-align: bottom;
  }

  thead th:first-child {
    z-index: 2;
  }

  thead button {
    width: max-content;
    max-width: 8rem;
    text-align: inherit;
    white-space: normal;
  }

  .link {
    display: block;
    max-width: 16rem;
    color: inherit;
  }
</style>
