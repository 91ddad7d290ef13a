<!-- What skills cost over the session, against keeping their bodies always on. -->
<script lang="ts">
  import type { FileState } from '../backend';
  import { colourOf, Fit, Meter, Swatch } from '../draw';
  import { count } from '../format';
  import { getLinks, Linked } from '../links';
  import { panelAnswer, type Needs } from '../session';

  const { session, selection, frame }: Needs<'session' | 'selection' | 'frame'> = $props();
  const links = getLinks();
  const answer = panelAnswer('skills', () => frame.index);
  const costs = $derived(answer.value);

  function story(state: FileState, loadedAt: number): string {
    if (state === 'not_yet') return 'its body is not loaded yet';
    return `its body came at call ${loadedAt + 1}${state === 'removed' ? ', and is gone' : ''}`;
  }
</script>

{#snippet entry(name: string, tokens: string, note: string, block: number | undefined)}
  <div class="entry" data-lit={selection.isLit(block)}>
    <Swatch paint="skills" />
    <button class="to clipped excerpt" onclick={() => block !== undefined && links.toBlock(block)}>
      <strong>{name}</strong>
    </button>
    <span class="number">{tokens}</span>
    <span class="note quiet"><Linked text={note} /></span>
  </div>
{/snippet}

{#snippet cost(name: string, tokens: number, most: number)}
  <p class="cost large">
    <span>{name}</span><strong class="number">{session.size(tokens)}</strong>
  </p>
  <Meter share={tokens / most} colour={colourOf('skills')} />
{/snippet}

{#if costs}
  <Fit after={costs.more} --gap="0.7rem">
    {#if costs.listing.length > 0}
      {const size = $derived(session.size(costs.listing_tokens))}
      {@render entry('The descriptions', size, 'sent with every call', costs.listing[0])}
    {:else}
      <p class="quiet">
        {costs.log_lacks_listing
          ? 'This log leaves the list of skills out.'
          : 'This call lists no skills.'}
      </p>
    {/if}
    {#if costs.bodies.length === 0}
      <p class="quiet">
        {costs.log_lacks_bodies
          ? 'The log shows no skill’s body, but it lacks a part of the dialogue.'
          : 'No skill’s body is loaded in this session.'}
      </p>
    {/if}
    {#each costs.bodies as { block, name, tokens, state, loaded_at: loadedAt } (block)}
      {const size = $derived(state === 'present' ? session.size(tokens) : '–')}
      {@render entry(name, size, story(state, loadedAt), block)}
    {/each}
    {#if costs.bodies.some(({ state }) => state !== 'not_yet')}
      <div class="costs card">
        <h3 class="heading">Bodies, over {count(costs.calls, 'call')}</h3>
        {@render cost('Loaded late', costs.paid, costs.always_on)}
        {@render cost('If always on', costs.always_on, costs.always_on)}
      </div>
    {/if}
  </Fit>
{/if}

<style>
  .costs {
    padding: 0.6rem 0.8rem 0.9rem;
  }

  .cost {
    display: flex;
    justify-content: space-between;
    margin: 0.6rem 0 0.2rem;
  }
</style>
