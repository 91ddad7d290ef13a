<!-- Where instructions came from. -->
<script lang="ts">
  import type { TreeFile } from '../backend';
  import { Fit, Swatch } from '../draw';
  import { getLinks, Linked } from '../links';
  import { panelAnswer, type Needs } from '../session';
  import { whenLoaded } from './loading';

  const { session, selection, frame }: Needs<'session' | 'selection' | 'frame'> = $props();
  const links = getLinks();
  const answer = panelAnswer('files', () => frame.index);
  const tree = $derived(answer.value);

  function story({ state, loaded, removed_at: removedAt, loads }: TreeFile): string {
    if (state === 'removed') return `removed at call ${(removedAt ?? 0) + 1}`;
    if (state === 'not_yet') return 'not loaded yet';
    if (!loaded) return 'never sent';
    const when = loaded.reason.kind === 'start' ? 'loaded at the start' : whenLoaded(loaded);
    return loads > 1 ? `${when}; ${loads} loads in all` : when;
  }
</script>

{#if tree}
  <Fit after={tree.more} --gap="0.3rem">
    {#each tree.rows as { depth, label, file }, at (at)}
      {const carried = $derived(file?.state === 'present' ? file.loaded : null)}
      <div
        style:padding-left="{Math.min(depth, 5) * 1.1}rem"
        data-state={file?.state}
        data-lit={selection.isLit(carried?.block)}
      >
        {#if file}
          <div class="entry">
            {#if carried}<Swatch paint={carried.category} />{:else}<span class="absent"></span>{/if}
            <button
              class={['mono clipped excerpt', { carried, to: file.loaded }]}
              onclick={() => file.loaded && links.toBlock(file.loaded.block)}
            >
              {label}
            </button>
            <span class="number">{carried ? session.size(carried.tokens) : ''}</span>
            <span class="note quiet modest wraps"><Linked text={story(file)} /></span>
          </div>
        {:else}
          <p class="mono clipped excerpt">{label}</p>
        {/if}
      </div>
    {/each}
    {#if tree.log_lacks_files}
      <p class="quiet">
        This log leaves some instruction or memory files out. Those cannot be shown.
      </p>
    {:else if tree.rows.length === 0}
      <p class="quiet">No call of this session carries an instruction or memory file.</p>
    {/if}
  </Fit>
{/if}

<style>
  .absent {
    width: 1.12em;
    height: 1.12em;
    border: 1px solid var(--quiet);
    border-radius: 0.22em;
  }

  .carried {
    font-weight: 700;
  }
</style>
