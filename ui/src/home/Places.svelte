<!-- The folders and files whose sessions are listed. -->
<script lang="ts">
  import { askProgram, browser, isDesktop } from '../backend';
  import { query } from '../query.svelte';

  type Props = { places: string[]; ondemonstrate: (folder: string) => void };

  const { places, ondemonstrate }: Props = $props();
  let forgotten = $state(0);
  const waiting = query(
    () => [places, forgotten],
    async () => (await browser?.waitingFolders()) ?? [],
  );
  const all = $derived([...new Set([...places, ...(waiting.value ?? [])])]);

  async function forget(place: string): Promise<void> {
    await askProgram('forget', { place });
    forgotten++;
  }
</script>

{#if all.length > 0}
  <h2 class="heading">{isDesktop ? 'Watching' : 'Chosen'}</h2>
  <ul>
    {#each all as place (place)}
      {const cut = $derived(Math.max(0, place.search(/[\\/][^\\/]+[\\/]?$/)))}
      <li class="small">
        <span class="place grows" title={place}>
          <span class="above clipped">{place.slice(0, cut)}</span><span class="clipped">
            {place.slice(cut)}
          </span>
        </span>
        {#if isDesktop}
          <button
            class="link"
            data-test="demonstrate"
            aria-label="Present this folder: {place}"
            title="Present this folder: wait for its next session"
            onclick={() => ondemonstrate(place)}
          >
            Present
          </button>
        {:else if !places.includes(place)}
          <button
            class="link rigid"
            data-test="open-again"
            onclick={() => browser?.openAgain(place)}
          >
            Open again
          </button>
        {/if}
        <button class="link" aria-label="Forget {place}" onclick={() => forget(place)}>
          Forget
        </button>
      </li>
    {/each}
  </ul>
{/if}

<style>
  h2 {
    margin: 1.8rem 0 0.5rem;
  }

  li {
    display: flex;
    justify-content: space-between;
    gap: 0.6rem;
    margin-bottom: 0.3rem;
  }

  .place {
    display: flex;
    min-width: 0;
  }

  /* The start of a path is cut first, since its end says more. */
  .above {
    flex-shrink: 1000;
  }
</style>
