<!-- A parent and its sub-agents at one scale, with what went in and what came back. -->
<script lang="ts">
  import type { AgentSummary, Handover } from '../backend';
  import { CallStrip, display, Fit } from '../draw';
  import { count } from '../format';
  import { answerTo, type Needs } from '../session';
  import AgentRows from './AgentRows.svelte';

  /** More than these get one row each, so that all are seen together. */
  const MOST_IN_FULL = 2;

  type Props = Needs<'session' | 'selection'> & { onopen: (reference: string) => void };

  const { session, selection, onopen }: Props = $props();
  const answer = answerTo('agents', () => ({}));
  const agents = $derived(answer.value);
  const hasTitles = $derived(session.privacy !== 'structure');
</script>

{#snippet agent(kind: string, summary: AgentSummary, scale: number)}
  {const { title, peak, first, calls, total_sent: sent, reported } = $derived(summary)}
  <header class="baseline one-line">
    <h2 class="clipped excerpt grows">
      {#if hasTitles && title !== kind}<span class="quiet">{kind}</span>{/if}
      {hasTitles ? title : kind}
    </h2>
    <strong class="number">{session.size(peak.tokens, peak.reported)}</strong>
    <span class="quiet">at its fullest</span>
  </header>
  <CallStrip bar={peak} {scale} label="{kind}: its largest call, by kind" />
  <p class="quiet">
    Starts at {session.size(first, reported)}, makes {count(calls, 'call')}, and sends
    {session.size(sent, reported)} in all.
  </p>
{/snippet}

{#snippet handover(name: string, passed: Handover | null)}
  <div class="handover card wraps" data-lit={selection.isLit(passed?.block)}>
    <strong>{name}: {passed ? `${session.size(passed.tokens)} tokens` : 'not in the log'}</strong>
    <span class="excerpt">{passed?.excerpt}</span>
  </div>
{/snippet}

<div class="agents column fills">
  {#if agents}
    <section class="parent">{@render agent('Parent', agents.parent, agents.scale)}</section>
  {/if}
  {#if agents && agents.children.length > MOST_IN_FULL}
    <AgentRows {session} {agents} {hasTitles} {onopen} />
  {:else if agents}
    <Fit after={agents.more} --gap="1rem">
      {#each agents.children as child, at (at)}
        <section class="child">
          {@render handover('↓ Went in', child.went_in)}
          {@render handover('↑ Came back', child.came_back)}
          <div class="all-columns">
            {@render agent('Sub-agent', child.agent, agents.scale)}
            {#if !display.presenting}
              <button class="link modest" onclick={() => onopen(child.reference)}>
                Open this sub-agent
              </button>
            {/if}
          </div>
        </section>
      {:else}
        <p class="quiet">This session started no sub-agent whose log is here.</p>
      {/each}
    </Fit>
  {:else if answer.isCurrent && !session.isCounting}
    <p class="quiet">There is no agent to show before the first call.</p>
  {/if}
</div>

<style>
  .agents {
    gap: 1.2rem;
    padding: 0.7rem var(--margin) 0.4rem;
  }

  header {
    gap: 0.5rem;
    margin-bottom: 0.3rem;
  }

  h2 {
    font-size: 1.25rem;
  }

  header strong {
    font-size: 1.7rem;
    font-weight: 800;
  }

  section p {
    margin-top: 0.3rem;
  }

  .child {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: 0.8rem 1.3rem;
  }

  .handover {
    display: grid;
    align-content: start;
    gap: 0.2rem;
    padding: 0.5rem 0.8rem;
  }

  .handover strong {
    font-size: 1.15rem;
  }
</style>
