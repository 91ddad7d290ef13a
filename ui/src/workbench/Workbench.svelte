<!-- The tool in use, around or in place of the screen that it was opened from. -->
<script lang="ts">
  import type { Component, Snippet } from 'svelte';

  import type { AppState } from '../app-state.svelte';
  import AuthorDrawer from '../author/AuthorDrawer.svelte';
  import type { Lab } from '../backend';
  import ClassView from '../class/ClassView.svelte';
  import WindowEditor from '../editor/WindowEditor.svelte';
  import ExportSheet from '../export/ExportSheet.svelte';
  import BudgetLab from '../labs/budget/BudgetLab.svelte';
  import BuriedLab from '../labs/buried/BuriedLab.svelte';
  import RedesignLab from '../labs/redesign/RedesignLab.svelte';
  import WindowLab from '../labs/window/WindowLab.svelte';
  import MaskingSheet from '../review/MaskingSheet.svelte';
  import type { Stage } from '../session/stage.svelte';

  const SHEETS: Record<Lab, Component<{ app: AppState; stage: Stage }>> = {
    budget: BudgetLab,
    buried: BuriedLab,
    redesign: RedesignLab,
    window: WindowLab,
  };

  const { app, stage, children }: { app: AppState; stage: Stage | null; children: Snippet } =
    $props();
  /** Tools show a session's own words, so none is drawn while the screen is masked. */
  const tool = $derived(app.presenter.privacy === 'full' ? app.tool : null);
</script>

{#if tool === 'class'}
  <ClassView {app} />
{:else if tool === 'editor'}
  <WindowEditor {app} {stage} />
{:else if tool && tool !== 'author' && tool !== 'export' && tool !== 'masking' && stage}
  {const Sheet = $derived(SHEETS[tool])}
  {#key stage}<Sheet {app} {stage} />{/key}
{:else}
  <div class="beside">
    <div class="page">{@render children()}</div>
    {#if tool === 'author' && stage}{#key stage}<AuthorDrawer {app} {stage} />{/key}{/if}
  </div>
  {#if tool === 'export' && stage}<ExportSheet {app} {stage} />{/if}
  {#if tool === 'masking' && stage}<MaskingSheet {app} />{/if}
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
