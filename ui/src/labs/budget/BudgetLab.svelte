<script lang="ts">
  import type { MeasuredFolder, Policy } from '../../backend';
  import { ErrorMessage, NumberField } from '../../controls';
  import { desktopAnswerTo, DraftNotice, SaveRow } from '../../tools';
  import { labDraft, type LabProps } from '../lab';
  import LabSheet from '../LabSheet.svelte';
  import Task from '../Task.svelte';
  import FolderTask from './FolderTask.svelte';
  import Limits from './Limits.svelte';
  import TenantTable from './TenantTable.svelte';

  const QUESTIONS = [
    'Which category was furthest from your guess, and why?',
    'Which limit breaks first? What would you do at that call?',
  ];

  const { session, reference, onshow, onclose }: LabProps = $props();
  // svelte-ignore state_referenced_locally
  const draft = labDraft('lab budget', session, `lab budget ${reference}`, () => ({
    call: null as number | null,
    guesses: {} as Record<string, number | null>,
    isFilled: false,
    policy: { limits: {} } as Policy,
    folder: null as MeasuredFolder | null,
  }));
  const work = $derived(draft.work);
  const asked = desktopAnswerTo('budget_sheet', () => {
    void session.latest.revision;
    return { work: { call: work.call, policy: work.policy, folder: work.folder } };
  });
  const sheet = $derived(asked.value);
  const hasLimits = $derived(Object.keys(work.policy.limits).length > 0);
</script>

<LabSheet
  {session}
  {onclose}
  lab="budget"
  questions={QUESTIONS}
  result={sheet && hasLimits ? sheet.result : null}
>
  <DraftNotice {draft} />
  <ErrorMessage message={asked.error} />
  {#if sheet && draft.isLoaded}
    <Task
      title="Fill in the table of categories"
      hint="Guess each category’s tokens first. The table opens on the session’s largest call."
    >
      <div class="controls-row">
        Call
        <NumberField
          label="The call"
          bind:value={work.call}
          least={1}
          most={session.calls.length}
          placeholder={String(sheet.call)}
        />
        of {session.calls.length}
        <button
          class="button"
          data-test="fill"
          disabled={work.isFilled}
          onclick={() => (work.isFilled = true)}
        >
          Measure it
        </button>
      </div>
      <TenantTable {session} {sheet} isFilled={work.isFilled} bind:guesses={draft.work.guesses} />
    </Task>
    <FolderTask
      format={session.latest.format}
      checks={sheet.checks}
      bind:measured={draft.work.folder}
    />
    <Task
      title="Set a limit for each category"
      hint="Each call of the session is held against your limits."
    >
      {#if work.isFilled}
        <Limits {session} {sheet} bind:policy={draft.work.policy} {onshow} />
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
        <p class="quiet">Measure the table of categories first.</p>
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
