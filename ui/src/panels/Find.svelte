<script lang="ts">
  import { ask, isDesktop } from '../backend';
  import { display, Fit } from '../draw';
  import { sessionQuery, type Needs } from '../session';
  import FindAnswer from './FindAnswer.svelte';

  const { viewState, selection, frame }: Needs<'viewState' | 'selection' | 'frame'> = $props();
  const phrases = $derived(viewState.find.filter((phrase) => phrase.trim() !== ''));
  const findings = sessionQuery(
    () => phrases.map((phrase) => ({ phrase, call: frame.index })),
    (all) => Promise.all(all.map((each) => ask('find', each))),
  );
  let isTyping = $state(false);
  const hasField = $derived(
    !display.presenting || phrases.length === 0 || viewState.focusesSearch || isTyping,
  );

  $effect(() => {
    const answers = phrases.map((_, at) => findings.value?.[at]?.answer);
    return selection.pointAt(
      answers.flatMap((each) => (each?.kind === 'present' ? each.block : [])),
    );
  });

  function focusWhenAsked(input: HTMLInputElement): void {
    if (!viewState.focusesSearch) return;
    input.focus();
    input.select();
    viewState.focusesSearch = false;
  }
</script>

{#if !isDesktop && phrases.length === 0}
  <p class="quiet">A page answers this only for a lesson’s own phrases. ctxview looks for any.</p>
{:else if isDesktop && hasField}
  <input
    class="field rigid"
    aria-label="A phrase to look for"
    placeholder="Type a rule, or any phrase"
    autocomplete="off"
    spellcheck="false"
    value={viewState.find.length === 1 ? viewState.find[0] : ''}
    oninput={(event) => (viewState.find = [event.currentTarget.value])}
    onkeydown={(event) => event.key === 'Enter' && event.currentTarget.blur()}
    onfocus={() => (isTyping = true)}
    onblur={() => queueMicrotask(() => (isTyping = false))}
    {@attach focusWhenAsked}
  />
{/if}
<Fit --gap="0.4rem">
  {#each phrases as phrase, at (at)}
    {const finding = $derived(findings.value?.[at])}
    {#if finding}
      <FindAnswer
        {selection}
        {phrase}
        {finding}
        call={frame.index}
        listsMatches={phrases.length === 1}
      />
    {/if}
  {/each}
</Fit>

<style>
  input {
    margin-bottom: 0.5rem;
  }
</style>
