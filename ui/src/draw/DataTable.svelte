<!-- A picture's numbers, for screen readers. -->
<script lang="ts" module>
  /** The first row holds the headings. */
  export type Table = (string | number)[][];
</script>

<script lang="ts">
  const { caption, table }: { caption: string; table: Table } = $props();
</script>

<div class="unseen">
  <table>
    <caption>{caption}</caption>
    <thead>
      <tr>
        {#each table[0] as heading, at (at)}<th scope="col">{heading}</th>{/each}
      </tr>
    </thead>
    <tbody>
      {#each table.slice(1) as row, index (index)}
        <tr>
          {#each row as cell, at (at)}<td>{cell}</td>{/each}
        </tr>
      {/each}
    </tbody>
  </table>
</div>
