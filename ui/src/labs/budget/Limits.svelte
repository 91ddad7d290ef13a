<script lang="ts">
  import type { BudgetSheet, Policy } from '../../backend';
  import { NumberField } from '../../controls';
  import { atLeast, integer } from '../../format';
  import type { Needs } from '../../session';
  import TenantName from './TenantName.svelte';

  interface Props extends Needs<'session'> {
    sheet: BudgetSheet;
    policy: Policy;
    onshow: (call: number) => void;
  }

  let { session, sheet, policy = $bindable(), onshow }: Props = $props();
  const isReported = $derived(session.calls.every((call) => call.reported));
  const hasFiles = (key: string): boolean =>
    sheet.checks.some((check) => check.tenant === key && check.tokens > 0);

  function setLimit(key: string, limit: number | null): void {
    const others = Object.entries(policy.limits).filter(([other]) => other !== key);
    policy = { limits: Object.fromEntries(limit === null ? others : [...others, [key, limit]]) };
  }
</script>

<table class="data limits">
  <thead>
    <tr>
      <th scope="col">Category</th>
      <th scope="col" class="number">At most, in this session</th>
      <th scope="col" class="number">Your limit</th>
      <th scope="col" class="verdict">First call over it</th>
    </tr>
  </thead>
  <tbody>
    {#each sheet.lines.filter(({ key, most }) => most > 0 || hasFiles(key)) as { key, name, most, limit, is_incomplete: isIncomplete, broken_at: broken } (key)}
      <tr data-tenant={key}>
        <TenantName {session} {name} />
        <td class="number">
          {key === 'total' && isReported ? integer(most) : atLeast(most, isIncomplete)}
        </td>
        <td class="number">
          <NumberField
            label="Your limit: {name}"
            value={policy.limits[key] ?? null}
            onchange={(tokens) => setLimit(key, tokens)}
          />
        </td>
        <td class="verdict">
          {#if broken !== null}
            <button class="link alert" onclick={() => onshow(broken)}>Call {broken}</button>
          {:else if limit !== null}{isIncomplete ? 'The log cannot tell' : 'None'}{/if}
        </td>
      </tr>
    {/each}
  </tbody>
</table>

<style>
  table .verdict {
    padding-left: 2rem;
  }

  .link {
    color: var(--alert);
  }
</style>
