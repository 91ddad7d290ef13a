<!-- The written window's size, against what it is with every block on. -->
<script lang="ts">
  import type { WindowCount } from '../../backend';
  import { backgroundOf, Swatch } from '../../draw';
  import { estimate } from '../../format';
  import { paintOfTenant, type Paint } from '../../layout';

  const { count, unlogged }: { count: WindowCount | null; unlogged: number } = $props();
  const parts = $derived(
    [
      { name: 'Not in the log', paint: 'remainder' as Paint, tokens: unlogged },
      ...(count?.tenants ?? []).map(([name, category, tokens]) => ({
        name,
        paint: paintOfTenant(category),
        tokens,
      })),
    ].filter(({ tokens }) => tokens > 0),
  );
  const [tokens, whole] = $derived([count?.tokens ?? 0, count?.with_all_on ?? 0]);
</script>

<p aria-live="polite">
  <strong data-test="total">{estimate(tokens)} tokens</strong>
  {#if tokens !== whole}<span class="quiet">of {estimate(whole)} with every block on</span>{/if}
</p>
<div class="bar rigid">
  {#each parts as part (part.name)}
    <span style:width="{(100 * part.tokens) / whole}%" style:background={backgroundOf(part.paint)}
    ></span>
  {/each}
</div>
<ul class="inline">
  {#each parts as { name, paint, tokens } (name)}<li class="inline small">
      <Swatch {paint} />{name}
      {estimate(tokens)}
    </li>{/each}
</ul>

<style>
  strong {
    margin-right: 0.4rem;
    font-size: 1.6rem;
    font-weight: 800;
  }

  .bar {
    display: flex;
    height: 1.6rem;
    margin-block: -0.3rem -0.2rem;
    border: 1px solid var(--rule);
    background: var(--card);
  }

  ul,
  li {
    flex-wrap: wrap;
    gap: 0.15rem 0.9rem;
    min-height: 1.2rem;
  }

  li {
    gap: 0.3rem;
  }
</style>
