<!-- The last step before a lesson is saved: how much text it holds, the review of that, and where it goes. -->
<script lang="ts">
  import type { Document } from '../backend';
  import { Sheet } from '../controls';
  import Review from '../review/Review.svelte';
  import TextChoice from '../review/TextChoice.svelte';
  import { SaveRow } from '../tools';
  import type { Editing } from './editing.svelte';

  const { editing, onclose }: { editing: Editing; onclose: () => void } = $props();
  const { work, start, hasTasks } = $derived(editing);
  const document: Document = $derived({ kind: 'lesson', plan: editing.plan(false) });
  const title = $derived(work.title.trim() || 'lesson');
  const hasRewritten = $derived.by(() => {
    const added = work.edits.filter(({ kind }) => kind === 'add').map(({ block }) => block);
    return work.edits.some(({ kind, block }) => kind === 'rewrite' && !added.includes(block));
  });
  const hasPrediction = $derived(
    work.steps.some(({ tasks }) => tasks.some(({ prediction }) => prediction)),
  );
  /** Hand-ins are graded by the instructor's copy, so the two must be saved from the same work. */
  let savedPlan = $state('');
  const isOwnCopySaved = $derived(savedPlan === JSON.stringify(document));

  function onsaved(path: string): void {
    editing.noteSaved(path);
    savedPlan = JSON.stringify(document);
  }
</script>

<Sheet title="Review and save the {hasTasks ? 'assignment' : 'lesson'}" wide {onclose}>
  <div class="stack modest">
    <TextChoice bind:privacy={work.privacy} isLesson={start.is_lesson || start.key === ''} />
    {#if work.privacy === 'structure' && (hasTasks || hasRewritten)}
      <p class="alert" data-test="wordless">
        {#if hasTasks}Students will see no text, and names such as “hidden file 3”. If a question
          needs them, choose Masked.{/if}
        {#if hasRewritten}Blocks that you edited lose their text too.{/if}
      </p>
    {/if}
    <Review
      {document}
      hasWords={work.privacy !== 'structure' && start.key !== ''}
      --review-height={hasTasks ? '38vh' : '56vh'}
    />
    {#if hasTasks}<p>
        <strong>Your copy</strong> has the key and your notes. You grade with it.
      </p>{/if}
    <div data-test="own-copy">
      <SaveRow
        {document}
        {title}
        extension="ctxlesson"
        usualPath={start.path ?? work.savedAs}
        action={hasTasks ? 'Save your copy' : 'Save the lesson'}
        {onsaved}
      />
    </div>
    {#if hasTasks}
      <p>
        <strong>The students’ copy</strong> has neither{hasPrediction
          ? ', but a computed prediction shows its figure once it is locked'
          : ''}. Hand this one out.
        {#if !isOwnCopySaved}<span class="quiet">Save your copy first.</span>{/if}
      </p>
      <div data-test="students-copy">
        <SaveRow
          document={{ kind: 'lesson', plan: editing.plan(true) }}
          title="{title} for students"
          extension="ctxlesson"
          action="Save the students’ copy"
          disabled={!isOwnCopySaved}
        />
      </div>
    {/if}
  </div>
</Sheet>
