<!-- Where each harness keeps its logs, for a browser, which may not look by itself. -->
<script lang="ts">
  import type { Browser, LogPlace } from '../backend';
  import { CopyButton } from '../controls';
  import { query } from '../query.svelte';

  const { browser, onchosen }: { browser: Browser; onchosen?: () => void } = $props();
  const places = query(
    () => browser,
    (asked) => asked.logPlaces(),
  );

  async function choose(place: LogPlace): Promise<void> {
    if (await browser.choose(place)) onchosen?.();
  }
</script>

<section class="stack modest" data-test="log-places">
  <p>
    <strong>Where are my sessions?</strong> Copy your agent’s path, and choose Open.
    {browser.howToPaste}
  </p>
  <table class="data">
    <tbody>
      {#each places.value ?? [] as place (place.harness)}
        <tr>
          <th scope="row">{place.harness}</th>
          <td class="wraps">
            <code>{place.folder}</code>
            {#if place.database}<br />
              <span class="quiet">
                Choose {place.database}, and {place.database}-wal if it is there.
              </span>
            {/if}
          </td>
          <td>
            <CopyButton
              what="the path of {place.harness}"
              class="link"
              content={() => place.folder}
            />
          </td>
          <td>
            <button
              class="link"
              aria-label="Open the sessions of {place.harness}"
              onclick={() => choose(place)}
            >
              Open…
            </button>
          </td>
        </tr>
      {/each}
    </tbody>
  </table>
  <p class="quiet" data-test="following">
    A folder also brings a session’s sub-agents.
    {#if browser.canFollow}
      This browser follows a growing log. Where it refuses, the session says “Not live”.
      {browser.remembersFolders
        ? 'It remembers most folders that you open here.'
        : 'It forgets folders on a reload, because this page was opened from a disk.'}
    {:else}
      Here the browser gives files as they are when you choose them, and forgets them on a reload.
      To follow a growing log, open this page from your disk in Chrome or Edge, or use the desktop
      app.
    {/if}
  </p>
</section>

<style>
  section {
    padding-bottom: 1.2rem;
  }

  th,
  td:not(.wraps) {
    white-space: nowrap;
  }

  .wraps {
    width: 100%;
  }

  code {
    font-size: var(--small);
    user-select: all;
  }
</style>
