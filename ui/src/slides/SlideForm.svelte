<!-- Exports a deck in one format, and shows how far that has got. -->
<script lang="ts">
  import { onDestroy } from 'svelte';

  import { count } from '../format';
  import { SaveForm } from '../tools';
  import type { DeckPart } from './deck';
  import { SLIDE_FORMATS, type SlideFormat } from './formats';
  import { SlideExport } from './slide-export.svelte';

  interface Props {
    /** Called as the export starts. */
    deck: () => Promise<DeckPart[]>;
    format: SlideFormat;
    /** What the offered file is named after. */
    title: string;
  }

  const { deck, format, title }: Props = $props();
  const slides = new SlideExport();
  const { extension } = $derived(SLIDE_FORMATS[format]);

  onDestroy(() => slides.cancel());

  async function write(path: string, isAgreed: boolean): Promise<void> {
    const target = { path, is_folder: extension === '', is_agreed: isAgreed };
    await slides.run(deck, format, target);
  }
</script>

<p data-test="slide-privacy">
  Slides are masked as the room sees them, with secrets hidden in a lesson and only the structure of
  a real session, and hold no speaker notes.
</p>
<SaveForm {write} title="{title} slides" {extension} action="Export">
  {#snippet working()}
    {#if slides.progress}
      <span class="inline">
        <progress class="grows" aria-label="Slides drawn" value={slides.progress.share}></progress>
        <span class="number">{count(slides.progress.slides, 'slide')} drawn</span>
        <button class="button" type="button" data-test="cancel" onclick={() => slides.cancel()}>
          Cancel
        </button>
      </span>
    {:else}
      Saving…
    {/if}
  {/snippet}
</SaveForm>

<style>
  progress {
    accent-color: var(--ink);
  }

  .button {
    padding-block: 0.2em;
  }
</style>
