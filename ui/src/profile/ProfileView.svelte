<!-- A whole session: where its tokens and its money went. -->
<script lang="ts">
  import { ask, type Agents, type BlockId, type Profile } from '../backend';
  import { display } from '../draw';
  import type { Calls } from '../layout';
  import { pause } from '../query.svelte';
  import { sessionQuery, type Needs } from '../session';
  import CostChart from './CostChart.svelte';
  import Headlines from './Headlines.svelte';
  import LayerChart from './LayerChart.svelte';
  import LayerHeading from './LayerHeading.svelte';
  import Prompts from './Prompts.svelte';
  import Tables from './Tables.svelte';

  /** Finding the sub-agents lists a folder, which is too slow for each line of a live log. */
  const AGENTS_MILLISECONDS = 1500;

  type Props = Needs<'session' | 'viewState' | 'playhead' | 'selection' | 'eviction'> & {
    ongo: () => void;
  };

  const { session, viewState, playhead, selection, eviction, ongo }: Props = $props();
  // These outlast the moments in which a live session is counted.
  let profile = $state.raw<Profile | null>(null);
  let agents = $state.raw<Agents | null>(null);
  let agentsDue = 0;
  /** What a row of the table, or a prompt, stands for while it is pointed at or chosen. */
  let litBlocks = $state.raw<readonly BlockId[]>([]);
  let litCalls = $state.raw<Calls | null>(null);
  let pointed = $state.raw<{ call: number; owner: number } | null>(null);

  sessionQuery(
    () => (session.isCounting ? null : { range: viewState.range }),
    (query) => ask('profile', query),
    { onanswer: (answer) => (profile = answer) },
  );
  const hasProfile = $derived(profile !== null);
  sessionQuery(
    () => (hasProfile && !session.isCounting ? {} : null),
    async (query) => {
      await pause(agentsDue - performance.now());
      agentsDue = performance.now() + AGENTS_MILLISECONDS;
      return ask('agents', query);
    },
    { onanswer: (answer) => (agents = answer) },
  );

  const calls: Calls | null = $derived.by(() => {
    if (!profile) return null;
    const end = Math.min(profile.first_call + profile.totals.calls, session.calls.length);
    return end > profile.first_call ? { first: profile.first_call, end } : null;
  });
  const { table } = $derived(viewState);
  const hasLayers = $derived(!display.presenting || (table !== 'agents' && table !== 'bill'));
  const hasCosts = $derived(!display.presenting || table === 'bill');
</script>

{#if profile && calls}
  <div class="profile fills">
    {#if !display.presenting}
      <Prompts {session} {viewState} {playhead} prompts={profile.prompts} bind:litCalls />
    {/if}
    <div class="main column">
      <Headlines {viewState} {profile} {agents} />
      {#if hasLayers}
        <LayerHeading {session} {viewState} {eviction} {profile} {calls} {pointed} {ongo} />
        <LayerChart
          {session}
          {playhead}
          {calls}
          {litCalls}
          litBlocks={[...litBlocks, ...selection.lit]}
          bind:pointed
        />
      {/if}
      {#if hasCosts && profile.totals.cost !== null}
        <CostChart {viewState} {calls} bill={profile.bill} />
      {/if}
      <Tables {session} {viewState} {playhead} {selection} {profile} {agents} bind:litBlocks />
    </div>
  </div>
{:else}
  <p class="waiting quiet grows">
    {playhead.frame ? 'Counting tokens…' : 'There is nothing to add up before the first call.'}
  </p>
{/if}

<style>
  .profile {
    display: flex;
  }

  .main {
    --axis: 3.3rem;
    flex: 1 1 0;
    min-width: 0;
    padding: 0.5rem var(--margin) 0;
    container: profile / inline-size;
  }

  :global([data-presenting]) .main {
    --axis: 3.6rem;
  }

  @container screen (width < 46rem) {
    .profile {
      flex-direction: column-reverse;
    }
  }
</style>
