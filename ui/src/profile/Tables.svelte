<!-- What stands under the charts, and the tabs that choose it. -->
<script lang="ts">
  import type { Agents, BlockId, Profile, ProfileTable } from '../backend';
  import { CopyButton, tablesIn } from '../controls';
  import { display } from '../draw';
  import { keysOf } from '../lists';
  import { getLinks } from '../links';
  import { groupingOf, TABLES, type Needs } from '../session';
  import AgentTable from './AgentTable.svelte';
  import BillTable from './BillTable.svelte';
  import Compactions from './Compactions.svelte';
  import GroupTable from './GroupTable.svelte';

  interface Props extends Needs<'session' | 'viewState' | 'playhead' | 'selection'> {
    profile: Profile;
    agents: Agents | null;
    litBlocks: readonly BlockId[];
  }

  let {
    session,
    viewState,
    playhead,
    selection,
    profile,
    agents,
    litBlocks = $bindable(),
  }: Props = $props();
  const links = getLinks();
  const { table } = $derived(viewState);
  const by = $derived(groupingOf(table));
  const isCompacted = $derived(session.calls.some((call) => call.compacted));
  let body = $state<HTMLElement>();

  function isOffered(each: ProfileTable): boolean {
    if (each === table) return true;
    if (each === 'compactions') return isCompacted;
    return each !== 'agents' || Boolean(agents?.children.length);
  }
</script>

<nav class="baseline rigid modest one-line" aria-label="Tables">
  {#if display.presenting}
    <h2 class="regular">
      {by ? `What was sent most, by ${by === 'server' ? TABLES[by] : by}` : TABLES[table]}
    </h2>
  {:else}
    <h2 class="regular">Sent most, by</h2>
    {#each keysOf(TABLES).filter(isOffered) as each (each)}
      <button
        class={['underlined-tab', { 'at-end': each === 'bill' }]}
        data-table={each}
        aria-current={each === table}
        onclick={() => links.follow({ table: each, select: null })}
      >
        {TABLES[each]}
      </button>
    {/each}
    <CopyButton
      what="the table"
      content={() => (body && tablesIn(body)) || (body?.innerText ?? '')}
    />
  {/if}
</nav>
{#key table}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <section
    class="body modest"
    data-test="table"
    data-shown={table}
    aria-label={TABLES[table]}
    tabindex="0"
    bind:this={body}
  >
    {#if by}
      <GroupTable {session} {viewState} {selection} {by} bind:litBlocks />
    {:else if table === 'bill'}
      <BillTable {profile} />
    {:else if table === 'compactions'}
      <Compactions {session} {playhead} />
    {:else if agents}
      <AgentTable {session} {selection} {agents} />
    {/if}
  </section>
{/key}

<style>
  nav {
    flex-wrap: wrap;
    gap: 0 0.65rem;
    margin-top: 0.35rem;
    border-bottom: 1px solid var(--line);
  }

  .underlined-tab {
    padding: 0.2rem 0 0.3rem;
  }

  .body {
    flex: 1 1 0;
    min-height: 6rem;
    margin-right: -0.7rem;
    padding: 0 0.7rem 0.4rem 0;
    overflow: auto;
    outline-offset: -0.14rem;
  }

  .body :global(:is(th, td)) {
    padding: 0.17rem 0.45rem;
  }

  .body :global(th:not(.number)) {
    text-align: left;
  }

  .body :global(tbody th) {
    font-weight: 500;
  }

  .body :global(thead th) {
    position: sticky;
    top: 0;
    z-index: 1;
    padding-top: 0.35rem;
    background: var(--page);
  }

  /* The column of names takes what the numbers leave. */
  .body :global(.name) {
    width: 100%;
    max-width: 0;
  }

  /* The rows come after the chart, which must not change its size then. */
  :global([data-presenting]) .body {
    flex: none;
    min-height: 10.2rem;
    overflow: visible;
  }
</style>
