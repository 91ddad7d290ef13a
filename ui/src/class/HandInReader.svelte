<!-- One student's answers, tables and method. -->
<script lang="ts">
  import type { ClassRow } from '../backend';
  import { plain } from './cells';

  const { row }: { row: ClassRow } = $props();
</script>

<article class="regular">
  <p class="quiet">{row.file}</p>
  {#each row.answers as { question, answer }, at (at)}
    <h3>{question}</h3>
    <p class={{ quiet: !answer }}>{answer || 'No answer.'}</p>
  {/each}
  {#each row.tables as { title, headings, rows }, at (at)}
    <h3>{title}</h3>
    <table class="data">
      <thead>
        <tr>
          {#each headings as heading, column (column)}
            <th scope="col" class={{ number: typeof rows[0]?.[column] === 'number' }}>{heading}</th>
          {/each}
        </tr>
      </thead>
      <tbody>
        {#each rows as cells, index (index)}
          <tr>
            {#each cells as cell, column (column)}<td class={{ number: typeof cell === 'number' }}>
                {plain(cell)}
              </td>{/each}
          </tr>
        {/each}
      </tbody>
    </table>
  {/each}
  <h3>Method</h3>
  {#each row.method as sentence, at (at)}<p>{sentence}</p>{/each}
</article>

<style>
  article {
    overflow-wrap: break-word;
  }

  h3 {
    margin: 0.9rem 0 0.2rem;
  }

  p {
    white-space: pre-wrap;
  }
</style>
