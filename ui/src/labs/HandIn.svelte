<script lang="ts">
  import type { Document, LabWork } from '../backend';
  import Review from '../review/Review.svelte';
  import { SaveRow } from '../tools';

  const { work }: { work: LabWork | null } = $props();
  let withTranscript = $state(false);
  let isOpen = $derived(withTranscript);
  const document: Document | null = $derived(
    work && { kind: 'hand_in', work, with_transcript: withTranscript },
  );
</script>

{#if work && document}
  <label>
    <input type="checkbox" data-test="transcript" bind:checked={withTranscript} />
    Add the session’s text, masked. Without it, the file holds only numbers, answers and method.
  </label>
  <details bind:open={isOpen}>
    <summary>Read what the file holds</summary>
    {#if isOpen}<div class="stack modest"><Review {document} hasWords /></div>{/if}
  </details>
  <SaveRow {document} title="{work.lab} lab" extension="handin.json" action="Save the hand-in" />
{:else}
  <p class="quiet">There is nothing to hand in until the tasks above have a result.</p>
{/if}

<style>
  .stack {
    margin-top: 0.4rem;
  }
</style>
