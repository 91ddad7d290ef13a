<!-- Only what a chat shows: the person's words and the model's. -->
<script lang="ts">
  import { Fit } from '../draw';
  import { layerOf } from '../layout';
  import type { Needs } from '../session';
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
      <button
        class="card wraps large"
        aria-pressed={selection.block === id}
        onclick={() => selection.toggle(id)}
      >
        <strong class="small quiet">{block(id).category === 'user' ? 'You' : 'Assistant'}</strong>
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
    border-radius: 1rem 1rem 1rem 0.2rem;
    line-height: 1.35;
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
  }
</style>
