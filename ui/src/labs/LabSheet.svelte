<!-- A guided sheet: the lab's own tasks, then its questions, and last the hand-in. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  import type { Lab, LabResult } from '../backend';
  import type { Needs } from '../session';
  import { DraftNotice, LABS, ToolScreen } from '../tools';
  import HandIn from './HandIn.svelte';
  import { labDraft } from './lab';
  import Task from './Task.svelte';

  interface Props extends Needs<'session'> {
    onclose: () => void;
    lab: Lab;
    /** Null until there is something to hand in. */
    result: LabResult | null;
    questions: string[];
    /** The lab's tasks. */
    children: Snippet;
  }

  const { session, onclose, lab, result, questions, children }: Props = $props();
  const entry = $derived(LABS.find((each) => each.lab === lab));
  const title = $derived(session.title);
  // svelte-ignore state_referenced_locally
  const draft = labDraft(`answers ${lab}`, session, `answers ${lab}`, () => ({
    student: '',
    answers: {} as Record<string, string>,
  }));
  const answers = $derived(
    questions.map((question) => ({ question, answer: draft.work.answers[question] ?? '' })),
  );
</script>

<ToolScreen title="Lab: {entry?.title}" subtitle={title ? `on “${title}”` : ''} {onclose}>
  <div class="sheet stack regular" data-lab={lab}>
    <p class="aim">{entry?.description}</p>
    {@render children()}
    <Task title="Say what you found">
      {#each questions as question (question)}
        <label>
          {question}
          <textarea
            class="field answer"
            rows="2"
            disabled={!draft.isLoaded}
            bind:value={
              () => draft.work.answers[question] ?? '',
              (text) => (draft.work.answers[question] = text)
            }></textarea>
        </label>
      {/each}
      <DraftNotice {draft} />
    </Task>
    <Task title="Hand it in">
      <label>
        Your name or number, as your instructor knows you
        <input
          class="field"
          data-test="student"
          disabled={!draft.isLoaded}
          bind:value={draft.work.student}
        />
      </label>
      <HandIn work={result && { lab, student: draft.work.student, answers, ...result }} />
    </Task>
  </div>
</ToolScreen>

<style>
  .sheet {
    gap: 0.8rem;
    width: min(100%, 66rem);
    margin: 0 auto;
    padding: 1rem var(--margin) 2rem;
    counter-reset: task;
  }

  .aim {
    font-size: 1.1rem;
  }

  label {
    display: grid;
    gap: 0.25rem;
  }

  input {
    max-width: 22rem;
  }
</style>
