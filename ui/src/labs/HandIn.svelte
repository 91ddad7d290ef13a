<!-- The last page of an assignment: what is unanswered, what the student agrees to, and the file. -->
<script lang="ts">
  import type { AssignmentSheet, Document } from '../backend';
  import Review from '../review/Review.svelte';
  import { SaveRow } from '../tools';
  import { answerTo, lackOf, type AnswerWork } from './work';

  const REDESIGN_TEXTS = [
    ['before', 'My instruction file as it was'],
    ['after', 'The file as I changed it'],
    ['reasons', 'My reason for each change'],
  ] as const;

  type Props = { sheet: AssignmentSheet; assignment: string; work: AnswerWork };

  let { sheet, assignment, work = $bindable() }: Props = $props();
  const tasks = $derived(
    sheet.steps.flatMap((step, at) => (step.tasks ?? []).map((task) => ({ task, at }))),
  );
  const answers = $derived(tasks.map(({ task }) => answerTo(task, work.given[task.id])));
  const benches = $derived(tasks.flatMap(({ task }) => work.given[task.id] ?? []));
  const lacks = $derived(
    tasks.map(({ task }, index) => {
      const given = work.given[task.id];
      if (given && answers[index]) return lackOf(given);
      return task.kind === 'budget' ? 'a limit' : 'an answer';
    }),
  );
  let withText = $state(false);
  let isOpen = $derived(withText);
  const document: Document = $derived({
    kind: 'hand_in',
    submission: {
      assignment,
      student: work.student,
      is_own_session: sheet.is_on_own_session,
      with_text: withText,
      answers: answers.filter((answer) => answer !== null),
    },
  });
</script>

<h3 class="large">Hand it in</h3>
{#if lacks.some(Boolean)}
  <div data-test="unanswered">
    {#each tasks as { task, at }, index (task.id)}
      {#if lacks[index]}
        <p>
          <button class="link" onclick={() => (work.position = at)}>Question {index + 1}</button>
          <span class="alert">lacks {lacks[index]}.</span>
        </p>
      {/if}
    {/each}
  </div>
{:else}
  <p>You have answered every question.</p>
{/if}
<label class="labelled">
  Your name or number, as your instructor knows you
  <input class="field name" data-test="student" bind:value={work.student} />
  {#if !work.student.trim()}
    <span class="quiet modest">
      Without one, only your learning platform can tell whose file this is.
    </span>
  {/if}
</label>
{#each benches as { redesign, buried }, at (at)}
  {#if redesign?.redesign}
    <fieldset class="card stack">
      <p>
        Your instructor grades the redesign from these texts. Tick each that you agree to hand in.
      </p>
      {#each REDESIGN_TEXTS as [text, label] (text)}
        <label>
          <input type="checkbox" data-share={text} bind:checked={redesign.shared[text]} />
          {label}
        </label>
      {/each}
      {#if Object.values(redesign.shared).includes(false)}
        <p class="alert">Without all three, your instructor may not be able to give the points.</p>
      {/if}
    </fieldset>
  {:else if buried && buried.trials.length > 0}
    <label>
      <input type="checkbox" data-share="replies" bind:checked={buried.sharesReplies} />
      Add the model’s replies, so that the rates can be checked. They may quote the filler.
    </label>
  {/if}
{/each}
{#if sheet.is_on_own_session}
  <label>
    <input type="checkbox" data-test="transcript" bind:checked={withText} />
    Add my session’s text, masked. Without it, the file holds at most its structure, numbers, models and
    days.
  </label>
{/if}
<details bind:open={isOpen}>
  <summary>Read what the file holds</summary>
  {#if isOpen}<div class="stack modest"><Review {document} hasWords /></div>{/if}
</details>
<SaveRow
  {document}
  title={`${sheet.title} ${work.student}`}
  extension="handin.json"
  action="Save the hand-in"
/>

<style>
  .name {
    max-width: 22rem;
  }

  fieldset {
    gap: 0.3rem;
    margin: 0;
    padding: 0.6rem 0.7rem;
  }
</style>
