<script lang="ts">
  import { desktop, type BlockId } from '../backend';
  import Fit from '../draw/Fit.svelte';
  import { type } from '../draw/type.svelte';
  import type { Frame } from '../session/frame';
  import type { Stage } from '../session/stage.svelte';
  import FindAnswer from './FindAnswer.svelte';
  import { pointAt } from './point.svelte';

  const { stage, frame }: { stage: Stage; frame: Frame } = $props();
  const phrases = $derived(stage.phrases.filter((phrase) => phrase.trim() !== ''));
  const present = $state<(BlockId | null)[]>([]);
  let isTyping = $state(false);
  const hasField = $derived(
    !type.presenting || phrases.length === 0 || stage.searching || isTyping,
  );

  pointAt(
    () => stage,
    () => present.slice(0, phrases.length).filter((id) => id !== null),
  );

  function focusWhenAsked(input: HTMLInputElement): void {
    if (!stage.searching) return;
    input.focus();
    input.select();
    stage.searching = false;
  }
</script>

{#if !desktop && phrases.length === 0}
  <p class="quiet">A page answers this only for a lesson’s own phrases. ctxview looks for any.</p>
{:else if desktop && hasField}
  <input
    class="field"
    type="text"
    aria-label="A phrase to look for"
    placeholder="Type a rule, or any phrase"
    autocomplete="off"
    spellcheck="false"
    value={stage.phrases.length === 1 ? stage.phrases[0] : ''}
    oninput={(event) => (stage.phrases = [event.currentTarget.value])}
    onkeydown={(event) => event.key === 'Enter' && event.currentTarget.blur()}
    onfocus={() => (isTyping = true)}
    onblur={() => queueMicrotask(() => (isTyping = false))}
    {@attach focusWhenAsked}
  />
{/if}
<Fit --gap="0.4rem">
  {#each phrases as phrase, at (at)}
    <FindAnswer
      {stage}
      {phrase}
      call={frame.index}
      listsMatches={phrases.length === 1}
      onfound={(id) => (present[at] = id)}
    />
  {/each}
</Fit>

<style>
  input {
    flex: none;
    margin-bottom: 0.5rem;
  }
</style>
