<!-- A student's own rule, which is kept and run as it is typed. -->
<script lang="ts">
  import { untrack } from 'svelte';

  import type { EvictionView } from '../backend';
  import { estimate } from '../format';
  import InspectorFrame from '../inspector/InspectorFrame.svelte';
  import { sumOfTokens } from '../layout';
  import type { Needs } from '../session';
  import { Draft, DraftNotice } from '../tools';
  import RuleField from './RuleField.svelte';
  import { STARTER_RULES } from './starter-rules';

  /** Half a word is a fault, so a rule runs only after a pause in the typing. */
  const PAUSE_MILLISECONDS = 250;

  const { eviction, view }: Needs<'eviction'> & { view: EvictionView } = $props();
  const draft = new Draft('rule', () => ({ text: Object.values(STARTER_RULES)[0] ?? '' }));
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
    <DraftNotice {draft} />
    <RuleField
      bind:text={draft.work.text}
      {fault}
      fields={view.rule_fields}
      disabled={!draft.isLoaded}
    />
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
