<script lang="ts">
  import type { AppState } from '../app-state.svelte';
  import type { ExportFormat, ExportRequest, ExportView, Privacy } from '../backend';
  import { documents } from '../backend/tools';
  import Picker from '../chrome/Picker.svelte';
  import Sheet from '../chrome/Sheet.svelte';
  import { figure } from '../format';
  import Review from '../review/Review.svelte';
  import type { Stage } from '../session/stage.svelte';
  import Fault from '../workbench/Fault.svelte';
  import { latest } from '../workbench/latest.svelte';
  import SaveRow from '../workbench/SaveRow.svelte';
  import TextChoice from '../workbench/TextChoice.svelte';

  const FORMATS: [ExportFormat, string][] = [
    ['html', 'A page for any browser'],
    ['png', 'A figure, PNG'],
    ['svg', 'A figure, SVG'],
    ['csv', 'A table, CSV'],
    ['json', 'A table, JSON'],
    ['worksheet', 'A worksheet to print'],
    ['answers', 'Its answer key'],
    ['lesson', 'A frozen lesson'],
  ];
  /** The files that do not show one view. Each has its name and extension. */
  const WHOLE: Partial<Record<ExportFormat, [string, string]>> = {
    html: ['session', 'html'],
    worksheet: ['worksheet', 'html'],
    answers: ['answers', 'html'],
    lesson: ['session', 'ctxlesson'],
  };

  const { app, stage }: { app: AppState; stage: Stage } = $props();
  const { playhead, eviction } = $derived(stage);
  let format = $state<ExportFormat>('html');
  let view: ExportView = $derived(
    stage.view === 'eviction' || stage.view === 'bytes' ? stage.view : 'call',
  );
  // svelte-ignore state_referenced_locally
  let privacy = $state<Privacy>(stage.session.isLesson ? 'masked' : 'structure');
  /** Rises with each change to the session's phrases. */
  let maskings = $state(0);

  const views: [ExportView, string][] = $derived([
    ['call', `Call ${playhead.index + 1}`],
    ['timeline', 'The timeline'],
    ['eviction', eviction.budget ? `Eviction at ${figure(eviction.budget)}` : 'Eviction'],
    ['bytes', `Call ${playhead.index + 1} in bytes`],
  ]);
  const request: ExportRequest = $derived({
    format,
    view,
    privacy,
    call: playhead.index + 1,
    budget: eviction.budget || null,
    strategies: eviction.strategies,
    options: eviction.options,
  });
  const isFigure = $derived(format === 'png' || format === 'svg');
  const hasWords = $derived(privacy !== 'structure');
  const [title, extension] = $derived(WHOLE[format] ?? [view, format]);
  const drawing = latest(
    () => (isFigure ? { request, maskings } : null),
    (asked) => documents.text({ kind: 'export', request: { ...asked.request, format: 'svg' } }),
  );
</script>

<Sheet title="Export" wide onclose={() => app.leaveTool()}>
  <div class="stack">
    <div class="controls-row">
      <Picker
        label="Format"
        value={format}
        choices={FORMATS}
        onchoose={(chosen) => (format = chosen)}
      />
      {#if !WHOLE[format]}
        <Picker
          label="What it shows"
          value={view}
          choices={views}
          onchoose={(chosen) => (view = chosen)}
        />
      {/if}
    </div>
    <TextChoice bind:privacy isLesson={stage.session.isLesson} />
    <div class="content">
      {#if isFigure && drawing.value}
        <img alt="The figure" src="data:image/svg+xml,{encodeURIComponent(drawing.value)}" />
      {/if}
      {#if hasWords || !isFigure}
        <Review document={{ kind: 'export', request }} {hasWords} onmask={() => maskings++} />
      {/if}
    </div>
    <Fault message={drawing.error} />
    <SaveRow document={{ kind: 'export', request }} {title} {extension} action="Export" />
  </div>
</Sheet>

<style>
  .content {
    --review-height: 52vh;
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.6rem;
    height: var(--review-height);
    overflow-y: auto;
  }

  img {
    justify-self: center;
    max-width: 100%;
    max-height: calc(var(--review-height) - 2px);
    border: 1px solid var(--line);
  }

  /* The review below must show, or nobody would scroll to it. */
  img:not(:last-child) {
    max-height: calc(0.5 * var(--review-height));
  }
</style>
