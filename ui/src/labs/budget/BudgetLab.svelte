<script lang="ts">
  import type { AppState } from '../../app-state.svelte';
  import type { MeasuredFolder, Policy } from '../../backend';
  import { labs } from '../../backend/tools';
  import type { Stage } from '../../session/stage.svelte';
  import DraftNotice from '../../workbench/DraftNotice.svelte';
  import Fault from '../../workbench/Fault.svelte';
  import { latest } from '../../workbench/latest.svelte';
  import NumberField from '../../workbench/NumberField.svelte';
  import SaveRow from '../../workbench/SaveRow.svelte';
  import { labDraft } from '../lab-draft';
  import LabSheet from '../LabSheet.svelte';
  import Task from '../Task.svelte';
  import FolderTask from './FolderTask.svelte';
  import Limits from './Limits.svelte';
  import TenantTable from './TenantTable.svelte';

  const QUESTIONS = [
    'Which tenant was furthest from your guess, and why?',
    'Which limit breaks first? What would you do at that call?',
  ];

  const { app, stage }: { app: AppState; stage: Stage } = $props();
  // svelte-ignore state_referenced_locally
  const draft = labDraft('lab budget', stage, `lab budget ${app.reference}`, () => ({
    call: null as number | null,
    guesses: {} as Record<string, number | null>,
    isFilled: false,
    policy: { limits: {} } as Policy,
    folder: null as MeasuredFolder | null,
  }));
  const work = $derived(draft.work);
  const asked = latest(
    () => ({
      call: work.call,
      policy: work.policy,
      folder: work.folder,
      revision: stage.session.latest.revision,
    }),
    labs.budget,
  );
  const sheet = $derived(asked.value);
  const hasLimits = $derived(Object.keys(work.policy.limits).length > 0);

  function showCall(call: number): void {
    stage.view = 'sequence';
    stage.playhead.jumpTo(call - 1);
    app.leaveTool();
  }
</script>

<LabSheet
  {app}
  {stage}
  lab="budget"
  questions={QUESTIONS}
  result={sheet && hasLimits ? sheet.result : null}
>
  <DraftNotice {draft} />
  <Fault message={asked.error} />
  {#if sheet && draft.isLoaded}
    <Task
      title="Fill in the tenant table"
      hint="Guess each tenant’s tokens first. The table opens on the session’s largest call."
    >
      <div class="controls-row">
        Call
        <NumberField
          label="The call"
          value={work.call}
          least={1}
          most={stage.session.calls.length}
          placeholder={String(sheet.call)}
          onchange={(call) => (work.call = call)}
        />
        of {stage.session.calls.length}
        <button
          class="button"
          data-test="fill"
          disabled={work.isFilled}
          onclick={() => (work.isFilled = true)}
        >
          Measure it
        </button>
      </div>
      <TenantTable {stage} {sheet} isFilled={work.isFilled} bind:guesses={draft.work.guesses} />
    </Task>
    <FolderTask
      format={stage.session.latest.format}
      checks={sheet.checks}
      bind:measured={draft.work.folder}
    />
    <Task
      title="Set a limit for each tenant"
      hint="Each call of the session is held against your limits."
    >
      {#if work.isFilled}
        <Limits {stage} {sheet} bind:policy={draft.work.policy} onshow={showCall} />
        <details>
          <summary>Check a project against this policy in CI</summary>
          <p>
            Save it in the project’s folder as <code>ctxview-policy.json</code>.
            <code>ctxview budget .</code> then fails when the files exceed it.
          </p>
          <SaveRow
            document={{ kind: 'policy', policy: work.policy }}
            title="ctxview-policy"
            extension="json"
            action="Save the policy"
            disabled={!hasLimits}
          />
        </details>
      {:else}
        <p class="quiet">Measure the tenant table first.</p>
      {/if}
    </Task>
  {:else if asked.isCurrent && !sheet}
    <p>This session has no calls yet. The lab starts when the model has replied.</p>
  {/if}
</LabSheet>

<style>
  details p {
    margin: 0.4rem 0;
  }
</style>
