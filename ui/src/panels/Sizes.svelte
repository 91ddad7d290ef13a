<!-- The same session in windows of other sizes. -->
<script lang="ts">
  import { Fit, Meter } from '../draw';
  import { share } from '../format';
  import { getLinks, Linked } from '../links';
  import { panelAnswer, type Needs } from '../session';

  const { session, playhead }: Needs<'session' | 'playhead'> = $props();
  const links = getLinks();
  const answer = panelAnswer('sizes', () => playhead.last);
  const found = $derived(answer.value);
</script>

{#if found}
  <Fit --gap="0.6rem">
    {#each found.sizes as { label, window, first_overflow: overflow } (label)}
      <button class="size" onclick={() => links.toCall(overflow ?? found.peak_call)}>
        <strong class="number">{label}</strong>
        <span class={{ alert: overflow !== null }}>
          {overflow === null
            ? `fits, and fills ${share(found.peak, window)}`
            : `overflows at call ${overflow + 1}`}
        </span>
        <Meter
          share={found.peak / window}
          colour={overflow === null ? 'var(--ink)' : 'var(--alert)'}
        />
      </button>
    {/each}
    <p class="quiet">
      The peak is {session.size(found.peak, found.peak_reported)}, at <Linked
        text="call {found.peak_call + 1}"
      />.
    </p>
  </Fit>
{/if}

<style>
  .size {
    display: grid;
    grid-template-columns: 3.8rem minmax(0, 1fr);
    align-items: center;
    gap: 0.15rem 0.8rem;
  }

  strong {
    grid-row: span 2;
    font-size: 1.35rem;
  }
</style>
