<!-- The text as it will appear, beside what was hidden and the suspects that were not. -->
<script lang="ts">
  import type { Document } from '../backend';
  import { documents } from '../backend/tools';
  import Fault from '../workbench/Fault.svelte';
  import { latest } from '../workbench/latest.svelte';
  import ReviewLists from './ReviewLists.svelte';
  import ReviewText from './ReviewText.svelte';

  interface Props {
    document: Document;
    /** Whether the file holds words of the session, and so may need masking. */
    hasWords: boolean;
    /** Called when the session's phrases have changed. */
    onmask?: () => void;
  }

  const { document, hasWords, onmask }: Props = $props();
  /** Rises with each change to the session's phrases. */
  let maskings = $state(0);
  let search = $state('');
  let error = $state('');
  const summary = latest(
    () => ({ document, maskings }),
    (asked) => documents.review(asked.document),
  );

  async function changePhrases(add: string[], remove: string[]): Promise<void> {
    try {
      const [absent] = await documents.changePhrases(add, remove);
      if (add.includes(search)) search = '';
      maskings++;
      error = absent ? `“${absent}” stands nowhere in this session. Check its spelling.` : '';
      onmask?.();
    } catch (cause) {
      error = String(cause);
    }
  }
</script>

<div class={['review', { divided: hasWords }]} aria-busy={!summary.isCurrent}>
  <ReviewText
    summary={summary.value}
    hasFailed={summary.error !== ''}
    bind:search
    onmask={hasWords ? (phrases) => changePhrases(phrases, []) : null}
  />
  {#if hasWords && summary.value}
    <ReviewLists
      summary={summary.value}
      onfind={(text) => (search = text)}
      onchange={changePhrases}
    />
  {/if}
</div>
<Fault message={error || summary.error} />

<style>
  .review {
    display: grid;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr);
    gap: 1rem;
    height: var(--review-height, 22rem);
  }

  .divided {
    grid-template-columns: minmax(0, 1.7fr) minmax(0, 1fr);
  }

  [aria-busy='true'] {
    opacity: 0.6;
  }
</style>
