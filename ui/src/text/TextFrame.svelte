<!-- Around the picture of a plain text: whose tokenizer counts it, and the field that it is typed in. -->
<script lang="ts">
  import { onMount, type Snippet } from 'svelte';

  import type { TextTokenizer } from '../backend';
  import { ErrorMessage } from '../controls';
  import { display } from '../draw';
  import type { Needs } from '../session';
  import { TYPED_TEXT, type AnyText } from './any-text.svelte';
  import TypingField from './TypingField.svelte';

  const TOKENIZERS: [TextTokenizer, string][] = [
    ['claude', 'Claude from 4.7'],
    ['older_claude', 'Claude up to 4.6'],
    ['gpt', 'GPT (o200k)'],
  ];

  type Props = Needs<'session' | 'camera'> & { text: AnyText; children: Snippet };

  const { session, camera, text, children }: Props = $props();
  const isTyped = $derived(session.latest.key === TYPED_TEXT);
  const hasField = $derived(isTyped && session.privacy === 'full');
  const name = $props.id();

  onMount(() => {
    camera.zoomTo('tokens');
    camera.moveTo(0);
  });

  $effect(() => {
    // Half of a surrogate pair cannot be sent as JSON.
    const typed = isTyped ? text.typed.replace(/\p{Surrogate}/gu, '\ufffd') : '';
    void text.count(typed, text.tokenizer);
  });
</script>

{#if !display.presenting}
  <div class="tokenizers controls-row rigid modest" role="radiogroup" aria-label="Tokenizer">
    <strong>Count as</strong>
    {#each TOKENIZERS as [value, label] (value)}
      <label class="one-line">
        <input type="radio" {name} {value} bind:group={text.tokenizer} />
        {label}
      </label>
    {/each}
    <span class="quiet">
      {text.tokenizer === 'gpt'
        ? 'Its tokenizer is public, so the count is exact.'
        : 'Its tokenizer is not public, so ≈ marks a close estimate.'}
    </span>
    <ErrorMessage message={text.error} />
  </div>
{/if}
<div class={['panes fills', { split: hasField }]}>
  {#if hasField}<TypingField {session} {camera} bind:typed={text.typed} />{/if}
  <div class="view column">{@render children()}</div>
</div>

<style>
  .tokenizers {
    gap: 0.2rem 1rem;
    padding: 0.4rem var(--margin);
    border-bottom: 1px solid var(--line);
  }

  .panes {
    display: grid;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr);
  }

  .split {
    grid-template-columns: minmax(0, 1fr) minmax(0, 2fr);
  }

  @container screen (width < 46rem) {
    .split {
      grid-template: minmax(0, 1fr) minmax(0, 3fr) / minmax(0, 1fr);
    }
  }
</style>
