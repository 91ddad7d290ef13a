<!-- Turns the session on screen into a lesson, or edits the lesson that is open. -->
<script lang="ts">
  import type { AppState } from '../app-state.svelte';
  import { documents } from '../backend/tools';
  import type { Stage } from '../session/stage.svelte';
  import Fault from '../workbench/Fault.svelte';
  import { latest } from '../workbench/latest.svelte';
  import LessonForm from './LessonForm.svelte';

  const { app, stage }: { app: AppState; stage: Stage } = $props();
  const { session } = $derived(stage);
  const heading = $derived(session.isLesson ? 'Edit this lesson' : 'Make a lesson');
  // A lesson's file may change while it is open, not least by being saved from here.
  const start = latest(
    () => (session.isLesson ? session.latest.revision : 0),
    async () => ({ lesson: await documents.lessonStart() }),
  );
</script>

<aside aria-label={heading}>
  <header>
    <h2>{heading}</h2>
    <button class="link" onclick={() => app.leaveTool()}>Close</button>
  </header>
  {#if session.calls.length === 0 && !session.isLesson}
    <p class="quiet">A lesson needs a call. The first one appears when the model replies.</p>
  {:else if start.value}
    <LessonForm {app} {stage} lesson={start.value.lesson} />
  {/if}
  <Fault message={start.error} />
</aside>

<style>
  aside {
    display: flex;
    flex: 0 0 min(19rem, 40%);
    flex-direction: column;
    gap: 0.5rem;
    min-width: 0;
    padding: 0.6rem 0.9rem;
    border-left: 1px solid var(--rule);
    background: var(--card);
    font-size: var(--modest);
  }

  header {
    display: flex;
    justify-content: space-between;
  }

  h2 {
    font-size: 1.05rem;
  }
</style>
