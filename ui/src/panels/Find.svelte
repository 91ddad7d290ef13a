<script lang="ts">
  import { isPage, type Finding } from '../backend';
  import { display, Fit } from '../draw';
  import type { Needs } from '../session';
  import FindAnswer from './FindAnswer.svelte';

  interface Props extends Needs<'session' | 'viewState' | 'frame'> {
    findings: [phrase: string, finding: Finding | null | undefined][];
  }

  const { session, viewState, frame, findings }: Props = $props();
  let isTyping = $state(false);
  const hasField = $derived(
    !display.presenting || findings.length === 0 || viewState.focusesSearch || isTyping,
  );

  function lookFor(phrase: string): void {
    viewState.find = [phrase];
    // A zoomed picture then goes to the hit.
    viewState.select = viewState.place = viewState.anchor = null;
  }

  function focusWhenAsked(input: HTMLInputElement): void {
    if (!viewState.focusesSearch) return;
    input.focus();
    input.select();
    viewState.focusesSearch = false;
  }
</script>

{#if !isPage && hasField}
  <input
    class="field rigid"
    aria-label="A phrase to look for"
    placeholder="Type a rule, or any phrase"
    autocomplete="off"
    spellcheck="false"
    value={viewState.find.length === 1 ? viewState.find[0] : ''}
    oninput={(event) => lookFor(event.currentTarget.value)}
    onkeydown={(event) => event.key === 'Enter' && event.currentTarget.blur()}
    onfocus={() => (isTyping = true)}
    onblur={() => queueMicrotask(() => (isTyping = false))}
    {@attach focusWhenAsked}
  />
{/if}
<Fit --gap="0.4rem">
  {#each findings as [phrase, finding], at (at)}
    {#if finding}
      <FindAnswer
        {session}
        {phrase}
        {finding}
        call={frame.index}
        listsMatches={findings.length === 1}
      />
    {/if}
  {/each}
</Fit>

<style>
  input {
    margin-bottom: 0.5rem;
  }
</style>
