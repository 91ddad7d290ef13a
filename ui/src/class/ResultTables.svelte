<script lang="ts">
  import type { LabTable } from '../backend';
  import { plain } from './cells';

  const { tables }: { tables: LabTable[] } = $props();
</script>

{#each tables as { title, headings, rows }, at (at)}
  {const hasNumbers = $derived(
    headings.map((_, column) => rows.some((cells) => typeof cells[column] === 'number')),
  )}
  <h3>{title}</h3>
  <table class="data">
    <thead>
      <tr>
        {#each headings as heading, column (column)}
          <th scope="col" class={{ number: hasNumbers[column] }}>{heading}</th>
        {/each}
      </tr>
    </thead>
    <tbody>
      {#each rows as cells, index (index)}
        <tr>
          {#each cells as cell, column (column)}
            <td class={{ number: hasNumbers[column], words: typeof cell !== 'number' }}>
              {plain(cell)}
            </td>
          {/each}
        </tr>
      {/each}
    </tbody>
  </table>
{/each}

<style>
  h3 {
    margin: 0.9rem 0 0.2rem;
  }

  td {
    overflow-wrap: anywhere;
    vertical-align: top;
  }

  th.number,
  .number.words {
    white-space: normal;
  }

  td:not(.number) {
    min-width: 7rem;
    white-space: pre-wrap;
  }
</style>
