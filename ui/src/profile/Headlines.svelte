<script lang="ts">
  import type { Agents, Profile } from '../backend';
  import { display } from '../draw';
  import { getLinks } from '../links';
  import type { Needs } from '../session';

  type Props = Needs<'viewState'> & { profile: Profile; agents: Agents | null };

  const { viewState, profile, agents }: Props = $props();
  const links = getLinks();
  const hasSum = $derived(!viewState.range && agents?.is_parent_open && agents.children.length);
</script>

<div class="headlines rigid" data-test="headlines">
  {#each profile.headlines as { figure, caption } (caption)}
    <p><strong>{figure}</strong> <span class="quiet modest">{caption}</span></p>
  {/each}
  {#if agents && hasSum}
    <p>
      <strong>{agents.headline.figure}</strong>
      <button class="to quiet modest" onclick={() => links.follow({ table: 'agents' })}>
        {agents.headline.caption}
      </button>
    </p>
  {/if}
</div>
{#if agents && !agents.is_parent_open}
  <p class="modest rigid">
    This is a sub-agent. Its prompts come from <button
      class="to"
      disabled={display.presenting}
      onclick={() => links.toThread(agents.parent_reference)}
    >
      its parent
    </button>.
  </p>
{/if}
{#if profile.notes.length > 0}
  <p class="quiet small rigid" data-test="notes">{profile.notes.join(' ')}</p>
{/if}

<style>
  .headlines {
    display: flex;
    flex-wrap: wrap;
    gap: 0.2rem clamp(0.9rem, 3cqw, 2.4rem);
  }

  .headlines p {
    display: grid;
    line-height: 1.15;
    white-space: nowrap;
  }

  strong {
    font-size: clamp(1.3rem, 3.3cqw, 1.9rem);
    font-weight: 800;
  }

  @container profile (width < 50rem) {
    .modest {
      font-size: var(--small);
    }
  }
</style>
