<!-- The lesson editor, around the picture: steps below it, and what is edited beside it. -->
<script lang="ts">
  import { untrack, type Snippet } from 'svelte';

  import { askProgram } from '../backend';
  import { ErrorMessage } from '../controls';
  import { Action } from '../query.svelte';
  import type { Viewer } from '../session';
  import { DraftNotice } from '../tools';
  import BlocksTab from './BlocksTab.svelte';
  import { Editing, type EditorSource } from './editing.svelte';
  import { handleUndoKey } from './history.svelte';
  import LessonTab from './LessonTab.svelte';
  import SaveLesson from './SaveLesson.svelte';
  import StepStrip from './StepStrip.svelte';
  import StepTab from './StepTab.svelte';
  import { newId } from './work';

  const TABS = [
    ['step', 'Step'],
    ['blocks', 'Blocks'],
    ['lesson', 'Lesson'],
  ] as const;

  interface Props {
    source: EditorSource;
    viewer: Viewer | null;
    isPresenting: boolean;
    /** Opens the editor's lesson again, presented or unmasked. */
    onreopen: (isPresented: boolean, onopen: (viewer: Viewer) => unknown) => Promise<void>;
    onearlier: (name: string) => void;
    onclose: () => void;
    children: Snippet;
  }

  const { source, viewer, isPresenting, onreopen, onearlier, onclose, children }: Props = $props();
  const editing = new Editing(
    untrack(() => source),
    () => viewer,
  );
  const { draft, history } = editing;
  const switching = new Action();
  let tab = $state<(typeof TABS)[number][0]>(untrack(() => (source.reference ? 'step' : 'blocks')));
  let isSaving = $state(false);
  let hasShownStep = false;

  // The editor opens on the step that was on screen, or else leaves the picture as it was.
  $effect(() => {
    if (hasShownStep || !editing.isCurrent || !viewer) return;
    hasShownStep = true;
    untrack(() => {
      const { session, call, view } = viewer.viewState;
      const same = editing.steps.findIndex(
        (step) => step.session === session && step.call === call && step.view === view,
      );
      editing.wanted = same >= 0 ? same : editing.steps.length;
    });
  });

  export function isPreviewing(): boolean {
    return editing.isPreviewing;
  }

  /** Presents the lesson as it would be saved, from the chosen step. */
  export function preview(): void {
    void switching.run(async () => {
      await askProgram('preview_lesson', { plan: editing.plan(false) });
      editing.isPreviewing = true;
      await onreopen(true, ({ lesson }) => {
        const position = lesson.slides.findIndex(({ number }) => number === editing.chosen + 1);
        lesson.goTo(position, false);
      });
    });
  }

  function endPreview(): void {
    const at = (viewer?.lesson.slide?.number ?? 1) - 1;
    void switching.run(async () => {
      const { edits, model } = $state.snapshot(editing.work);
      await askProgram('edit_blocks', { edits, model });
      await onreopen(false, (opened) => {
        const step = editing.steps[(editing.wanted = at)];
        if (step) opened.show($state.snapshot(step), false);
      });
      editing.isPreviewing = false;
    });
  }

  function save(): void {
    editing.work.assignment ||= newId();
    isSaving = true;
  }

  function onkeydown(event: KeyboardEvent): void {
    const isElsewhere =
      event.target instanceof Element && event.target.closest('dialog, .page input');
    if (!isElsewhere && !editing.isPreviewing) handleUndoKey(event, editing.undo, editing.redo);
  }
</script>

<svelte:window {onkeydown} />

<div
  class={['lesson-editor', { previewing: editing.isPreviewing }]}
  aria-busy={!editing.isPreviewing && !editing.isCurrent}
>
  {#if !editing.isPreviewing}
    <header class="top-bar">
      <button class="back quiet" data-test="close-editor" onclick={onclose}>‹ Close</button>
      <input
        class="field grows"
        aria-label="The lesson’s title"
        placeholder="The lesson’s title"
        disabled={!draft.isLoaded}
        bind:value={draft.work.title}
      />
      <button class="button" data-test="undo" disabled={!history.canUndo} onclick={editing.undo}>
        Undo
      </button>
      <button class="button" data-test="redo" disabled={!history.canRedo} onclick={editing.redo}>
        Redo
      </button>
      <button class="button" data-test="preview" disabled={!editing.isCurrent} onclick={preview}>
        Preview <kbd>F5</kbd>
      </button>
      <button class="button primary" data-test="save" disabled={!editing.isCurrent} onclick={save}>
        Review and save…
      </button>
    </header>
  {:else if !isPresenting}
    <header class="top-bar">
      <span class="grows">This is the lesson as it will be saved and shown.</span>
      <button class="button primary" data-test="end-preview" onclick={endPreview}>
        Back to the editor, unmasked
      </button>
    </header>
  {/if}
  <div class="page">{@render children()}</div>
  {#if !editing.isPreviewing && draft.isLoaded && viewer}
    <aside class="column modest" aria-label="The lesson editor">
      <nav class="inline" aria-label="What is edited">
        {#each TABS as [each, name] (each)}
          <button
            class="underlined-tab large"
            data-tab={each}
            aria-current={tab === each}
            onclick={() => (tab = each)}
          >
            {name}
          </button>
        {/each}
      </nav>
      <DraftNotice {draft} />
      <ErrorMessage message={switching.error || editing.error} />
      {#if tab === 'step'}
        <StepTab {editing} {viewer} />
      {:else if tab === 'blocks'}
        <BlocksTab {editing} {viewer} reference={source.reference} {onearlier} />
      {:else}
        <LessonTab {editing} {viewer} />
      {/if}
    </aside>
    <StepStrip {editing} {viewer} onchoose={() => (tab = 'step')} />
  {/if}
</div>

{#if isSaving}<SaveLesson {editing} onclose={() => (isSaving = false)} />{/if}

<style>
  .lesson-editor {
    display: grid;
    grid-template:
      'header header' auto
      'picture aside' minmax(0, 1fr)
      'steps aside' auto
      / minmax(0, 1fr) clamp(23rem, 32%, 32rem);
    height: 100%;
  }

  .previewing {
    grid-template-columns: minmax(0, 1fr) 0;
  }

  header {
    grid-area: header;
    gap: 0.5rem;
  }

  header .button {
    padding-block: 0.25em;
  }

  header input {
    font-weight: 700;
  }

  .page {
    grid-area: picture;
    overflow: auto;
    container: screen / size;
  }

  aside {
    grid-area: aside;
    gap: 0.5rem;
    min-height: 0;
    padding: 0.3rem 0.9rem 0.6rem;
    border-left: 1px solid var(--rule);
    background: var(--card);
  }

  nav {
    gap: 1.2rem;
    border-bottom: 1px solid var(--line);
  }

  nav button {
    padding: 0.35rem 0;
  }
</style>
