<script lang="ts">
  import { untrack } from 'svelte';

  import { askDesktop, type Experiment, type Trial } from '../../backend';
  import { ErrorMessage } from '../../controls';
  import { query } from '../../query.svelte';
  import { phrases } from '../../review/phrases.svelte';
  import { desktopAnswerTo, DraftNotice } from '../../tools';
  import { labDraft, type LabProps } from '../lab';
  import LabSheet from '../LabSheet.svelte';
  import Task from '../Task.svelte';
  import ExperimentForm from './ExperimentForm.svelte';
  import Rates from './Rates.svelte';
  import Runner from './Runner.svelte';
  import VariantCard from './VariantCard.svelte';

  const QUESTIONS = [
    'Did the rule’s place matter? With this many trials, how sure can you be?',
    'Where would you put a rule that must be obeyed, and what else would you do?',
  ];

  const { session, onclose }: LabProps = $props();
  // svelte-ignore state_referenced_locally
  const draft = labDraft('lab buried', session, 'lab buried', () => ({
    experiment: {
      rule: 'Whatever you are asked, end your reply with the word PEAR.',
      test: 'ends_with',
      word: 'pear',
      filler: '',
      question: 'In two sentences: what is the text above about?',
    } as Experiment,
    trials: [] as Trial[],
  }));
  const { experiment, trials } = $derived(draft.work);
  const isWhole = $derived(
    [experiment.rule, experiment.word, experiment.filler, experiment.question].every(
      (text) => text.trim() !== '',
    ),
  );
  const variants = desktopAnswerTo('buried_variants', () => (isWhole ? { experiment } : null));
  const scores = desktopAnswerTo('buried_scores', () => (isWhole ? { experiment, trials } : null));
  // The filler may have been taken before a phrase was masked, here or on an earlier visit.
  const masking = query(
    () => {
      const { work } = draft;
      return { changes: phrases.changes, text: untrack(() => work.experiment.filler) };
    },
    ({ text }) => askDesktop('mask_phrases', { text }),
    {
      onanswer: (masked, { text }) => {
        if (experiment.filler === text) experiment.filler = masked;
      },
    },
  );
  let isRunning = $state(false);
  const record = (trial: Trial): void => void draft.work.trials.push(trial);
  /** Decides which task shows the Undo link. */
  const isAboutTrials = $derived(draft.lastAction.includes('trial'));

  function removeTrials(left: Trial[]): void {
    const action = left.length > 0 ? 'The trial is removed.' : 'All trials are removed.';
    draft.replace(action, { trials: left });
  }
</script>

<LabSheet
  {session}
  {onclose}
  lab="buried"
  questions={QUESTIONS}
  result={trials.length > 0 ? (scores.value?.result ?? null) : null}
>
  <Task title="State the rule, and how a reply is checked">
    {#if draft.isLoaded}
      <ExperimentForm
        bind:experiment={draft.work.experiment}
        isFixed={trials.length > 0 || isRunning}
        onreplace={(experiment) => draft.replace('The filler is replaced.', { experiment })}
      />
    {/if}
    {#if trials.length > 0}<p class="quiet">
        It is fixed now, so that all trials are of the same prompts.
      </p>{/if}
    {#if !isAboutTrials}<DraftNotice {draft} />{/if}
    <ErrorMessage message={masking.error || variants.error || scores.error} />
  </Task>
  <Task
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
  </Task>
  <Task title="Or have ctxview run them">
    <Runner variants={variants.value ?? []} {trials} ontrial={record} bind:isRunning />
  </Task>
  <Task title="Compare the rates" hint={scores.value?.test}>
    {#if scores.value}<Rates scores={scores.value} {trials} onremove={removeTrials} />{/if}
    {#if isAboutTrials}<DraftNotice {draft} />{/if}
  </Task>
</LabSheet>

<style>
  .variants {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(15rem, 1fr));
    align-items: start;
    gap: 1rem;
  }
</style>
