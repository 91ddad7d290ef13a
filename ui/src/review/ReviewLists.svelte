<!-- The suspects, the user's phrases and what was hidden. -->
<script lang="ts">
  import type { ReviewSummary } from '../backend';
  import { figure } from '../format';

  interface Props {
    summary: ReviewSummary;
    onfind: (text: string) => void;
    onchange: (add: string[], remove: string[]) => void;
  }

  const { summary, onfind, onchange }: Props = $props();
  const { suspects, hidden, phrases } = $derived(summary);
  let list = $state<'suspects' | 'hidden'>('suspects');
  let typed = $state('');
  const unlisted = $derived(
    list === 'hidden'
      ? summary.hidden_count - hidden.length
      : summary.suspect_count - suspects.length,
  );

  function maskTyped(event: SubmitEvent): void {
    event.preventDefault();
    onchange([typed], []);
    typed = '';
  }
</script>

<div class="lists">
  <div class="tabs">
    <button
      aria-current={list === 'suspects'}
      data-test="suspects"
      onclick={() => (list = 'suspects')}
    >
      Suspects: {figure(summary.suspect_count)}
    </button>
    <button aria-current={list === 'hidden'} data-test="hidden" onclick={() => (list = 'hidden')}>
      Hidden: {figure(summary.hidden_count)}
    </button>
  </div>
  <ul class={list}>
    {#if list === 'suspects'}
      {#each suspects as { text, label, places } (text)}
        <li>
          <button class="found" title="Show where it stands" onclick={() => onfind(text)}>
            <strong class="clipped">{text}</strong>
            <span class="quiet clipped">{figure(places)}× · may be {label}</span>
          </button>
          <button class="button" aria-label="Mask {text}" onclick={() => onchange([text], [])}>
            Mask
          </button>
        </li>
      {:else}
        <li class="quiet">
          Nothing else looks private. Read the text, and select anything that is.
        </li>
      {/each}
    {:else}
      {#each hidden as { text, label, places } (text)}
        <li>
          <span class="found">
            <strong class="clipped" title={text}>{text}</strong>
            <span class="quiet clipped">{figure(places)}× · shown as {label}</span>
          </span>
        </li>
      {:else}
        <li class="quiet">Nothing was hidden.</li>
      {/each}
    {/if}
    {#if unlisted > 0}<li class="quiet">And {figure(unlisted)} more.</li>{/if}
  </ul>
  <form class="controls-row" onsubmit={maskTyped}>
    <input
      class="field"
      type="text"
      aria-label="Another phrase to mask"
      placeholder="Another phrase"
      spellcheck="false"
      bind:value={typed}
    />
    <button class="button" disabled={typed.trim() === ''}>Mask</button>
  </form>
  {#if phrases.length > 0}
    <p class="phrases" data-test="phrases">
      <span class="quiet">Always masked in this session:</span>
      {#each phrases as phrase (phrase)}
        <button
          class="phrase"
          aria-label="Stop masking {phrase}"
          title="Stop masking it"
          onclick={() => onchange([], [phrase])}
        >
          <span class="clipped">{phrase}</span> ✕
        </button>
      {/each}
    </p>
  {/if}
</div>

<style>
  .lists {
    display: flex;
    flex-direction: column;
    gap: 0.4rem;
    min-height: 0;
  }

  .tabs {
    display: flex;
    gap: 0.8rem;
  }

  .tabs button {
    padding: 0.3rem 0.2rem;
    color: var(--quiet);
    white-space: nowrap;
  }

  .tabs [aria-current='true'] {
    box-shadow: inset 0 -0.2rem var(--ink);
    color: var(--ink);
    font-weight: 650;
  }

  ul {
    flex: 1 1 0;
    margin: 0;
    padding: 0 0.3rem 0 0;
    overflow-y: auto;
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
    line-height: 1.25;
    text-align: left;
  }

  .found span,
  .phrases {
    font-size: var(--small);
  }

  input {
    flex: 1 1 4rem;
    min-width: 0;
  }

  .phrases {
    display: flex;
    flex-wrap: wrap;
    gap: 0.2rem 0.3rem;
    max-height: 4.4rem;
    overflow-y: auto;
  }

  .phrase {
    display: flex;
    gap: 0.3rem;
    max-width: 100%;
    padding: 0 0.4rem;
    border-radius: 0.3rem;
    background: var(--chosen);
  }
</style>
