<script lang="ts">
  import {
    browser,
    isDesktop,
    type ExportFormat,
    type ExportRequest,
    type ExportView,
    type Privacy,
  } from '../backend';
  import { ErrorMessage, Picker, Sheet } from '../controls';
  import { integer } from '../format';
  import { phrases } from '../review/phrases.svelte';
  import Review from '../review/Review.svelte';
  import TextChoice from '../review/TextChoice.svelte';
  import type { Needs } from '../session';
  import {
    isSlideFormat,
    slideChoices,
    SlideForm,
    type DeckPart,
    type SlideFormat,
  } from '../slides';
  import { programAnswerTo, SaveForm, SaveRow } from '../tools';
  import { pictureOf } from './content';
  import CopyExport from './CopyExport.svelte';
  import { shownIn } from './request';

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

  type Props = Needs<'session' | 'viewState' | 'eviction'> & {
    reference: string;
    onclose: () => void;
  };

  const { reference, session, viewState, eviction, onclose }: Props = $props();
  let chosen = $state<ExportFormat | SlideFormat>('html');
  const choices = $derived(
    isDesktop && session.steps?.length ? [...FORMATS, ...slideChoices()] : FORMATS,
  );
  const format = $derived(isSlideFormat(chosen) ? 'html' : chosen);
  let view: ExportView = $derived(
    viewState.view === 'sequence' || viewState.view === 'compare' ? 'call' : viewState.view,
  );
  // svelte-ignore state_referenced_locally
  let privacy = $state<Privacy>(session.isLesson ? 'masked' : 'structure');

  const views: [ExportView, string][] = $derived([
    ['call', `Call ${viewState.call}`],
    ['profile', 'The profile'],
    ['timeline', 'The size of each call'],
    ['eviction', eviction.budget ? `Eviction at ${integer(eviction.budget)}` : 'Eviction'],
    ['bytes', `Call ${viewState.call} in bytes`],
  ]);
  const request: ExportRequest = $derived({
    format,
    view,
    privacy,
    ...shownIn({ viewState, eviction }),
  });
  const isFigure = $derived(format === 'png' || format === 'svg');
  const hasWords = $derived(privacy !== 'structure');
  const [title, extension] = $derived(WHOLE[format] ?? [view, format]);
  const drawing = programAnswerTo('document_text', () => {
    void phrases.changes;
    return isFigure
      ? { document: { kind: 'export', request: { ...request, format: 'svg' } } }
      : null;
  });

  async function downloadPicture(name: string): Promise<void> {
    browser?.download(name, await pictureOf($state.snapshot(request)));
  }

  async function deck(): Promise<DeckPart[]> {
    return [{ source: { reference, privacy: 'masked' } }];
  }
</script>

<Sheet title="Export" wide {onclose}>
  <div class="stack modest">
    <div class="controls-row">
      <Picker label="Format" bind:value={chosen} {choices} />
      {#if !WHOLE[format]}
        <Picker label="What it shows" bind:value={view} choices={views} />
        <CopyExport {request} class="button" />
      {/if}
    </div>
    {#if import.meta.env.MODE !== 'web' && isSlideFormat(chosen)}
      <SlideForm {deck} format={chosen} title={session.title ?? 'lesson'} />
    {:else}
      <TextChoice bind:privacy isLesson={session.isLesson} />
      <div class="content stack">
        {#if isFigure && drawing.value}
          <img alt="The figure" src="data:image/svg+xml,{encodeURIComponent(drawing.value)}" />
        {/if}
        {#if hasWords || !isFigure}
          <Review document={{ kind: 'export', request }} {hasWords} />
        {/if}
      </div>
      <ErrorMessage message={drawing.error} />
      {#if browser && format === 'png'}
        <SaveForm write={downloadPicture} {title} {extension} action="Export" />
      {:else}
        <SaveRow document={{ kind: 'export', request }} {title} {extension} action="Export" />
      {/if}
    {/if}
  </div>
</Sheet>

<style>
  .content {
    --review-height: 52vh;
    height: var(--review-height);
    overflow-y: auto;
  }

  img {
    justify-self: center;
    max-width: 100%;
    max-height: calc(var(--review-height) - 2px);
    border: 1px solid var(--line);
  }

  /* The figure shrinks so that the review below it is seen. */
  img:not(:last-child) {
    max-height: calc(0.5 * var(--review-height));
  }
</style>
