<!-- Each tool's definition: what it costs in every call, and whether it is used. -->
<script lang="ts">
  import { colourOf, Fit, Meter } from '../draw';
  import { count } from '../format';
  import { panelAnswer, type Needs } from '../session';

  const { session, selection, frame }: Needs<'session' | 'selection' | 'frame'> = $props();
  const answer = panelAnswer('tools', () => frame.index);
  const list = $derived(answer.value);
  const largest = $derived(Math.max(1, ...(list?.tools ?? []).map(({ tokens }) => tokens)));

  /** An MCP tool's name starts with its server's, which the tag stands for. */
  const short = (name: string, server: string | null): string =>
    server ? (name.split('__').at(-1) ?? name) : name;
</script>

{#snippet named(name: string, server: string | null)}
  <span class="clipped excerpt" title={name}>
    {#if server}<strong>MCP</strong>&nbsp;{/if}{short(name, server)}
  </span>
{/snippet}

{#if list}
  <Fit after={list.more}>
    {#each list.tools as { block, name, server, tokens, deferred, uses_so_far: uses } (block)}
      <button
        class="tool"
        data-lit={selection.isLit(block)}
        onclick={() => selection.select(block)}
      >
        {@render named(name, server)}
        <Meter
          share={tokens / largest}
          colour={deferred ? 'var(--card)' : colourOf('tool_definitions')}
        />
        <span class={['number', { quiet: deferred }]}>{session.size(tokens)}</span>
        <span class={['number', uses > 0 && !deferred ? 'used' : 'quiet']}>
          {deferred
            ? 'deferred'
            : uses > 0
              ? `used ${uses}×`
              : list.log_lacks_uses
                ? 'no use logged'
                : 'unused'}
        </span>
      </button>
    {/each}
    {#each list.undefined as { name, server, uses_so_far: uses }, at (at)}
      <p class="tool">
        {@render named(name, server)}
        <span></span>
        <span class="number quiet">?</span>
        <span class="number used">used {uses}×</span>
      </p>
    {/each}
  </Fit>
  <p class="sum modest">
    {#if list.log_lacks_definitions}
      This log leaves the definitions out, so their size is not known.
    {:else if list.tools.length === 0}
      This call offers no tools.
    {:else}
      {list.log_lacks_uses ? 'No use in this log' : 'Unused all session'}: {count(
        list.unused.tools,
        'tool',
      )}, {session.size(list.unused.tokens)} a call
    {/if}
  </p>
{/if}

<style>
  .tool {
    display: grid;
    grid-template-columns: minmax(0, 1fr) 12% 3.2rem minmax(4.4rem, auto);
    align-items: center;
    gap: 0.35rem;
    height: 1.5rem;
  }

  .used {
    font-weight: 700;
  }

  .sum {
    padding-top: 0.3rem;
    border-top: 1px solid var(--rule);
  }
</style>
