<!-- The text as it will appear, beside what was hidden and the suspects that were not. -->
<script lang="ts">
  import { askProgram, type Document } from '../backend';
  import { ErrorMessage } from '../controls';
  import { Action, query } from '../query.svelte';
  import { phrases } from './phrases.svelte';
  import ReviewLists from './ReviewLists.svelte';
  import ReviewText from './ReviewText.svelte';

  interface Props {
    document: Document;
    /** Whether the file holds words of the session, and so may need masking. */
    hasWords: boolean;
  }

  const { document, hasWords }: Props = $props();
  let search = $state('');
  const masking = new Action();
  const summary = query(
    () => ({ document, changes: phrases.changes }),
    (asked) => askProgram('open_review', { document: asked.document }),
  );

  function changePhrases(add: string[], remove: string[]): void {
    void masking.run(async () => {
      const [absent] = await askProgram('change_phrases', { add, remove });
      if (add.includes(search)) search = '';
      phrases.changes++;
      if (absent) masking.error = `“${absent}” stands nowhere in this session. Check its spelling.`;
    });
  }
</script>

<div class={['review', { divided: hasWords }]} aria-busy={!summary.isCurrent}>
  <ReviewText
    summary={summary.value}
    hasFailed={summary.error !== ''}
    bind:search
    onmask={hasWords ? (added) => changePhrases(added, []) : null}
  />
  {#if hasWords && summary.value}
    <ReviewLists
      summary={summary.value}
      onfind={(text) => (search = text)}
      onchange={changePhrases}
    />
  {/if}
</div>
<ErrorMessage message={masking.error || summary.error} />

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
