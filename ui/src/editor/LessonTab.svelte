<!-- What holds for the whole lesson. -->
<script lang="ts">
  import { NumberField, TextField } from '../controls';
  import type { Viewer } from '../session';
  import type { Editing } from './editing.svelte';

  const { editing, viewer }: { editing: Editing; viewer: Viewer } = $props();
  const { work, calls, start } = $derived(editing);
  const hasRule = $derived(
    work.steps.some((step) => step.tasks.some(({ kind }) => kind === 'rule')),
  );
</script>

<div class="form stack scroll-area">
  <label class="labelled">
    What it is about
    <textarea class="field" rows="3" aria-label="What it is about" bind:value={work.description}
    ></textarea>
  </label>
  <div class="controls-row">
    Keep calls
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
  <p class="quiet">
    A call brings along all the earlier text that it sent, and the sub-agents that it started. In
    the saved lesson, figures about the whole session are those of the calls that you keep.
  </p>
  {#if start.key === ''}
    <TextField
      label="Count as the model"
      spellcheck="false"
      bind:value={
        () => work.model ?? viewer.session.calls[0]?.model ?? '', (model) => (work.model = model)
      }
    />
  {/if}
  <label>
    <input
      type="checkbox"
      data-test="own-session"
      disabled={hasRule}
      bind:checked={work.allowsOwnSession}
    />
    Students may answer on a session of their own
  </label>
  <p class="quiet">
    {#if hasRule}
      Eviction rules are ranked, so all run on this lesson’s session.
    {:else}
      Computed answers are then worked out from theirs. A step at this session’s largest call shows
      their largest, and any other step the call of the same number.
    {/if}
  </p>
  <p>
    <button class="link" data-test="afresh" onclick={() => editing.draft.startAfresh()}>
      Start afresh
    </button>
  </p>
</div>

<style>
  .form {
    grid-auto-rows: max-content;
    margin: 0 -0.9rem;
    padding: 0.25rem 0.9rem;
  }
</style>
