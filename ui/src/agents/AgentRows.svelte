<!-- Many sub-agents, a row each, at their parent's scale. -->
<script lang="ts">
  import type { Agents, Handover } from '../backend';
  import { CallStrip, display, Fit } from '../draw';
  import type { Needs } from '../session';

  interface Props extends Needs<'session'> {
    agents: Agents;
    hasTitles: boolean;
    onopen: (reference: string) => void;
  }

  const { session, agents, hasTitles, onopen }: Props = $props();
  const sizeOf = (passed: Handover | null): string => (passed ? session.size(passed.tokens) : '?');
</script>

<p class="row heading">
  <span>{agents.children.length + agents.more} sub-agents</span>
  <span class="number">↓ Went in</span>
  <span class="number">Fullest</span>
  <span class="number">↑ Came back</span>
</p>
<Fit after={agents.more} --gap="0.45rem" --strip="1rem">
  {#each agents.children as { agent, reference, went_in: wentIn, came_back: cameBack }, at (at)}
    {const name = $derived((hasTitles && agent.title) || `Sub-agent ${at + 1}`)}
    <section class="child">
      <p class="row">
        {#if display.presenting}
          <span class="clipped excerpt">{name}</span>
        {:else}
          <button class="link clipped excerpt" onclick={() => onopen(reference)}>{name}</button>
        {/if}
        <span class="number" title={wentIn?.excerpt}>{sizeOf(wentIn)}</span>
        <strong class="number">{session.size(agent.peak.tokens, agent.peak.reported)}</strong>
        <span class="number" title={cameBack?.excerpt}>{sizeOf(cameBack)}</span>
      </p>
      <CallStrip bar={agent.peak} scale={agents.scale} label="{name}: its largest call, by kind" />
    </section>
  {/each}
</Fit>

<style>
  .row {
    display: grid;
    grid-template-columns: minmax(0, 1fr) 7rem 6rem 8.5rem;
    margin-bottom: 0.1rem;
  }

  .heading {
    margin-bottom: -0.8rem;
  }

  .link {
    color: inherit;
  }
</style>
