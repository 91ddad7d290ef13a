<!-- The editor as a screen: on a copy of the call on screen or, with no session open, from scratch. -->
<script lang="ts">
  import { askDesktop, type Privacy, type WrittenWindow } from '../backend';
  import { messageOf } from '../query.svelte';
  import SaveSheet from '../review/SaveSheet.svelte';
  import type { Session } from '../session';
  import { Draft, DraftNotice, SaveRow, ToolScreen } from '../tools';
  import { emptyWindow } from './blocks';
  import Editor from './Editor.svelte';

  interface Props {
    session?: Session;
    /** The index of the call to copy. */
    call?: number;
    reference: string;
    onclose: () => void;
  }

  const { session, call: callOnScreen, reference, onclose }: Props = $props();
  // svelte-ignore state_referenced_locally
  const call = callOnScreen;
  const nameIn = (session?: string): string =>
    call === undefined ? 'editor' : `editor ${session} ${call}`;
  // svelte-ignore state_referenced_locally
  const draft = new Draft(
    nameIn(session?.latest.key),
    () => ({ written: null as WrittenWindow | null }),
    {
      earlierName: nameIn(reference),
    },
  );
  // svelte-ignore state_referenced_locally
  let privacy = $state<Privacy>(session?.isLesson ? 'masked' : 'structure');
  let isSaving = $state(false);
  let editor = $state<Editor>();

  async function fresh(): Promise<WrittenWindow> {
    return (
      (call !== undefined && (await askDesktop('copy_window', { call }))) ||
      emptyWindow(['system', 'user'])
    );
  }

  $effect(() => {
    if (draft.isLoaded && !draft.work.written)
      fresh().then(
        (written) => (draft.work.written = written),
        (cause) => (draft.error = messageOf(cause)),
      );
  });

  async function startAfresh(): Promise<void> {
    draft.replace('You have started afresh.', { written: await fresh() });
  }
</script>

<ToolScreen
  title={call === undefined ? 'Write a session' : `A copy of call ${call + 1}`}
  subtitle={call === undefined
    ? 'Each of the model’s replies ends one call.'
    : 'Its text is masked, and its counts are the original’s.'}
  {onclose}
>
  {#snippet controls()}
    <button class="link" data-test="afresh" onclick={startAfresh}>Start afresh</button>
  {/snippet}
  <div class="desk column modest">
    <DraftNotice {draft} />
    {#if draft.work.written}
      {const written = $derived(draft.work.written)}
      <Editor bind:this={editor} bind:written={draft.work.written} />
      <div class="controls-row">
        <label class="controls-row">
          Title
          <input
            class="field"
            bind:value={() => written.title, (title) => editor?.change({ title }, 'title')}
          />
        </label>
        <label class="controls-row">
          Count as the model
          <input
            class="field"
            spellcheck="false"
            bind:value={() => written.model, (model) => editor?.change({ model }, 'model')}
          />
        </label>
        {#if call !== undefined}
          <button class="button primary" data-test="preview" onclick={() => (isSaving = true)}>
            Review and save…
          </button>
        {/if}
      </div>
      {#if call === undefined}
        <SaveRow
          document={{ kind: 'written', written, privacy: 'full' }}
          title={written.title.trim() || 'lesson'}
          extension="ctxlesson"
          action="Save as a lesson"
        />
      {:else if isSaving}
        <SaveSheet
          document={{ kind: 'written', written, privacy }}
          title={written.title}
          bind:privacy
          isLesson={session?.isLesson ?? false}
          onclose={() => (isSaving = false)}
        />
      {/if}
    {/if}
  </div>
</ToolScreen>

<style>
  .desk {
    flex: 1 0 auto;
    gap: 0.5rem;
    padding: 0.6rem var(--margin) 0.2rem;
  }

  label:first-child,
  label:first-child input {
    flex: 1;
  }
</style>
