<script lang="ts">
  import type { LabWork } from '../backend';
  import { classes } from '../backend/tools';
  import SaveRow from '../workbench/SaveRow.svelte';

  const LONGEST_PREVIEW = 200_000;

  const { work }: { work: LabWork | null } = $props();
  let withTranscript = $state(false);
  let isOpen = $state(false);
  const preview = $derived(isOpen && work ? classes.preview(work, withTranscript) : null);
</script>

{#if work}
  <label>
    <input type="checkbox" data-test="transcript" bind:checked={withTranscript} />
    Add the session’s text, with secrets masked. Without it, the file holds only numbers, answers and
    method.
  </label>
  <details bind:open={isOpen}>
    <summary>See exactly what the file holds</summary>
    {#await preview then text}
      <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
      <pre class="preview" tabindex="0">{text?.slice(0, LONGEST_PREVIEW)}</pre>
      {#if text && text.length > LONGEST_PREVIEW}
        <p class="quiet">
          The rest is the session’s text. Read it in the saved file before you send that.
        </p>
      {/if}
    {:catch cause}
      <p class="alert" role="alert">{cause}</p>
    {/await}
  </details>
  <SaveRow
    name="{work.lab}-lab.handin.json"
    action="Save the hand-in"
    onsave={(path) => classes.handIn(work, withTranscript, path)}
  />
{:else}
  <p class="quiet">There is nothing to hand in until the tasks above have a result.</p>
{/if}
