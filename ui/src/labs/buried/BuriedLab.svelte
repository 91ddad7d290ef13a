<script lang="ts">
  import { untrack } from 'svelte';

  import { askProgram, isDesktop, type Trial } from '../../backend';
  import { ErrorMessage } from '../../controls';
  import { query } from '../../query.svelte';
  import { phrases } from '../../review/phrases.svelte';
  import { programAnswerTo } from '../../tools';
  import Section from '../Section.svelte';
  import type { BuriedDraft } from '../work';
  import ExperimentForm from './ExperimentForm.svelte';
  import Rates from './Rates.svelte';
  import Runner from './Runner.svelte';
  import VariantCard from './VariantCard.svelte';

  interface Props {
    work: BuriedDraft;
    onreplace: (action: string, some: Partial<BuriedDraft>) => void;
  }

  let { work = $bindable(), onreplace }: Props = $props();
  const { experiment, trials } = $derived(work);
  const isWhole = $derived(
    [experiment.rule, experiment.word, experiment.filler, experiment.question].every(
      (text) => text.trim() !== '',
    ),
  );
  const variants = programAnswerTo('buried_variants', () => (isWhole ? { experiment } : null));
  const scores = programAnswerTo('buried_scores', () => (isWhole ? { experiment, trials } : null));
  // The filler may have been taken before a phrase was masked, here or on an earlier visit.
  const masking = query(
    () => {
      const own = work;
      return { changes: phrases.changes, text: untrack(() => own.experiment.filler) };
    },
    ({ text }) => askProgram('mask_phrases', { text }),
    {
      onanswer: (masked, { text }) => {
        if (experiment.filler === text) experiment.filler = masked;
      },
    },
  );
  let isRunning = $state(false);
  const record = (trial: Trial): void => void work.trials.push(trial);

  function removeTrials(left: Trial[]): void {
    const action = left.length > 0 ? 'The trial is removed.' : 'All trials are removed.';
    onreplace(action, { trials: left });
  }
</script>

<Section title="State the rule, and how a reply is checked">
  <ExperimentForm
    bind:experiment={work.experiment}
    isFixed={trials.length > 0 || isRunning}
    onreplace={(experiment) => onreplace('The filler is replaced.', { experiment })}
  />
  {#if trials.length > 0}<p class="quiet">
      It is fixed now, so that all trials are of the same prompts.
    </p>{/if}
  <ErrorMessage message={masking.error || variants.error || scores.error} />
</Section>
<Section
  title="Run the variants"
  hint="Paste each prompt into a new chat with any model, and paste its reply back. Do each several times."
>
  <div class="variants">
    {#each variants.value ?? [] as variant (variant.place)}
      <VariantCard
        {variant}
        onreply={(reply) => record({ place: variant.place, reply, model: null })}
      />
    {:else}
      <p class="quiet">Fill in all of the above first.</p>
    {/each}
  </div>
</Section>
{#if isDesktop}
  <Section title="Or have ctxview run them">
    <Runner variants={variants.value ?? []} {trials} ontrial={record} bind:isRunning />
  </Section>
{/if}
<Section title="Compare the rates" hint={scores.value?.test}>
  {#if scores.value}<Rates scores={scores.value} {trials} onremove={removeTrials} />{/if}
</Section>

<style>
  .variants {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(15rem, 1fr));
    align-items: start;
    gap: 1rem;
  }
</style>
