<!-- An assignment's steps, one at a time with its questions, and last the hand-in. -->
<script lang="ts">
  import { untrack } from 'svelte';

  import type { AssignmentSheet, SessionEntry, Step } from '../backend';
  import { openView, type Viewer } from '../session';
  import { Draft, DraftNotice } from '../tools';
  import { earlierWork } from './earlier-work';
  import HandIn from './HandIn.svelte';
  import SessionChoice from './SessionChoice.svelte';
  import TaskCard from './TaskCard.svelte';
  import { freshGiven, hasBench, type AnswerWork, type Given } from './work';

  interface Props {
    viewer: Viewer;
    sheet: AssignmentSheet;
    assignment: string;
    own: string | null;
    sessions: SessionEntry[];
    isHeld: boolean;
    /** Whether the step takes the whole screen. */
    isWide: boolean;
    onsession: (own: string | null) => void;
  }

  let {
    viewer,
    sheet,
    assignment,
    own,
    sessions,
    isHeld = $bindable(),
    isWide = $bindable(),
    onsession,
  }: Props = $props();
  const tasks = $derived(sheet.steps.flatMap((step) => step.tasks ?? []));
  const draft = untrack(() => {
    const key = own === null ? '' : viewer.session.latest.key;
    const withAll = (given: AnswerWork['given'] = {}): AnswerWork['given'] => ({
      ...Object.fromEntries(tasks.map((task) => [task.id, freshGiven(task)])),
      ...given,
    });
    return new Draft<AnswerWork>(
      `assignment ${sheet.id} ${key}`,
      () => ({ student: '', position: 0, given: withAll() }),
      {
        earlier: () => earlierWork(sheet, own === null ? [sheet.sample ?? ''] : [key, own]),
        // The instructor may have added a question since.
        convert: (stored) => ({ ...stored, given: withAll(stored.given) }),
      },
    );
  });
  const { work } = $derived(draft);
  /** The name that the student last typed, and for each assignment the session of their own that they last used. */
  const last = new Draft('student', () => ({ name: '', sessions: {} as Record<string, string> }));
  const isOpenPrediction = (step: Step): boolean =>
    (step.tasks ?? []).some((task) => task.prediction && !work.given[task.id]?.isLocked);
  const firstHeld = $derived(sheet.steps.findIndex(isOpenPrediction));
  /** No step after an open prediction may be seen. */
  const furthest = $derived(firstHeld < 0 ? sheet.steps.length : firstHeld);
  const position = $derived(Math.min(work.position, furthest));
  const step = $derived(sheet.steps[position]);
  const hasWideTask = $derived((step?.tasks ?? []).some(({ kind }) => hasBench(kind)));
  let showsPicture = $state(false);
  let content = $state<HTMLElement>();

  $effect(() => {
    if (!draft.isLoaded || !last.isLoaded) return;
    if (own !== null) last.work.sessions[`for ${sheet.id}`] = own;
    if (work.student) last.work.name = work.student;
  });
  $effect(() => {
    if (!step && draft.isLoaded && last.isLoaded) untrack(() => (work.student ||= last.work.name));
  });
  $effect(() => void (isHeld = position === firstHeld));
  $effect(() => void (isWide = draft.isLoaded && (!step || (hasWideTask && !showsPicture))));

  $effect.pre(() => {
    void position;
    if (!draft.isLoaded) return;
    untrack(() => {
      showsPicture = false;
      content?.scrollTo(0, 0);
      showStep();
    });
  });

  function showStep(): void {
    if (step) viewer.show(step, false);
  }

  /** `call` is from 1. */
  function showCall(call: number): void {
    openView(viewer.viewState, 'sequence');
    viewer.playhead.jumpTo(call - 1);
    showsPicture = true;
  }

  function replace(action: string, id: string, given: Given): void {
    draft.replace(action, { given: { ...work.given, [id]: given } });
  }
</script>

{#if draft.isLoaded}
  <div class="content scroll-area" bind:this={content}>
    <div class="sheet stack regular">
      {#if position === 0}
        {#if sheet.is_instructors_copy}
          <p class="alert modest">This is your copy, with the key. Hand out the students’ copy.</p>
        {/if}
        {#if sheet.description}<p class="quiet">{sheet.description}</p>{/if}
        {#if sheet.allows_own_session}
          <SessionChoice
            earlier={last.work.sessions[`for ${sheet.id}`]}
            title={own === null ? null : (viewer.session.title ?? own)}
            {sessions}
            {onsession}
          />
        {/if}
      {/if}
      {#if step}
        <p class="heading">Step {position + 1} of {sheet.steps.length}</p>
        {#if step.question}<p class="quiet">{step.question}</p>{/if}
        <p class="large" data-test="step-caption"><strong>{step.caption}</strong></p>
        {#if step.detail}<p>{step.detail}</p>{/if}
        {#each step.tasks ?? [] as task (task.id)}
          {const given = $derived(work.given[task.id])}
          {#if given}
            <TaskCard
              {task}
              number={tasks.findIndex(({ id }) => id === task.id) + 1}
              {step}
              {viewer}
              isBenchShown={isWide}
              bind:given={() => given, (changed) => (work.given[task.id] = changed)}
              onreplace={(action, changed) => replace(action, task.id, changed)}
              onshow={showCall}
            />
          {/if}
        {/each}
      {:else}
        <HandIn {sheet} {assignment} bind:work={draft.work} />
      {/if}
    </div>
  </div>
  <footer class="stack modest">
    <DraftNotice {draft} />
    <div class="controls-row">
      <button
        class="button"
        data-test="previous"
        disabled={position === 0}
        onclick={() => (work.position = position - 1)}
      >
        ‹ Previous
      </button>
      <span class="grows"></span>
      {#if hasWideTask}
        <button
          class="link"
          data-test="toggle-picture"
          onclick={() => (showsPicture = !showsPicture)}
        >
          {showsPicture ? 'Back to the task' : 'Show the picture'}
        </button>
      {:else if step && !isHeld}
        <button class="link" onclick={showStep}>Reset the picture</button>
      {/if}
      {#if step}
        <button
          class="button primary"
          data-test="next"
          disabled={isHeld}
          onclick={() => (work.position = position + 1)}
        >
          {position === sheet.steps.length - 1 ? 'Hand in ›' : 'Next ›'}
        </button>
      {/if}
    </div>
  </footer>
{/if}

<style>
  .sheet {
    gap: 0.7rem;
    width: min(100%, 66rem);
    margin: 0 auto;
    padding: 0.8rem 0.9rem 1.5rem;
  }

  footer {
    gap: 0.3rem;
    padding: 0.5rem 0.9rem;
    border-top: 1px solid var(--line);
    background: var(--card);
  }
</style>
