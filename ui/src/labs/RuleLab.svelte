<!-- A student's eviction rule, held against the sliding window as it is typed. -->
<script lang="ts">
  import { askProgram } from '../backend';
  import RuleField from '../eviction/RuleField.svelte';
  import { integer } from '../format';
  import { pause, query } from '../query.svelte';
  import type { Viewer } from '../session';

  /** Half a word is a fault, so a rule runs only after a pause in the typing. */
  const PAUSE_MILLISECONDS = 250;
  const FIRST_RULE = `// The lowest score goes first.
fn score(block) {
  -block.age
}
`;

  type Props = { viewer: Viewer; budget: number | null; text: string };

  let { viewer, budget, text = $bindable() }: Props = $props();
  const rule = $derived(text || FIRST_RULE);
  const tried = query(
    () => ({ rule, budget }),
    async (asked, replaced) => {
      await pause(PAUSE_MILLISECONDS);
      replaced.throwIfAborted();
      return askProgram('try_rule', asked);
    },
  );
  const outcome = $derived(tried.value?.outcome);

  // The picture shows the rule beside the sliding window, also after it was reset.
  $effect(() => {
    const { eviction, viewState } = viewer;
    const running = outcome?.score ? tried.input?.rule : undefined;
    if (running === undefined || eviction.options.rule === running) return;
    eviction.setOptions({ rule: running });
    viewState.strategies = ['rule', 'sliding-window'];
  });
</script>

{#if outcome?.score}
  <p class={['verdict', { wins: outcome.wins }]} data-test="verdict" role="status">
    <strong>{outcome.wins ? 'Your rule wins.' : 'Not yet.'}</strong>
    It has {outcome.score.misses === 1 ? '1 miss' : `${outcome.score.misses} misses`}, and the
    sliding window
    {outcome.sliding_misses}, in a window of {integer(outcome.budget)} tokens.
  </p>
{/if}
<div class="small">
  <RuleField
    bind:text={() => rule, (typed) => (text = typed || ' ')}
    fault={outcome?.fault ?? null}
    fields={tried.value?.fields ?? []}
  />
</div>

<style>
  .verdict {
    padding: 0.3rem 0.5rem;
    border-radius: 0.4rem;
    background: var(--well);
  }

  .wins {
    background: var(--chosen);
  }
</style>
