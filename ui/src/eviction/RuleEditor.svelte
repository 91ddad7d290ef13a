<!-- A student's own rule, which is kept and run as it is typed. -->
<script lang="ts">
  import { untrack } from 'svelte';

  import type { EvictionView } from '../backend';
  import { estimate } from '../format';
  import InspectorFrame from '../inspector/InspectorFrame.svelte';
  import { sumOfTokens } from '../layout';
  import type { Needs } from '../session';
  import { Draft, DraftNotice } from '../tools';
  import { STARTER_RULES } from './starter-rules';

  /** Half a word is a fault, so a rule runs only after a pause in the typing. */
  const PAUSE_MILLISECONDS = 250;

  const { eviction, view }: Needs<'eviction'> & { view: EvictionView } = $props();
  const draft = new Draft('rule', () => ({ text: Object.values(STARTER_RULES)[0] ?? '' }));
  const lines = $derived(draft.work.text.split('\n').length);
  const fault = $derived(eviction.options.rule === draft.work.text ? view.rule_fault : null);

  $effect(() => {
    const rule = draft.work.text;
    if (!draft.isLoaded) return;
    const isFirst = untrack(() => eviction.options.rule === '');
    const timer = setTimeout(() => eviction.setOptions({ rule }), isFirst ? 0 : PAUSE_MILLISECONDS);
    return () => clearTimeout(timer);
  });
</script>

<InspectorFrame label="Your rule" onclose={() => eviction.openSide(null)}>
  {#snippet title()}
    <h2 class="one-line">Start from</h2>
    <span class="starters small">
      {#each Object.entries(STARTER_RULES) as [name, text] (name)}
        <button
          class="link"
          onclick={() => draft.replace(`“${name}” replaced your rule.`, { text })}
        >
          {name}
        </button>
      {/each}
    </span>
  {/snippet}
  <div class="scroll-area small">
    <div class="code field verbatim">
      <span class="numbers quiet" aria-hidden="true">
        {#each { length: lines }, at}<span class={{ alert: at + 1 === fault?.line }}>
            {at + 1}
          </span>{/each}
      </span>
      <textarea
        aria-label="Your rule, in Rhai"
        spellcheck="false"
        wrap="off"
        rows={Math.max(lines, 5)}
        disabled={!draft.isLoaded}
        bind:value={draft.work.text}></textarea>
    </div>
    <p class="fault alert wraps" role="status">
      {fault ? `${fault.line === null ? '' : `Line ${fault.line}: `}${fault.message}.` : ''}
    </p>
    <DraftNotice {draft} />
    <dl>
      {#each view.rule_fields as [name, meaning] (name)}
        <dt class="mono">block.{name}</dt>
        <dd class="quiet">{meaning}</dd>
      {/each}
    </dl>
    <p class="quiet">
      The language is Rhai, with braces as in JavaScript. A reply and the results of its tool calls
      are one block here.
    </p>
    <table>
      <thead>
        <tr class="heading">
          <th>Strategy</th><th class="number">Misses</th><th class="number">Lost</th><th
            class="number"
          >
            Cost
          </th>
        </tr>
      </thead>
      <tbody>
        {#each view.lanes as { strategy, score } (strategy.name)}
          <tr class={{ own: strategy.name === 'rule' }} data-score={strategy.name}>
            <td>{strategy.title}</td>
            <td class="number">{score.numbers.misses}</td>
            <td class="number">{estimate(sumOfTokens(score.numbers.lost))}</td>
            <td class="number">{score.text.cost_with_cache}</td>
          </tr>
        {/each}
      </tbody>
    </table>
  </div>
</InspectorFrame>

<style>
  .starters {
    display: flex;
    flex-wrap: wrap;
    gap: 0 0.6rem;
  }

  .code {
    display: flex;
    gap: 0.6rem;
  }

  .numbers {
    display: grid;
    align-content: start;
    text-align: right;
  }

  textarea {
    flex: 1;
    min-width: 0;
    margin: 0;
    padding: 0;
    border: 0;
    outline: 0;
    overflow-y: hidden;
    background: none;
    resize: none;
  }

  .code:focus-within {
    outline: 0.14rem solid var(--accent);
    outline-offset: -0.14rem;
  }

  .fault {
    min-height: 1.4em;
  }

  dl {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 0 0.7rem;
  }

  table {
    margin-top: 0.4rem;
  }

  th:first-child {
    text-align: left;
  }

  .own {
    background: var(--chosen);
    font-weight: 700;
  }
</style>
