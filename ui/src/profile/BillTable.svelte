<!-- What the tokens cost by kind, and the dearest calls, each with its reason. -->
<script lang="ts">
  import type { CostSource, Profile } from '../backend';
  import { display } from '../draw';
  import { integer, withShortPath } from '../format';
  import { getLinks } from '../links';
  import { showBilledCall } from './billed-call';
  import { PRESENTED_ROWS } from './rows';

  const SOURCES: Record<CostSource, string> = {
    recorded: 'recorded',
    computed: 'computed',
    simulated: 'simulated',
  };
  const FEW_CALLS = 10;

  const { profile }: { profile: Profile } = $props();
  const links = getLinks();
  const { charges, explained, missing_calls: missing } = $derived(profile.bill);
  let listsAll = $state(false);
  const listed = $derived(
    display.presenting
      ? explained.slice(0, PRESENTED_ROWS)
      : explained.filter(({ miss }, rank) => listsAll || rank < FEW_CALLS || miss),
  );
  const unlistedMisses = $derived(missing.length - explained.filter(({ miss }) => miss).length);
</script>

{#if charges.length > 0}
  <p class="charges" data-test="charges">
    {#each charges as { tokens, words, cost } (words)}
      <span>
        <strong>{cost ?? tokens}</strong>
        <span class="quiet">{cost ? `for ${tokens}` : 'tokens'} {words}</span>
      </span>
    {/each}
  </p>
{/if}
{#if listed.length > 0}
  <table>
    <thead>
      <tr class="heading">
        <th class="number" scope="col">Call</th>
        <th class="number" scope="col">Cost</th>
        {#if !display.presenting}<th scope="col">Source</th>{/if}
        <th class="name" scope="col">Why</th>
        {#if missing.length > 0}
          <th class="number" scope="col" title="The tokens that the cache could have served">
            Missed
          </th>
          <th class="number" scope="col" title="Beyond reading them from the cache, at list prices">
            Extra
          </th>
        {/if}
      </tr>
    </thead>
    <tbody>
      {#each listed as { call, cost, source, why, miss } (call)}
        {const change = $derived(miss?.change)}
        <tr>
          <th class="number" scope="row">
            <button class="to" onclick={() => showBilledCall(links, call, miss !== null)}>
              {integer(call + 1)}
            </button>
          </th>
          <td class="number"><strong>{cost ?? 'unknown'}</strong></td>
          {#if !display.presenting}<td class="quiet">{source && SOURCES[source]}</td>{/if}
          <td class={['name', { miss }]}>
            {why}{#if change}. It differs from
              <button
                class="to excerpt wraps"
                onclick={() => links.toBlock(change.block, change.call, { filter: 'cache' })}
              >
                {withShortPath(change.label)}
              </button> on{/if}
          </td>
          {#if missing.length > 0}
            <td class="number">{miss?.tokens}</td>
            <td class="number">{miss?.extra_cost}</td>
          {/if}
        </tr>
      {/each}
    </tbody>
  </table>
  {#if listed.length < explained.length && !display.presenting}
    <button class="link" onclick={() => (listsAll = true)}>More calls</button>
  {/if}
  {#if unlistedMisses > 0}
    <p class="quiet">
      {integer(unlistedMisses)} smaller misses are not listed. Drag across some calls to see theirs.
    </p>
  {/if}
{:else if charges.length === 0}
  <p class="quiet">{profile.notes[0]}</p>
{/if}

<style>
  p {
    margin-top: 0.35rem;
  }

  .charges {
    display: flex;
    flex-wrap: wrap;
    gap: 0.1rem 1.2rem;
  }

  tr {
    vertical-align: baseline;
  }

  .miss {
    color: var(--alert);
  }
</style>
