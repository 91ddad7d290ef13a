<script lang="ts">
  import type { AppState } from '../app-state.svelte';
  import type { ExportFormat, ExportRequest, ExportView, Privacy } from '../backend';
  import { exporting } from '../backend/tools';
  import Picker from '../chrome/Picker.svelte';
  import Sheet from '../chrome/Sheet.svelte';
  import { figure } from '../format';
  import type { Stage } from '../session/stage.svelte';
  import Fault from '../workbench/Fault.svelte';
  import FilePreview from '../workbench/FilePreview.svelte';
  import { latest } from '../workbench/latest.svelte';
  import { phrasesIn } from '../workbench/phrases';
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
  const NAMES: Partial<Record<ExportFormat, string>> = {
    html: 'session.html',
    worksheet: 'worksheet.html',
    answers: 'answers.html',
    lesson: 'session.ctxlesson',
  };

  const { app, stage }: { app: AppState; stage: Stage } = $props();
  const { playhead, eviction } = $derived(stage);
  let format = $state<ExportFormat>('html');
  let view: ExportView = $derived(
    stage.view === 'eviction' || stage.view === 'bytes' ? stage.view : 'call',
  );
  let privacy = $state<Privacy>('masked');
  let phrases = $state('');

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
    phrases: phrasesIn(phrases),
    call: playhead.index + 1,
    budget: eviction.budget || null,
    strategies: eviction.strategies,
    options: eviction.options,
  });
  const isFigure = $derived(format === 'png' || format === 'svg');
  const drawing = latest(
    () => (isFigure ? request : null),
    (asked) => exporting.preview({ ...asked, format: 'svg' }, '', 0),
  );
</script>

<Sheet title="Export" wide onclose={() => app.leaveTool()}>
  <div class="export">
    <div class="choices">
      <Picker
        label="Format"
        value={format}
        choices={FORMATS}
        onchoose={(chosen) => (format = chosen)}
      />
      {#if !NAMES[format]}
        <Picker
          label="What it shows"
          value={view}
          choices={views}
          onchoose={(chosen) => (view = chosen)}
        />
      {/if}
      <TextChoice bind:privacy bind:phrases />
    </div>
    <div>
      <h3 class="heading">
        {format === 'html' ? 'The page is made from this alone' : 'What will leave the machine'}
      </h3>
      {#if !isFigure}
        <FilePreview
          request={{ ...request, format: format === 'html' ? 'lesson' : format }}
          ask={exporting.preview}
        />
      {:else if drawing.value}
        <img alt="The figure" src="data:image/svg+xml,{encodeURIComponent(drawing.value.text)}" />
      {/if}
      <Fault message={drawing.error} />
    </div>
  </div>
  <SaveRow
    name={NAMES[format] ?? `${view}.${format}`}
    action="Export"
    onsave={(path) => exporting.save(request, path)}
  />
</Sheet>

<style>
  .export {
    display: grid;
    grid-template-columns: minmax(0, 1fr) minmax(0, 2.1fr);
    gap: 1.2rem;
    min-height: 23rem;
    margin-bottom: 0.8rem;
    font-size: var(--modest);
  }

  .choices {
    display: grid;
    align-content: start;
    justify-items: stretch;
    gap: 0.6rem;
  }

  h3 {
    margin-bottom: 0.4rem;
  }

  img {
    width: 100%;
    border: 1px solid var(--line);
  }
</style>
