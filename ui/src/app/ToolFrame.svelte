<!-- The tool in use, around or in place of the screen that it was opened from. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  import ClassView from '../class/ClassView.svelte';
  import LessonEditor from '../editor/LessonEditor.svelte';
  import ExportSheet from '../export/ExportSheet.svelte';
  import { shownIn } from '../export/request';
  import AssignmentPanel from '../labs/AssignmentPanel.svelte';
  import MaskingSheet from '../review/MaskingSheet.svelte';
  import type { Viewer } from '../session';
  import TalkEditor from '../talk/TalkEditor.svelte';
  import type { AppState } from './app-state.svelte';

  type Props = { app: AppState; viewer: Viewer | null; children: Snippet };

  const { app, viewer, children }: Props = $props();
  /** Tools show a session's own words, so none is drawn while the screen is masked. */
  const { tool, sheet } = $derived(
    app.presenter.privacy === 'full' ? app : { tool: null, sheet: null },
  );
  const { reference, assignment } = $derived(app);
  const sessions = $derived(app.library.listing?.sessions ?? []);
  const onclose = (): void => void (app.tool = null);
  const closeSheet = (): void => void (app.sheet = null);
</script>

<!-- The build's mode keeps the tools out of an exported page, and the instructor's out of the web page. -->
{#if import.meta.env.MODE === 'page'}
  <div class="beside"><div class="page">{@render children()}</div></div>
{:else if import.meta.env.MODE !== 'web' && tool === 'class'}
  <ClassView {onclose} />
{:else if import.meta.env.MODE !== 'web' && tool === 'talk'}
  <TalkEditor
    courses={app.library.courses}
    {sessions}
    bundled={app.library.talks}
    bind:opened={app.openedTalk}
    onstart={(talk, path) => app.startTalk(talk, { path })}
    {onclose}
  />
{:else if import.meta.env.MODE !== 'web' && app.tool === 'editor' && app.editorSource}
  <!-- The editor stays through its preview, and shows nothing of its own then. -->
  {#key app.editorSource}
    <LessonEditor
      bind:this={app.editor}
      source={app.editorSource}
      {viewer}
      isPresenting={app.presenter.on}
      onreopen={(isPresented, onopen) => app.reopenEdited(isPresented, onopen)}
      onearlier={(name) => app.edit(null, name)}
      onclose={() => app.closeEditor()}
      {children}
    />
  {/key}
{:else}
  <div class="beside">
    <div class="page" inert={app.isHeld}>{@render children()}</div>
    {#if tool === 'assignment' && viewer}
      {#key viewer}
        {#key assignment}
          <AssignmentPanel
            {viewer}
            {assignment}
            own={reference === assignment ? null : reference}
            {sessions}
            bind:isHeld={app.isHeld}
            onsession={(own) => app.answer(assignment, own)}
            {onclose}
          />
        {/key}
      {/key}
    {/if}
  </div>
  {#if sheet === 'export' && viewer}
    {const { session, viewState, eviction } = $derived(viewer)}
    <ExportSheet {reference} {session} {viewState} {eviction} onclose={closeSheet} />
  {/if}
  {#if sheet === 'masking' && viewer}<MaskingSheet
      shown={shownIn(viewer)}
      onclose={closeSheet}
    />{/if}
{/if}

<style>
  .beside {
    position: relative;
    display: flex;
    height: 100%;
  }

  .page {
    flex: 1 1 0;
    overflow: auto;
    container: screen / size;
  }
</style>
