<!-- One student's answers, tables and method. -->
<script lang="ts">
  import type { ClassRow, MarkedTask } from '../backend';
  import ResultTables from './ResultTables.svelte';

  const { row, tasks }: { row: ClassRow; tasks: MarkedTask[] } = $props();
  const answers = $derived(
    tasks.length > 0
      ? tasks.map(({ text }, at) => ({ question: text, answer: row.marks[at]?.answer }))
      : row.answers,
  );
</script>

<article class="regular">
  <p class="quiet">{row.file}</p>
  {#each row.notes as note, at (at)}<p>{note}</p>{/each}
  {#each answers as { question, answer }, at (at)}
    <h3>{question}</h3>
    <p class={{ quiet: !answer }}>{answer || 'No answer.'}</p>
  {/each}
  <ResultTables tables={row.tables} />
  {#if row.method.length > 0}<h3>Method</h3>{/if}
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
