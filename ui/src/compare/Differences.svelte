<!-- The two sides aligned: which files, under which role, loaded when, and what else is there. -->
<script lang="ts">
  import type { CategoryPair, ComparedFile, Comparison, FilePair } from '../backend';
  import { Fit, PAINT_NAMES, RoleLabel, Swatch } from '../draw';
  import { atLeast, total } from '../format';
  import type { Paint } from '../layout';
  import { getLinks, Linked } from '../links';
  import Diff from '../panels/Diff.svelte';
  import { whenLoaded } from '../panels/loading';
  import type { Needs } from '../session';

  type Side = 'left' | 'right';

  const GUIDANCE: Paint[] = ['instructions', 'memory', 'skills'];
  const MOST_DIFF_LINES = 2;

  type Props = Needs<'selection'> & { comparison: Comparison; isOneThread: boolean };

  const { selection, comparison, isOneThread }: Props = $props();
  const links = getLinks();
  const others = $derived(
    comparison.categories.filter(({ category }) => !GUIDANCE.includes(category)),
  );

  const isExact = $derived(comparison.left.bar.exact && comparison.right.bar.exact);
  const lacksFiles = $derived(
    [comparison.left, comparison.right].some(({ incomplete }) =>
      incomplete.some((category) => GUIDANCE.includes(category)),
    ),
  );

  function sizeOf(pair: CategoryPair, side: Side): string {
    const isIncomplete = comparison[side].incomplete.includes(pair.category);
    return pair[side] > 0 || isIncomplete ? atLeast(pair[side], isIncomplete, isExact) : '–';
  }

  function absenceOf({ left, right }: FilePair, side: Side): string {
    const category = (left ?? right)?.loaded.category;
    return category && comparison[side].incomplete.includes(category)
      ? 'its log cannot tell'
      : 'not sent';
  }

  function differences(pair: FilePair): string {
    const { left, right } = pair;
    if (!left || !right) return '';
    const aspects = [
      left.path !== right.path && 'name',
      !pair.same_role && 'role',
      !pair.same_load && 'time',
      !pair.same_content && 'text',
    ];
    return aspects.some(Boolean) ? `≠ ${aspects.filter(Boolean).join(', ')}` : '= the same';
  }
</script>

{#snippet cell(file: ComparedFile | null, verdict: string, absence: string, isOwn: boolean)}
  {#if file}
    <div class="file card stack">
      <p>
        <Swatch paint={file.loaded.category} />
        {#if isOwn}<button
            class="to clipped excerpt"
            onclick={() => links.toBlock(file.loaded.block)}
          >
            <strong>{file.path}</strong>
          </button>{:else}<strong class="clipped excerpt">{file.path}</strong>{/if}
        <span class={['verdict', verdict.startsWith('≠') ? 'alert' : 'quiet']}>{verdict}</span>
      </p>
      <p>
        <RoleLabel role={file.loaded.role} />
        <span class="clipped excerpt">
          {#if isOwn}<Linked text={whenLoaded(file.loaded)} />{:else}{whenLoaded(file.loaded)}{/if}
        </span>
        <span class="number">{total(file.loaded.tokens, isExact)}</span>
      </p>
    </div>
  {:else}
    <p class="absent quiet card stack">{absence}</p>
  {/if}
{/snippet}

{#snippet part(paint: Paint, name: string, tokens: number | null)}
  <li>
    <Swatch {paint} />
    <span class="clipped">{name}</span>
    <span class="number">{tokens === null ? 'unknown' : total(tokens, isExact)}</span>
  </li>
{/snippet}

{#snippet rest(side: Side)}
  <ul>
    {#each others as pair (pair.category)}
      <li class={{ quiet: pair[side] === 0, differs: pair.left !== pair.right }}>
        <Swatch paint={pair.category} />
        <span class="clipped">{PAINT_NAMES.get(pair.category)}</span>
        <span class="number">{sizeOf(pair, side)}</span>
      </li>
    {/each}
    {@render part('role_labels', 'role labels', comparison[side].role_labels)}
    {#each comparison[side].remainders as { name, tokens, unlogged } (name)}
      {@render part(unlogged ? 'remainder' : 'difference', name.toLowerCase(), tokens)}
    {/each}
    {#each comparison[side].remainders.filter(({ unlogged }) => unlogged) as { note } (note)}
      <li class="quiet all-columns">Not in its log: {note}</li>
    {/each}
  </ul>
{/snippet}

<div class="pair">{@render rest('left')}{@render rest('right')}</div>
<h3 class="heading">Which files, under which role, loaded when</h3>
<Fit after={comparison.more_files} --gap="0.25rem">
  {#each comparison.files as pair, at (at)}
    <div class="pair" data-lit={selection.isLit(pair.left?.loaded.block)}>
      {@render cell(pair.left, '', absenceOf(pair, 'left'), true)}
      {@render cell(pair.right, differences(pair), absenceOf(pair, 'right'), isOneThread)}
    </div>
    {#if pair.diff && pair.paired_by === 'path'}
      <Diff diff={pair.diff} most={MOST_DIFF_LINES} sides={['◀ left', 'right ▶']} />
    {/if}
  {:else}
    <p class="quiet">
      {lacksFiles
        ? 'These logs cannot tell: instruction, memory or skill files are among what they leave out.'
        : 'Neither call carries an instruction, memory or skill file.'}
    </p>
  {/each}
</Fit>

<style>
  .pair {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: 1.2rem;
  }

  .file,
  .absent {
    align-content: center;
    gap: 0.1rem;
    padding: 0.2rem 0.5rem;
    border-radius: 0.4rem;
  }

  .absent {
    border: 1px dashed var(--quiet);
    background: none;
  }

  .file p,
  li {
    display: flex;
    align-items: center;
    gap: 0.4rem;
  }

  .verdict,
  .number {
    margin-left: auto;
    white-space: nowrap;
  }

  h3 {
    margin: 0.3rem 0 -0.3rem;
    white-space: normal;
  }

  ul {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(11rem, 1fr));
    align-content: start;
    gap: 0.15rem 0.9rem;
  }

  .differs .number {
    font-weight: 700;
  }
</style>
