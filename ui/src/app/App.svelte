<script lang="ts">
  import { onMount } from 'svelte';

  import { appearance } from '../appearance/appearance.svelte';
  import { askProgram, backend, isDesktop, isPage, isWeb, type AppEvent } from '../backend';
  import { watchDisplay } from '../draw';
  import Home from '../home/Home.svelte';
  import { messageOf } from '../query.svelte';
  import TalkCard from '../talk/TalkCard.svelte';
  import { AppState } from './app-state.svelte';
  import { followHistory } from './browser-history.svelte';
  import { handleKey, runCommand, runKey } from './keys';
  import { showAddress, writeAddress } from './page-address';
  import SessionScreen from './SessionScreen.svelte';
  import Sheets from './Sheets.svelte';
  import { notesFor } from './speaker-notes';
  import ToolFrame from './ToolFrame.svelte';

  const BACK_BUTTON = 3;

  const app = new AppState();
  const presenter = app.presenter;
  /** Null until the session is masked as it should be. */
  const viewer = $derived(app.viewer?.session.privacy === presenter.privacy ? app.viewer : null);
  /** The screen is made anew when the masking or the thread changes. */
  const screenKey = $derived(`${presenter.privacy} ${viewer?.session.latest.thread}`);

  /** Only an exported page has an address. */
  const pageViewer = $derived(isPage ? app.viewer : null);

  onMount(() => {
    void appearance.load();
    backend.start(receive).then(
      (courses) => (app.library.courses = courses),
      (cause) => (app.notice = messageOf(cause)),
    );
    if (!isPage) {
      void askProgram('bundled_talks', {}).then((all) => (app.library.talks = all));
      void askProgram('bundled_labs', {}).then((all) => (app.library.labs = all));
    }
    return watchDisplay();
  });

  $effect(() => appearance.apply(presenter.on, app.isBesidePicture));
  $effect(() => (pageViewer ? writeAddress(pageViewer) : undefined));

  $effect(() => {
    if (isPage || viewer?.playhead.scrubbing) return;
    void askProgram('publish_notes', { notes: notesFor(app, viewer) });
  });

  if (isWeb) followHistory(app);

  function receive(event: AppEvent): void {
    if (event.type === 'command') runCommand(app, event.command);
    else if (event.type === 'key') runKey(app, event.key);
    else app.receive(event);
  }

  /** A control that kept the focus after a mouse click would swallow the space bar. */
  function releaseFocus(event: MouseEvent): void {
    const focused = document.activeElement;
    if (!viewer || event.detail === 0 || !(focused instanceof HTMLButtonElement)) return;
    if (!focused.closest('dialog')) focused.blur();
  }
</script>

<svelte:window
  onkeydowncapture={(event) => handleKey(event, app)}
  onclick={releaseFocus}
  onmouseup={({ button }) => isDesktop && button === BACK_BUTTON && runKey(app, 'browserback')}
  onpopstate={() => pageViewer && showAddress(pageViewer)}
/>

<div class="all" inert={presenter.blank}>
  <ToolFrame {app} {viewer}>
    {#if viewer}
      {#key viewer}{#key screenKey}<SessionScreen {app} {viewer} />{/key}{/key}
    {:else if import.meta.env.MODE !== 'page' && !app.viewer && app.talk?.isOnScreen}
      <TalkCard
        player={app.talk}
        {presenter}
        onpresent={() => app.present()}
        onedit={() => app.editTalk()}
        onend={() => app.endTalk()}
      />
    {:else if !app.viewer && !isPage}
      <Home
        library={app.library}
        isMasked={presenter.privacy !== 'full'}
        onopen={(reference) => app.open(reference)}
        onedit={(reference) => app.edit(reference)}
        ontool={(tool) => (app.tool = tool)}
        ontalk={(talk) => app.startTalk(talk)}
        ondemonstrate={(folder) => app.demonstrate(folder)}
        onunmask={() => presenter.unmask()}
        onappearance={() => (app.sheet = 'appearance')}
      />
    {/if}
  </ToolFrame>
</div>

<Sheets bind:sheet={app.sheet} problems={viewer?.session.latest.session.problems} />

{#if presenter.blank}
  <div class="blank" role="status" aria-label="The screen is blank. B brings it back."></div>
{:else if app.notice && !presenter.on}
  <div class="toast inline" role="alert">
    <p class="wraps">{app.notice}</p>
    <button class="button" onclick={() => (app.notice = '')}>Close</button>
  </div>
{:else if app.talk && !app.talk.isOnScreen && !presenter.on}
  <div class="toast inline" role="status">
    <button class="button" data-test="resume" onclick={() => app.talk?.resume()}>
      Return to the talk
    </button>
    <button class="button" onclick={() => (app.talk = null)}>End it</button>
  </div>
{:else if app.opening && !presenter.on}
  <div class="toast inline" role="status" data-test="opening">
    <p>Opening…</p>
    {#if app.progress > 0}<progress aria-label="Read so far" value={app.progress}></progress>{/if}
  </div>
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
    pointer-events: none;
  }
</style>
