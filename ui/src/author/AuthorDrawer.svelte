<!-- Turns the session on screen into a lesson, or edits the lesson that is open. -->
<script lang="ts">
  import { askDesktop } from '../backend';
  import { ErrorMessage } from '../controls';
  import { query } from '../query.svelte';
  import type { Viewer } from '../session';
  import LessonForm from './LessonForm.svelte';

  type Props = { viewer: Viewer; reference: string; onclose: () => void };

  const { viewer, reference, onclose }: Props = $props();
  const { session } = $derived(viewer);
  const heading = $derived(session.isLesson ? 'Edit this lesson' : 'Make a lesson');
  // A lesson's file may change while it is open, not least by being saved from here.
  const start = query(
    () => (session.isLesson ? session.latest.revision : 0),
    async () => ({ lesson: await askDesktop('start_lesson', {}) }),
  );
</script>

<aside class="column modest" aria-label={heading}>
  <header>
    <h2>{heading}</h2>
    <button class="link" onclick={onclose}>Close</button>
  </header>
  {#if session.calls.length === 0 && !session.isLesson}
    <p class="quiet">A lesson needs a call. The first one appears when the model replies.</p>
  {:else if start.value}
    <LessonForm {viewer} {reference} lesson={start.value.lesson} />
  {/if}
  <ErrorMessage message={start.error} />
</aside>

<style>
  aside {
    flex: 0 0 min(19rem, 40%);
    gap: 0.5rem;
    min-width: 0;
    padding: 0.6rem 0.9rem;
    border-left: 1px solid var(--rule);
    background: var(--card);
  }

  header {
    display: flex;
    justify-content: space-between;
  }

  h2 {
    font-size: 1.05rem;
  }
</style>
