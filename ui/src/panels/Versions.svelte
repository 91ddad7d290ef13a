<!-- Files of which the call carries several versions. -->
<script lang="ts">
  import { Fit, Swatch } from '../draw';
  import { panelAnswer, type Needs } from '../session';
  import Diff from './Diff.svelte';

  const MOST_DIFF_LINES = 12;

  const { session, selection, frame }: Needs<'session' | 'selection' | 'frame'> = $props();
  const answer = panelAnswer('versions', () => frame.index);
  const found = $derived(answer.value);

  $effect(() => selection.pointAt(found?.files[0]?.versions.map(({ block }) => block) ?? []));
</script>

{#if found}
  <Fit after={found.more} --gap="0.3rem">
    {#each found.files as { path, category, versions }, at (at)}
      <h3 class="inline">
        <Swatch paint={category} /><span class="mono clipped excerpt">{path}</span>
      </h3>
      {#each versions as { number, block, position, diff } (block)}
        {#if diff}<Diff {diff} most={MOST_DIFF_LINES} />{/if}
        <button class="version framed" onclick={() => selection.select(block)}>
          <strong>Version {number}</strong>
          <span class="number">at token {session.size(position)}</span>
          <span class="track all-columns">
            <span style:left="{(100 * position) / found.call_tokens}%"></span>
          </span>
        </button>
      {/each}
    {:else}
      <p class="quiet">
        {found.log_lacks_files
          ? 'This log cannot tell: it leaves some files out. Those that it holds have no two versions in this call.'
          : 'This call carries no file in two versions.'}
      </p>
    {/each}
    {#if found.files.length === 0}
      <p class="quiet small">Only whole copies are compared, not edits or reads of a few lines.</p>
    {/if}
  </Fit>
{/if}

<style>
  h3 {
    gap: 0.45rem;
    padding-top: 0.3rem;
  }

  .version {
    display: grid;
    grid-template-columns: 1fr auto;
    gap: 0.5rem;
    padding: 0.45rem 0.7rem 0.8rem;
  }

  .track {
    position: relative;
    height: 0.3rem;
    background: var(--line);
  }

  .track span {
    position: absolute;
    top: -0.3rem;
    width: 0.9rem;
    height: 0.9rem;
    margin-left: -0.45rem;
    border-radius: 50%;
    background: var(--ink);
  }
</style>
