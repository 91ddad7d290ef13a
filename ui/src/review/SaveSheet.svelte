<!-- The last step before a lesson is saved: how much text it holds, the review of that, and where it goes. -->
<script lang="ts">
  import type { Document, Privacy } from '../backend';
  import { Sheet } from '../controls';
  import { SaveRow } from '../tools';
  import Review from './Review.svelte';
  import TextChoice from './TextChoice.svelte';

  interface Props {
    document: Document;
    title: string;
    privacy: Privacy;
    /** Whether the words come from a lesson, and not from a real session. */
    isLesson: boolean;
    usualPath?: string | null;
    onsaved?: (path: string) => void;
    onclose: () => void;
  }

  let {
    document,
    title,
    privacy = $bindable(),
    isLesson,
    usualPath = null,
    onsaved = () => undefined,
    onclose,
  }: Props = $props();
</script>

<Sheet title="Review and save the lesson" wide {onclose}>
  <div class="stack modest">
    <TextChoice bind:privacy {isLesson} />
    <Review {document} hasWords={privacy !== 'structure'} --review-height="56vh" />
    <SaveRow
      {document}
      title={title.trim() || 'lesson'}
      extension="ctxlesson"
      {usualPath}
      action="Save the lesson"
      {onsaved}
    />
  </div>
</Sheet>
