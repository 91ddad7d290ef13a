<!-- A parent and its sub-agents at one scale, with what went in, what came back, and their shares. -->
<script lang="ts">
  import type { Agents, AgentSummary, Handover } from '../backend';
  import { CallStrip, display } from '../draw';
  import { count, integer } from '../format';
  import { getLinks } from '../links';
  import type { Needs } from '../session';
  import { PRESENTED_ROWS } from './rows';

  /** With more than these, there is no room for the words that were handed over. */
  const MOST_IN_FULL = 2;
  const PAGE = 30;

  const { session, selection, agents }: Needs<'session' | 'selection'> & { agents: Agents } =
    $props();
  const links = getLinks();
  const isParentOpen = $derived(agents.is_parent_open);
  const hasCosts = $derived(agents.together.cost !== null);
  const hasSizes = $derived(!display.presenting || agents.children.length > MOST_IN_FULL);
  let listed = $derived(display.presenting ? 2 * PRESENTED_ROWS : PAGE);

  const nameOf = ({ title }: AgentSummary, plain: string): string =>
    (session.privacy !== 'structure' && title) || plain;
</script>

{#snippet size(passed: Handover | null)}
  {#if !passed}?{:else if isParentOpen && session.has(passed.block)}
    <button
      class="to"
      title={passed.excerpt}
      onclick={() => links.toBlock(passed.block, passed.first_call ?? undefined)}
    >
      {session.size(passed.tokens)}
    </button>
  {:else}{session.size(passed.tokens)}{/if}
{/snippet}

{#snippet named(agent: AgentSummary, name: string, reference: string | null)}
  <th class="name" scope="row" data-full={name}>
    {#if reference !== null && !display.presenting}
      <button
        class="to clipped excerpt"
        data-test="open-agent"
        title={name}
        onclick={() => links.toThread(reference)}
      >
        {name}
      </button>
    {:else}
      <p class="clipped excerpt">{name}</p>
    {/if}
    <CallStrip bar={agent.peak} scale={agents.scale} label="{name}: its largest call, by kind" />
  </th>
  <td class="number"><strong>{session.size(agent.peak.tokens, agent.peak.reported)}</strong></td>
{/snippet}

{#snippet sums({ calls, sent, cost, share }: AgentSummary)}
  <td class="number optional">{integer(calls)}</td>
  <td class="number">{sent}</td>
  {#if hasCosts}<td class="number">{cost ?? 'unknown'}</td>{/if}
  <td class="number optional">{share}</td>
{/snippet}

{#snippet handover(name: string, passed: Handover | null, holder: string)}
  <div class="handover card wraps" data-lit={selection.isLit(passed?.block)}>
    <strong>
      {name}: {passed ? `${holder} of ${session.size(passed.tokens)} tokens` : 'not in the log'}
    </strong>
    <span class="excerpt">{passed?.excerpt}</span>
  </div>
{/snippet}

<table style:--strip={agents.children.length > MOST_IN_FULL ? '0.6rem' : '1.5rem'}>
  <thead>
    <tr class="heading">
      <th class="name" scope="col">Agent</th>
      <th class="number" scope="col">Fullest</th>
      {#if hasSizes}
        <th class="number" scope="col" title="The parent’s whole tool call, with the task in it">
          ↓ In
        </th>
        <th class="number" scope="col" title="The parent’s whole block, with the answer in it">
          ↑ Back
        </th>
      {/if}
      <th class="number optional" scope="col">Calls</th>
      <th class="number" scope="col">Sent</th>
      {#if hasCosts}<th class="number" scope="col">Cost</th>{/if}
      <th class="number optional" scope="col" title="Of the {hasCosts ? 'cost' : 'tokens'}">
        Share
      </th>
    </tr>
  </thead>
  <tbody>
    <tr class="parent">
      {@render named(
        agents.parent,
        isParentOpen ? 'This thread' : nameOf(agents.parent, 'The parent'),
        isParentOpen ? null : agents.parent_reference,
      )}
      {#if hasSizes}<td></td><td></td>{/if}
      {@render sums(agents.parent)}
    </tr>
    {#each agents.children.slice(0, listed) as child, at (at)}
      <tr class="child">
        {@render named(
          child.agent,
          nameOf(child.agent, child.is_beside ? 'Side requests' : `Sub-agent ${at + 1}`),
          child.reference,
        )}
        {#if hasSizes && child.is_beside}
          <td class="number quiet small" colspan="2">side request</td>
        {:else if hasSizes}
          <td class="number">{@render size(child.went_in)}</td>
          <td class="number">{@render size(child.came_back)}</td>
        {/if}
        {@render sums(child.agent)}
      </tr>
    {/each}
  </tbody>
</table>
{#if agents.children.length > listed}
  <button class="link" onclick={() => (listed *= 4)}>
    {integer(agents.children.length - listed)} more
  </button>
{:else if agents.children.length === 0}
  <p class="quiet">This session started no sub-agent whose log is here.</p>
{:else if agents.children.length <= MOST_IN_FULL}
  {#each agents.children.filter((child) => !child.is_beside) as child, at (at)}
    <div class="handovers">
      {@render handover('↓ Went in', child.went_in, 'a tool call')}
      {@render handover('↑ Came back', child.came_back, 'a block')}
    </div>
  {/each}
{/if}
{#if agents.left_out > 0}
  <p class="quiet">
    {count(agents.left_out, 'sub-agent')} could not be read, or did not fit. No sum has them.
  </p>
{/if}

<style>
  th button {
    display: block;
    max-width: 100%;
  }

  .handovers {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: 1.3rem;
    margin: 0.6rem 0 0 1rem;
  }

  .handover {
    display: grid;
    align-content: start;
    gap: 0.2rem;
    padding: 0.5rem 0.8rem;
  }

  @container profile (width < 36rem) {
    .optional {
      display: none;
    }
  }
</style>
