<!-- A lesson's title, calls and steps. Each step is a picture that the author sets up beside it. -->
<script lang="ts">
  import { untrack } from 'svelte';

  import type { LessonStart, Plan } from '../backend';
  import { NumberField } from '../controls';
  import SaveSheet from '../review/SaveSheet.svelte';
  import type { Viewer } from '../session';
  import { Draft, DraftNotice } from '../tools';
  import { freshWork, hasUnsavedChanges, migrated } from './lesson-work';
  import StepList from './StepList.svelte';

  const FILE_CHANGED = 'The file has changed, so your changes are set aside.';

  type Props = { viewer: Viewer; reference: string; lesson: LessonStart | null };

  const { viewer, reference, lesson }: Props = $props();
  const draft = untrack(
    () =>
      new Draft(
        `lesson ${lesson ? (lesson.path ?? reference) : viewer.session.latest.key}`,
        () => freshWork(lesson),
        {
          earlierName: `lesson ${reference}`,
          convert: (stored) => migrated(stored, lesson),
        },
      ),
  );
  const work = $derived(draft.work);
  const calls = $derived(viewer.session.calls.length);
  const hasRange = $derived(viewer.session.latest.sessions.length === 0);
  const origin = $derived(freshWork(lesson).origin);
  let isSaving = $state(false);

  const plan: Plan = $derived({
    privacy: work.privacy,
    title: work.title,
    calls:
      hasRange && (work.first ?? work.last) !== null ? [work.first ?? 1, work.last ?? calls] : null,
    steps: work.steps,
  });

  // The file has changed since this work began, so its steps may name other calls and blocks.
  $effect(() => {
    void origin;
    if (!draft.isLoaded) return;
    untrack(() => {
      if (work.origin === origin) return;
      if (hasUnsavedChanges(work, lesson))
        draft.replace(isSaving ? '' : FILE_CHANGED, freshWork(lesson));
      else draft.work = { ...work, ...freshWork(lesson) };
    });
  });

  function removeStep(at: number): void {
    draft.replace(`Step ${at + 1} is removed.`, { steps: work.steps.toSpliced(at, 1) });
  }
</script>

{#if draft.isLoaded}
  <DraftNotice {draft} />
  <div class="form stack scroll-area">
    {#if draft.isRestored && (!lesson || hasUnsavedChanges(work, lesson))}
      <p class="quiet">
        Your work from last time is back.
        <button class="link" data-test="afresh" onclick={() => draft.startAfresh()}>
          Start afresh
        </button>
      </p>
    {/if}
    <input
      class="field"
      aria-label="The lesson’s title"
      placeholder="The lesson’s title"
      bind:value={draft.work.title}
    />
    {#if hasRange}
      <div class="controls-row">
        Calls
        <NumberField
          label="The first call"
          bind:value={work.first}
          least={1}
          most={calls}
          placeholder="1"
        />
        to
        <NumberField
          label="The last call"
          bind:value={work.last}
          least={1}
          most={calls}
          placeholder={String(calls)}
        />
      </div>
      <p class="quiet">A call brings along all the earlier text that it sent.</p>
    {/if}
    <StepList {viewer} bind:steps={draft.work.steps} onremove={removeStep} />
  </div>
  <button class="button primary" data-test="preview" onclick={() => (isSaving = true)}>
    Review and save…
  </button>
{/if}

{#if isSaving}
  <SaveSheet
    document={{ kind: 'lesson', plan }}
    title={work.title}
    bind:privacy={draft.work.privacy}
    isLesson={lesson !== null}
    usualPath={lesson?.path ?? work.savedAs}
    onsaved={(path) => (work.savedAs = path)}
    onclose={() => (isSaving = false)}
  />
{/if}

<style>
  .form {
    align-content: start;
    gap: 0.5rem;
    margin: 0 -0.9rem;
    padding: 0.25rem 0.9rem;
  }
</style>
