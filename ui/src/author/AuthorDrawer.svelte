<!-- Turns the session on screen into a lesson. Each step is a picture that the author sets up beside it. -->
<script lang="ts">
  import type { AppState } from '../app-state.svelte';
  import type { Plan, Privacy, Step } from '../backend';
  import { exporting } from '../backend/tools';
  import Sheet from '../chrome/Sheet.svelte';
  import type { Stage } from '../session/stage.svelte';
  import { draftOf } from '../workbench/draft.svelte';
  import Fault from '../workbench/Fault.svelte';
  import FilePreview from '../workbench/FilePreview.svelte';
  import NumberField from '../workbench/NumberField.svelte';
  import { phrasesIn } from '../workbench/phrases';
  import SaveRow from '../workbench/SaveRow.svelte';
  import TextChoice from '../workbench/TextChoice.svelte';
  import StepList from './StepList.svelte';

  const { app, stage }: { app: AppState; stage: Stage } = $props();
  // svelte-ignore state_referenced_locally
  const draft = draftOf(`lesson ${app.reference}`, () => ({
    title: '',
    first: null as number | null,
    last: null as number | null,
    steps: [] as Step[],
    privacy: 'masked' as Privacy,
    phrases: '',
  }));
  const work = $derived(draft.work);
  const calls = $derived(stage.session.calls.length);
  let isPreviewing = $state(false);

  const plan: Plan = $derived({
    privacy: work.privacy,
    phrases: phrasesIn(work.phrases),
    title: work.title,
    calls: [work.first ?? 1, work.last ?? calls],
    steps: work.steps,
  });
</script>

<aside aria-label="Make a lesson">
  <header>
    <h2>Make a lesson</h2>
    <button class="link" onclick={() => app.leaveTool()}>Close</button>
  </header>
  {#if calls === 0}
    <p class="form quiet">A lesson needs a call. The first one appears when the model replies.</p>
  {:else if draft.isLoaded}
    <div class="form">
      {#if draft.isRestored}
        <p class="quiet">
          Your work from last time is back. <button class="link" onclick={draft.discard}>
            Start afresh
          </button>
        </p>
      {/if}
      <input
        class="field"
        type="text"
        aria-label="The lesson’s title"
        placeholder="The lesson’s title"
        bind:value={draft.work.title}
      />
      <div class="controls-row">
        Calls
        <NumberField
          label="The first call"
          value={work.first}
          least={1}
          most={calls}
          placeholder="1"
          onchange={(call) => (work.first = call)}
        />
        to
        <NumberField
          label="The last call"
          value={work.last}
          least={1}
          most={calls}
          placeholder={String(calls)}
          onchange={(call) => (work.last = call)}
        />
      </div>
      <p class="quiet">A call brings along all the earlier text that it sent.</p>
      <StepList {stage} bind:steps={draft.work.steps} />
      <TextChoice bind:privacy={draft.work.privacy} bind:phrases={draft.work.phrases} />
      <Fault message={draft.error} />
    </div>
    <button class="button primary" data-test="preview" onclick={() => (isPreviewing = true)}>
      Preview and save…
    </button>
  {/if}
</aside>

{#if isPreviewing}
  <Sheet title="Exactly what will leave the machine" wide onclose={() => (isPreviewing = false)}>
    <div class="saving">
      <FilePreview request={plan} ask={exporting.previewLesson} --preview-height="50vh" />
      <SaveRow
        name="session.ctxlesson"
        action="Save the lesson"
        onsave={(path) => exporting.saveLesson(plan, path)}
      />
    </div>
  </Sheet>
{/if}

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

  .form,
  .saving {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    gap: 0.5rem;
    font-size: var(--modest);
  }

  .form {
    flex: 1 1 0;
    margin: 0 -0.9rem;
    padding: 0.25rem 0.9rem;
    overflow-y: auto;
  }
</style>
