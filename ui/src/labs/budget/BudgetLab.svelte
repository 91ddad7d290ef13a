<script lang="ts">
  import { isDesktop } from '../../backend';
  import { ErrorMessage, NumberField } from '../../controls';
  import type { Needs } from '../../session';
  import { programAnswerTo, SaveRow } from '../../tools';
  import Section from '../Section.svelte';
  import { hasLimit, type BudgetDraft } from '../work';
  import FolderTask from './FolderTask.svelte';
  import Limits from './Limits.svelte';
  import TenantTable from './TenantTable.svelte';

  interface Props extends Needs<'session'> {
    work: BudgetDraft;
    /** Shows a call, from 1. */
    onshow: (call: number) => void;
  }

  let { session, work = $bindable(), onshow }: Props = $props();
  const asked = programAnswerTo('budget_sheet', () => {
    void session.latest.revision;
    return { work: { call: work.call, policy: work.policy, folder: work.folder, guesses: {} } };
  });
  const sheet = $derived(asked.value);
</script>

<ErrorMessage message={asked.error} />
{#if sheet}
  <Section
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
    <TenantTable {session} {sheet} isFilled={work.isFilled} bind:guesses={work.guesses} />
  </Section>
  {#if isDesktop}<FolderTask
      format={session.latest.format}
      checks={sheet.checks}
      bind:measured={work.folder}
    />{/if}
  <Section
    title="Set a limit for each category"
    hint="Each call of the session is held against your limits."
  >
    {#if work.isFilled}
      <Limits {session} {sheet} bind:policy={work.policy} {onshow} />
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
          disabled={!hasLimit(work)}
        />
      </details>
    {:else}
      <p class="quiet">Measure the table of categories first.</p>
    {/if}
  </Section>
{/if}

<style>
  details p {
    margin: 0.4rem 0;
  }
</style>
