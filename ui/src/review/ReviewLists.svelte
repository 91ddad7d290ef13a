<!-- The suspects, the user's phrases and what was hidden. -->
<script lang="ts">
  import type { ReviewSummary } from '../backend';
  import { integer } from '../format';

  interface Props {
    summary: ReviewSummary;
    onfind: (text: string) => void;
    onchange: (add: string[], remove: string[]) => void;
  }

  const { summary, onfind, onchange }: Props = $props();
  const { suspects, hidden, phrases } = $derived(summary);
  let list = $state<'suspects' | 'hidden' | 'phrases'>('suspects');
  let typed = $state('');
  const tabs = $derived([
    { key: 'suspects', name: 'Suspects', count: summary.suspect_count, listed: suspects.length },
    { key: 'hidden', name: 'Hidden', count: summary.hidden_count, listed: hidden.length },
    { key: 'phrases', name: 'Yours', count: phrases.length, listed: phrases.length },
  ] as const);
  const unlisted = $derived(
    tabs.filter(({ key }) => key === list).map((tab) => tab.count - tab.listed)[0] ?? 0,
  );

  function maskTyped(event: SubmitEvent): void {
    event.preventDefault();
    onchange([typed], []);
    typed = '';
  }
</script>

<div class="lists column">
  <div class="tabs">
    {#each tabs as { key, name, count } (key)}
      <button
        class="underlined-tab one-line"
        aria-current={list === key}
        data-test={key}
        onclick={() => (list = key)}
      >
        {name}: {integer(count)}
      </button>
    {/each}
  </div>
  <ul class={['scroll-area', list]}>
    {#if list === 'suspects'}
      {#each suspects as { text, label, places } (text)}
        <li>
          <button class="found" title="Show where it stands" onclick={() => onfind(text)}>
            <strong class="clipped">{text}</strong>
            <span class="quiet clipped small">{integer(places)}× · may be {label}</span>
          </button>
          <button class="button" aria-label="Mask {text}" onclick={() => onchange([text], [])}>
            Mask
          </button>
        </li>
      {:else}
        <li class="quiet">
          No suspects are left, but ctxview cannot judge prose. Read the text, and select what is
          private.
        </li>
      {/each}
    {:else if list === 'phrases'}
      {#each phrases as phrase (phrase)}
        <li>
          <span class="found"><strong class="clipped" title={phrase}>{phrase}</strong></span>
          <button
            class="button"
            aria-label="Unmask {phrase}"
            onclick={() => onchange([], [phrase])}
          >
            Unmask
          </button>
        </li>
      {/each}
      <li class="quiet">
        What you mask stays masked in this session’s exports, hand-ins and presenting.
      </li>
    {:else}
      {#each hidden as { text, label, places } (text)}
        <li>
          <span class="found">
            <strong class="clipped" title={text}>{text}</strong>
            <span class="quiet clipped small">{integer(places)}× · shown as {label}</span>
          </span>
        </li>
      {:else}
        <li class="quiet">Nothing was hidden.</li>
      {/each}
    {/if}
    {#if unlisted > 0}<li class="quiet">And {integer(unlisted)} more.</li>{/if}
  </ul>
  <form class="controls-row" onsubmit={maskTyped}>
    <input
      class="field"
      aria-label="Another phrase to mask"
      placeholder="Another phrase"
      spellcheck="false"
      bind:value={typed}
    />
    <button class="button" disabled={typed.trim() === ''}>Mask</button>
  </form>
</div>

<style>
  .lists {
    gap: 0.4rem;
    min-height: 0;
  }

  .tabs {
    display: flex;
    flex-wrap: wrap;
    gap: 0 0.6rem;
  }

  .tabs button {
    padding: 0.3rem 0.2rem;
  }

  ul {
    padding: 0 0.3rem 0 0;
  }

  li {
    display: flex;
    align-items: center;
    gap: 0.5rem;
    padding: 0.2rem 0;
    border-bottom: 1px solid var(--line);
  }

  li .button {
    padding: 0.15em 0.6em;
  }

  .found {
    display: grid;
    flex: 1 1 0;
    min-width: 0;
  }

  input {
    flex: 1 1 4rem;
    min-width: 0;
  }
</style>
