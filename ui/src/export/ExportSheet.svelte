<script lang="ts">
  import {
    askDesktop,
    type ExportFormat,
    type ExportRequest,
    type ExportView,
    type Privacy,
  } from '../backend';
  import ErrorMessage from '../controls/ErrorMessage.svelte';
  import Picker from '../controls/Picker.svelte';
  import Sheet from '../controls/Sheet.svelte';
  import { integer } from '../format';
  import { query } from '../query.svelte';
  import Review from '../review/Review.svelte';
  import TextChoice from '../review/TextChoice.svelte';
  import type { Needs } from '../session/viewer.svelte';
  import SaveRow from '../tools/SaveRow.svelte';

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

  type Props = Needs<'session' | 'viewState' | 'eviction'> & { onclose: () => void };

  const { session, viewState, eviction, onclose }: Props = $props();
  let format = $state<ExportFormat>('html');
  let view: ExportView = $derived(
    viewState.view === 'eviction' || viewState.view === 'bytes' ? viewState.view : 'call',
  );
  // svelte-ignore state_referenced_locally
  let privacy = $state<Privacy>(session.isLesson ? 'masked' : 'structure');
  /** Rises with each change to the session's phrases. */
  let maskings = $state(0);

  const views: [ExportView, string][] = $derived([
    ['call', `Call ${viewState.call}`],
    ['timeline', 'The timeline'],
    ['eviction', eviction.budget ? `Eviction at ${integer(eviction.budget)}` : 'Eviction'],
    ['bytes', `Call ${viewState.call} in bytes`],
  ]);
  const request: ExportRequest = $derived({
    format,
    view,
    privacy,
    call: viewState.call,
    budget: eviction.budget || null,
    strategies: eviction.strategies,
    options: eviction.options,
  });
  const isFigure = $derived(format === 'png' || format === 'svg');
  const hasWords = $derived(privacy !== 'structure');
  const [title, extension] = $derived(WHOLE[format] ?? [view, format]);
  const drawing = query(
    () => (isFigure ? { request, maskings } : null),
    (asked) =>
      askDesktop('document_text', {
        document: { kind: 'export', request: { ...asked.request, format: 'svg' } },
      }),
  );
</script>

<Sheet title="Export" wide {onclose}>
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
    <TextChoice bind:privacy isLesson={session.isLesson} />
    <div class="content">
      {#if isFigure && drawing.value}
        <img alt="The figure" src="data:image/svg+xml,{encodeURIComponent(drawing.value)}" />
      {/if}
      {#if hasWords || !isFigure}
        <Review document={{ kind: 'export', request }} {hasWords} onmask={() => maskings++} />
      {/if}
    </div>
    <ErrorMessage message={drawing.error} />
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
