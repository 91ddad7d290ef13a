<!-- The tool in use, around or in place of the screen that it was opened from. -->
<script lang="ts">
  import type { Component, Snippet } from 'svelte';

  import AuthorDrawer from '../author/AuthorDrawer.svelte';
  import type { Lab } from '../backend';
  import ClassView from '../class/ClassView.svelte';
  import WindowEditor from '../editor/WindowEditor.svelte';
  import ExportSheet from '../export/ExportSheet.svelte';
  import BudgetLab from '../labs/budget/BudgetLab.svelte';
  import BuriedLab from '../labs/buried/BuriedLab.svelte';
  import type { LabProps } from '../labs/lab';
  import RedesignLab from '../labs/redesign/RedesignLab.svelte';
  import WindowLab from '../labs/window/WindowLab.svelte';
  import MaskingSheet from '../review/MaskingSheet.svelte';
  import { openView, type Viewer } from '../session';
  import TalkEditor from '../talk/TalkEditor.svelte';
  import type { AppState } from './app-state.svelte';

  const LAB_SHEETS: Record<Lab, Component<LabProps>> = {
    budget: BudgetLab,
    buried: BuriedLab,
    redesign: RedesignLab,
    window: WindowLab,
  };

  type Props = { app: AppState; viewer: Viewer | null; children: Snippet };

  const { app, viewer, children }: Props = $props();
  /** Tools show a session's own words, so none is drawn while the screen is masked. */
  const tool = $derived(app.presenter.privacy === 'full' ? app.tool : null);
  const reference = $derived(app.reference);
  const onclose = (): void => void (app.tool = null);

  /** `call` is from 1. */
  function showCall(call: number): void {
    if (!viewer) return;
    openView(viewer.viewState, 'sequence');
    viewer.playhead.jumpTo(call - 1);
    onclose();
  }
</script>

{#if tool === 'class'}
  <ClassView {onclose} />
{:else if tool === 'talk'}
  <TalkEditor
    courses={app.library.courses}
    sessions={app.library.listing?.sessions ?? []}
    bundled={app.library.talks}
    bind:opened={app.openedTalk}
    onstart={(talk, path) => app.startTalk(talk, { path })}
    {onclose}
  />
{:else if tool === 'editor'}
  <WindowEditor
    session={viewer?.session}
    call={viewer?.playhead.frame?.index}
    {reference}
    {onclose}
  />
{:else if tool && tool !== 'author' && tool !== 'export' && tool !== 'masking' && viewer}
  {const Sheet = $derived(LAB_SHEETS[tool])}
  {#key viewer}
    <Sheet session={viewer.session} {reference} onshow={showCall} {onclose} />
  {/key}
{:else}
  <div class="beside">
    <div class="page">{@render children()}</div>
    {#if tool === 'author' && viewer}
      {#key viewer}<AuthorDrawer {viewer} {reference} {onclose} />{/key}
    {/if}
  </div>
  {#if tool === 'export' && viewer}
    {const { session, viewState, eviction } = $derived(viewer)}
    <ExportSheet {session} {viewState} {eviction} {onclose} />
  {/if}
  {#if tool === 'masking' && viewer}<MaskingSheet {onclose} />{/if}
{/if}

<style>
  .beside {
    display: flex;
    height: 100%;
  }

  .page {
    flex: 1 1 0;
    overflow: auto;
    container: screen / size;
  }
</style>
