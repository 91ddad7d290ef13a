<!-- Which strategies are scored. The first three are side by side. -->
<script lang="ts">
  import { isPage, type StrategyInfo } from '../backend';
  import type { Needs } from '../session';
  import StrategyOptions from './StrategyOptions.svelte';

  type Props = Needs<'session' | 'eviction'> & { catalogue: StrategyInfo[] };

  const { session, eviction, catalogue }: Props = $props();
  const options = $derived(eviction.options);
</script>

{#snippet choice({ name, title, rule, details, source }: StrategyInfo)}
  <label class="strategy">
    <input
      type="checkbox"
      value={name}
      checked={eviction.strategies.includes(name)}
      onchange={() => eviction.toggleStrategy(name)}
    />
    <span>
      <strong>{title}</strong>
      <span class="quiet">{rule}</span>
      {#if details}<span class="line">{details}</span>{/if}
      {#if source}<span class="line quiet">{source}</span>{/if}
    </span>
  </label>
{/snippet}

<div class="picker modest">
  <p class="quiet">
    The scorecard and the chart have all that you tick. The first three have a frame.
  </p>
  {#each catalogue.filter((info) => !info.source) as info (info.name)}{@render choice(info)}{/each}

  {#if !isPage}<StrategyOptions {session} {eviction} />{/if}

  <h3 class="heading">Presets after real systems</h3>
  <label>
    <input
      type="checkbox"
      checked={options.scale_presets}
      disabled={isPage}
      onchange={() => eviction.setOptions({ scale_presets: !options.scale_presets })}
    />
    Shrink their fixed sizes with a budget below 200,000
  </label>
  {#each catalogue.filter((info) => info.source) as info (info.name)}{@render choice(info)}{/each}
</div>

<style>
  .picker {
    display: grid;
    gap: 0.4rem;
  }

  .picker :global(h3) {
    margin-top: 0.7rem;
  }

  .picker :global(label) {
    display: flex;
    align-items: center;
    gap: 0.4rem;
  }

  .picker label.strategy {
    align-items: start;
  }

  .line {
    display: block;
  }
</style>
