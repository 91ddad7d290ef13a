<!-- A diff's lines, each a row of its own, so that as many show as fit. -->
<script lang="ts">
  import type { LineDiff } from '../backend';
  import { count } from '../format';

  interface Props {
    diff: LineDiff;
    most?: number;
    /** What to call the text that has the removed lines, and the one that has the added lines. */
    sides?: [string, string];
  }

  const { diff, most = Infinity, sides = ['−', '+'] }: Props = $props();
  const changed = $derived(diff.lines.filter(({ kind }) => kind === 'added' || kind === 'removed'));
  const lines = $derived(changed.slice(0, most));
</script>

{#each lines as { kind, text }, at (at)}
  <p class={['line wraps', kind]}>
    <strong>{sides[kind === 'added' ? 1 : 0]}</strong><span>{text}</span>
  </p>
{/each}
{#if lines.length < diff.added + diff.removed}
  <p class="quiet">In all, {count(diff.removed, 'line')} removed and {diff.added} added</p>
{/if}

<style>
  .line {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 0.5rem;
    padding: 0.15rem 0.4rem;
    border-radius: 0.25rem;
    font: var(--modest) var(--mono);
    font-variant-ligatures: none;
  }

  .removed {
    background: var(--warning);
  }

  .added {
    background: var(--chosen);
  }
</style>
