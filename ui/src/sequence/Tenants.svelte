<script lang="ts">
  import type { CallView } from '../backend';
  import Swatch from '../draw/Swatch.svelte';
  import { estimate, share } from '../format';
  import type { Session } from '../session/session.svelte';

  const { session, call }: { session: Session; call: CallView } = $props();

  // A tenant that appears anywhere keeps its line, so that the table stands still.
  const tenants = $derived(
    session.latest.session.tenants
      .map((tenant, index) => ({ ...tenant, index }))
      .filter(({ index }) => session.calls.some((each) => each.tenants[index])),
  );
  const remainder = $derived(call.remainder);
  const whole = $derived(Math.max(call.tokens, call.counted));
</script>

<table>
  <thead>
    <tr class="heading">
      <th>Tenant</th>
      <th class="controller">Set by</th>
      <th class="number">Tokens</th>
      <th class="number">Share</th>
    </tr>
  </thead>
  <tbody>
    {#each tenants as { name, controller, swatch, index } (index)}
      {const tokens = $derived(call.tenants[index] ?? 0)}
      <tr class={{ quiet: tokens === 0 }}>
        <th scope="row"><span><Swatch paint={swatch ?? 'role_labels'} />{name}</span></th>
        <td class="controller quiet">{controller}</td>
        <td class="number figure">{tokens > 0 ? estimate(tokens) : '–'}</td>
        <td class="number figure quiet">{tokens > 0 ? share(tokens, whole) : ''}</td>
      </tr>
    {/each}
    {#if remainder}
      <tr title={remainder.note}>
        <th scope="row">
          <span>
            <Swatch paint="remainder" />{remainder.unlogged
              ? 'Not in this log'
              : 'Counting difference'}
          </span>
        </th>
        <td class="controller"></td>
        <td class="number figure">
          {remainder.tokens === null ? 'unknown' : estimate(remainder.tokens)}
        </td>
        <td class="number figure quiet">
          {remainder.tokens === null || remainder.tokens < 0 ? '' : share(remainder.tokens, whole)}
        </td>
      </tr>
    {/if}
  </tbody>
</table>
{#if remainder && (remainder.unlogged || (remainder.tokens ?? 0) < 0)}
  <p class="quiet">
    {remainder.unlogged
      ? `Not logged: ${remainder.note}.`
      : `Here ${remainder.note}. Shares are of that sum.`}
  </p>
{/if}

<style>
  table {
    width: 100%;
    border-collapse: collapse;
    font-size: 0.95rem;
    white-space: nowrap;
  }

  th,
  td {
    height: 1.32rem;
    padding: 0;
    text-align: left;
  }

  .controller {
    padding-left: 0.6rem;
  }

  tbody th {
    font-weight: 450;
  }

  th span {
    display: flex;
    align-items: center;
    gap: 0.5rem;
  }

  .number {
    width: 4.6rem;
    padding-left: 0.45rem;
    text-align: right;
  }

  td.number {
    font-size: 0.92rem;
  }

  p {
    margin-top: 0.2rem;
    font-size: 0.8rem;
  }

  @media (max-aspect-ratio: 3/2) {
    table,
    td.number {
      font-size: 0.86rem;
    }

    .number {
      width: auto;
    }
  }

  @media (max-width: 780px) {
    .controller {
      display: none;
    }
  }
</style>
