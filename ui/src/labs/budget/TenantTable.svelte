<script lang="ts">
  import type { BudgetSheet } from '../../backend';
  import { NumberField } from '../../controls';
  import { atLeast, estimate, integer, share } from '../../format';
  import type { Needs } from '../../session';
  import TenantName from './TenantName.svelte';

  interface Props extends Needs<'session'> {
    sheet: BudgetSheet;
    isFilled: boolean;
    guesses: Record<string, number | null>;
  }

  let { session, sheet, isFilled, guesses = $bindable() }: Props = $props();
  const call = $derived(session.calls[sheet.call - 1]);
  const whole = $derived(call?.tokens ?? 0);
  const partlyLogged = $derived(
    sheet.lines
      .filter((line) => line.is_incomplete && line.most > 0 && line.key !== 'total')
      .map((line) => line.name),
  );
</script>

<table class="data tenants">
  <thead>
    <tr>
      <th scope="col">Category</th>
      <th scope="col">Set by</th>
      <th scope="col" class="number">Your guess</th>
      <th scope="col" class="number">Tokens</th>
      <th scope="col" class="number">Share</th>
    </tr>
  </thead>
  <tbody>
    {#each sheet.lines as { key, name, tokens, most, is_incomplete: isIncomplete }, at (key)}
      {#if most > 0}
        <tr data-tenant={key}>
          <TenantName {session} {name} />
          <td class="quiet">{session.tenants[at]?.controller}</td>
          <td class="number">
            <NumberField
              label="Your guess: {name}"
              value={guesses[key] ?? null}
              disabled={isFilled}
              onchange={(guess) => (guesses[key] = guess)}
            />
          </td>
          <td class="number tokens">
            {#if !isFilled}?{:else if key === 'total' && call?.reported}{integer(
                tokens,
              )}{:else}{atLeast(tokens, isIncomplete)}{/if}
          </td>
          <td class="number quiet">
            {isFilled && key !== 'total' && tokens > 0 ? share(tokens, whole) : ''}
          </td>
        </tr>
      {/if}
    {/each}
  </tbody>
</table>
{#if !isFilled && partlyLogged.length > 0}
  <p class="quiet" data-test="partly-logged">
    The log may hold only a part of these, so guess that part: {partlyLogged.join('; ')}.
  </p>
{/if}
{#each isFilled ? (call?.remainders ?? []) : [] as { name, tokens, note } (name)}
  <p class="quiet">{name}: {tokens === null ? 'unknown' : estimate(tokens)} ({note}).</p>
{/each}
