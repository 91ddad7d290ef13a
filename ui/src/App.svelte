<script lang="ts">
  import { onMount } from 'svelte';

  import { AppState } from './app.svelte';
  import SessionScreen from './chrome/SessionScreen.svelte';
  import { watchType } from './draw/type.svelte';
  import Home from './home/Home.svelte';

  const app = new AppState();

  onMount(() => {
    void app.start();
    return watchType();
  });
</script>

{#if app.stage}
  {#key app.stage}<SessionScreen stage={app.stage} onback={() => app.close()} />{/key}
{:else}
  <Home {app} />
{/if}

{#if app.notice}
  <div class="toast" role="alert">
    <p>{app.notice}</p>
    <button class="button" onclick={() => (app.notice = '')}>Close</button>
  </div>
{:else if app.opening}
  <div class="toast" role="status"><p>Opening…</p></div>
{/if}

{#if app.dragging}<div class="dragging">Drop it to open it</div>{/if}

<style>
  .toast {
    position: fixed;
    inset: auto 0 1.5rem;
    display: flex;
    align-items: center;
    gap: 1rem;
    width: fit-content;
    max-width: min(46rem, 92vw);
    margin: auto;
    padding: 0.8rem 1rem;
    border-radius: 0.5rem;
    background: var(--ink);
  }

  p {
    color: var(--card);
    overflow-wrap: anywhere;
    -webkit-user-select: text;
    user-select: text;
  }

  .dragging {
    position: fixed;
    inset: 0;
    display: grid;
    place-content: center;
    border: 0.4rem solid var(--accent);
    background: #f6f6f3e0;
    font-size: 2rem;
    font-weight: 700;
  }
</style>
