<!-- The button that exports a talk as slides, and its sheet. -->
<script lang="ts">
  import { askProgram, type Talk } from '../backend';
  import { Picker, Sheet } from '../controls';
  import { slideChoices, SlideForm, type DeckPart, type SlideFormat } from '../slides';
  import { deckOf } from './parts';

  const { talk }: { talk: Talk } = $props();
  let isOpen = $state(false);
  let format = $state<SlideFormat>('pdf');

  async function deck(): Promise<DeckPart[]> {
    const copy = $state.snapshot(talk);
    return deckOf(copy, await askProgram('check_talk', { talk: copy }));
  }
</script>

<button
  class="button"
  data-test="slides"
  disabled={talk.parts.length === 0}
  onclick={() => (isOpen = true)}
>
  Slides…
</button>
{#if isOpen}
  <Sheet title="Export the talk as slides" onclose={() => (isOpen = false)}>
    <div class="stack modest">
      <div><Picker label="Format" bind:value={format} choices={slideChoices()} /></div>
      <p>A live demonstration, or a part that cannot be shown, gives only its card.</p>
      <SlideForm {deck} {format} title={talk.title || 'talk'} />
    </div>
  </Sheet>
{/if}
