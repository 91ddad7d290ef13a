<!-- Only what a chat shows: the person's words and the model's. -->
<script lang="ts">
  import Fit from '../draw/Fit.svelte';
  import { layerOf } from '../layout/layers';
  import type { Needs } from '../session/viewer.svelte';
  import { MOST_ROWS, openingsOf } from './messages';

  const { session, selection, frame }: Needs<'session' | 'selection' | 'frame'> = $props();
  const block = $derived(session.block);
  const said = $derived(
    [...frame.sequence, ...frame.call.reply].filter((id) => layerOf(block(id).category) === 1),
  );
  const shown = $derived(said.slice(-MOST_ROWS));
  const opening = openingsOf(() => shown);
</script>

<Fit keep="end" before={said.length - shown.length} --gap="0.7rem">
  {#each shown as id (id)}
    <div class={['turn', block(id).category]} data-lit={selection.isLit(id)}>
      <button aria-pressed={selection.block === id} onclick={() => selection.toggle(id)}>
        <strong>{block(id).category === 'user' ? 'You' : 'Assistant'}</strong>
        <span>{opening(id) || block(id).label}</span>
      </button>
    </div>
  {:else}
    <p class="quiet">Nothing in this call would show in a chat.</p>
  {/each}
</Fit>

<style>
  .turn {
    display: flex;
    width: min(100%, 46rem);
    margin: 0 auto;
  }

  button {
    max-width: 82%;
    padding: 0.6rem 1rem;
    border: 1px solid var(--line);
    border-radius: 1rem 1rem 1rem 0.2rem;
    background: var(--card);
    font-size: 1.15rem;
    line-height: 1.35;
    overflow-wrap: anywhere;
  }

  .user button {
    margin-left: auto;
    border-radius: 1rem 1rem 0.2rem;
    background: var(--chosen);
  }

  [aria-pressed='true'] {
    box-shadow: inset 0 0 0 0.16rem var(--accent);
  }

  span {
    white-space: pre-line;
  }

  strong {
    display: block;
    color: var(--quiet);
    font-size: var(--small);
  }
</style>
