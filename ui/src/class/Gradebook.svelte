<!-- One row for each student, and the file of it. -->
<script lang="ts">
  import type { Class, ClassQuery, GradebookFormat } from '../backend';
  import { SaveRow } from '../tools';
  import { plain } from './cells';

  const FORMATS: [GradebookFormat, string][] = [
    ['xlsx', 'xlsx, for a spreadsheet'],
    ['csv', 'CSV, for a learning platform'],
  ];

  const { found, query }: { found: Class; query: ClassQuery } = $props();
  let format = $state<GradebookFormat>('xlsx');
</script>

<div class="scroll-area card modest">
  <table class="data">
    <thead>
      <tr>
        <th scope="col">Student</th>
        <th scope="col" class="number">Of {plain(found.out_of)}</th>
        <th scope="col">Notes</th>
      </tr>
    </thead>
    <tbody>
      {#each found.students as { name, name_on_platform: onPlatform, total, unmarked, notes }, at (at)}
        <tr>
          <th scope="row" class="wraps">
            {name}
            {#if onPlatform && !name.includes(onPlatform)}<span class="quiet">
                ({onPlatform})
              </span>{/if}
          </th>
          <td class={['number', { alert: unmarked > 0 }]}>
            {plain(total)}{unmarked > 0 ? ' so far' : ''}
          </td>
          <td class="quiet wraps">{notes.join(' ')}</td>
        </tr>
      {/each}
    </tbody>
  </table>
</div>
<div class="controls-row modest" role="radiogroup" aria-label="The file’s format">
  {#each FORMATS as [value, label] (value)}
    <label><input type="radio" name="gradebook" {value} bind:group={format} /> {label}</label>
  {/each}
</div>
<SaveRow
  document={{ kind: 'gradebook', query, format }}
  title="gradebook"
  extension={format}
  action="Save the gradebook"
/>

<style>
  th {
    min-width: 6rem;
  }
</style>
