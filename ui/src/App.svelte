<script lang="ts">
  import { onMount } from 'svelte';

  import { AppState } from './app-state.svelte';
  import { appearance } from './appearance/appearance.svelte';
  import { desktop } from './backend';
  import SessionScreen from './chrome/SessionScreen.svelte';
  import Sheets from './chrome/Sheets.svelte';
  import { watchType } from './draw/type.svelte';
  import Home from './home/Home.svelte';
  import { NO_NOTES, notesOf } from './presenter/speaker-notes';
  import { handleKey } from './session/keys';
  import Workbench from './workbench/Workbench.svelte';

  const app = new AppState();
  const presenter = app.presenter;
  /** Null until its words are masked as they should be. */
  const stage = $derived(
    app.stage?.session.latest.privacy === presenter.privacy ? app.stage : null,
  );
  /** Whatever was drawn from other words, or another thread, is made anew. */
  const wording = $derived(`${presenter.privacy} ${stage?.session.latest.thread}`);

  onMount(() => {
    void appearance.load();
    void app.start();
    return watchType();
  });

  $effect(() => appearance.apply(presenter.on));

  $effect(() => {
    if (stage?.playhead.scrubbing) return;
    void desktop?.publishNotes({ ...(stage ? notesOf(stage) : NO_NOTES), blank: presenter.blank });
  });

  /** A control that kept the focus after a mouse click would swallow the space bar. */
  function releaseFocus(event: MouseEvent): void {
    const focused = document.activeElement;
    if (
      stage &&
      event.detail > 0 &&
      focused instanceof HTMLButtonElement &&
      !focused.closest('dialog')
    )
      focused.blur();
  }
</script>

<svelte:window onkeydowncapture={(event) => handleKey(event, app)} onclick={releaseFocus} />

<div class="all" inert={presenter.blank}>
  <Workbench {app} {stage}>
    {#if stage}
      {#key stage}{#key wording}<SessionScreen {app} {stage} />{/key}{/key}
    {:else if !app.stage && desktop}
      <Home {app} />
    {/if}
  </Workbench>
</div>

<Sheets {app} {stage} />

{#if presenter.blank}
  <div class="blank" role="status" aria-label="The screen is blank. B brings it back."></div>
{:else if app.notice && !presenter.on}
  <div class="toast" role="alert">
    <p>{app.notice}</p>
    <button class="button" onclick={() => (app.notice = '')}>Close</button>
  </div>
{:else if app.opening}
  <div class="toast" role="status"><p>Opening…</p></div>
{/if}

{#if app.dragging}<div class="dragging">Drop it to open it</div>{/if}

<style>
  .all {
    height: 100%;
  }

  .blank {
    position: fixed;
    z-index: 9;
    inset: 0;
    background: #000;
    cursor: none;
  }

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
    background: var(--page);
    font-size: 2rem;
    font-weight: 700;
  }
</style>
