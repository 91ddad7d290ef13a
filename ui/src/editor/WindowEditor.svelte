<!-- The editor as a screen: on a copy of the call on screen or, with no session open, from scratch. -->
<script lang="ts">
  import type { AppState } from '../app-state.svelte';
  import type { WrittenWindow } from '../backend';
  import { editing } from '../backend/tools';
  import type { Stage } from '../session/stage.svelte';
  import { draftOf } from '../workbench/draft.svelte';
  import Fault from '../workbench/Fault.svelte';
  import SaveRow from '../workbench/SaveRow.svelte';
  import ToolScreen from '../workbench/ToolScreen.svelte';
  import { emptyWindow } from './blocks';
  import Editor from './Editor.svelte';

  const { app, stage }: { app: AppState; stage: Stage | null } = $props();
  // svelte-ignore state_referenced_locally
  const call = stage?.playhead.frame?.index;
  // svelte-ignore state_referenced_locally
  const draft = draftOf(call === undefined ? 'editor' : `editor ${app.reference} ${call}`, () => ({
    written: null as WrittenWindow | null,
  }));
  let editor = $state<Editor>();

  async function fresh(): Promise<WrittenWindow> {
    return (call !== undefined && (await editing.copy(call))) || emptyWindow(['system', 'user']);
  }

  $effect(() => {
    if (draft.isLoaded && !draft.work.written)
      void fresh().then((written) => (draft.work.written = written));
  });
</script>

<ToolScreen
  title={call === undefined ? 'Write a session' : `A copy of call ${call + 1}`}
  subtitle={call === undefined
    ? 'Each of the model’s replies ends one call.'
    : 'Its text is masked, and its counts are the original’s.'}
  onback={() => app.leaveTool()}
>
  {#snippet controls()}
    <button class="link" onclick={async () => editor?.change(await fresh())}>Start afresh</button>
  {/snippet}
  <div class="desk">
    <Fault message={draft.error} />
    {#if draft.work.written}
      {const written = $derived(draft.work.written)}
      <Editor bind:this={editor} bind:written={draft.work.written} />
      <div class="controls-row">
        <label class="controls-row">
          Title
          <input
            class="field"
            type="text"
            bind:value={() => written.title, (title) => editor?.change({ title }, 'title')}
          />
        </label>
        <label class="controls-row">
          Count as the model
          <input
            class="field"
            type="text"
            spellcheck="false"
            bind:value={() => written.model, (model) => editor?.change({ model }, 'model')}
          />
        </label>
      </div>
      <SaveRow
        name="written.ctxlesson"
        action="Save as a lesson"
        onsave={(path) => editing.save(written, path)}
      />
    {/if}
  </div>
</ToolScreen>

<style>
  .desk {
    display: flex;
    flex: 1 0 auto;
    flex-direction: column;
    gap: 0.5rem;
    padding: 0.6rem var(--margin) 0.2rem;
    font-size: var(--modest);
  }

  label:first-child,
  label:first-child input {
    flex: 1;
  }
</style>
