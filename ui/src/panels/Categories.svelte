<script lang="ts">
  import { display, Fit, Swatch } from '../draw';
  import { atLeast, share } from '../format';
  import { paintOfTenant, unloggedPart, type Paint } from '../layout';
  import type { Needs } from '../session';

  type Props = Needs<'session' | 'playhead' | 'selection' | 'frame'>;

  const { session, playhead, selection, frame }: Props = $props();
  const call = $derived((playhead.counted ?? frame).call);

  // A category that appears anywhere keeps its line, so that the lines do not move between calls.
  const tenants = $derived(
    session.tenants
      .map((tenant, index) => ({ ...tenant, paint: paintOfTenant(tenant.swatch), index }))
      .filter(({ index }) => session.calls.some((each) => each.tenants[index])),
  );
  const unlogged = $derived(unloggedPart(call));
  // Shares of a total that holds only a part of the blocks would mean nothing.
  const shareOf = (tokens: number | null): string =>
    tokens && call.total_fault !== 'cut' ? share(tokens, call.tokens) : '';

  function sizeOf(tenant: number): string {
    const tokens = call.tenants[tenant] ?? 0;
    return tokens === 0 && !call.incomplete.includes(tenant)
      ? '–'
      : atLeast(tokens, call.incomplete.includes(tenant), session.isExact);
  }
</script>

{#snippet line(paint: Paint | null, name: string, controller: string, tokens: string, part: string)}
  <div role="row">
    <span role="rowheader" class="name" aria-colspan={controller ? 1 : 2}>
      {#if paint}<Swatch {paint} />{:else}<span class="free"></span>{/if}{name}
    </span>
    {#if controller}<span role="cell" class="controller quiet clipped">{controller}</span>{/if}
    <span role="cell" class="number">{tokens}</span>
    <span role="cell" class="share number quiet">{part}</span>
  </div>
{/snippet}

{#snippet lines()}
  <div role="table" aria-label="Tokens by category" class={{ presenting: display.presenting }}>
    <div role="row" class="heading">
      <span role="columnheader">Category</span>
      <span role="columnheader" class="controller">Set by</span>
      <span role="columnheader" class="number">Tokens</span>
      <span role="columnheader" class="share number">Share</span>
    </div>
    {#each tenants as { name, controller, paint, index } (index)}
      {const tokens = $derived(call.tenants[index] ?? 0)}
      {@render line(paint, name, controller, sizeOf(index), shareOf(tokens))}
    {/each}
    {#each call.remainders as { name, tokens, unlogged } (name)}
      {const size = $derived(tokens === null ? 'unknown' : session.size(tokens))}
      {@render line(unlogged ? 'remainder' : 'difference', name, '', size, shareOf(tokens))}
    {/each}
    {#if call.limit}
      {const free = $derived(Math.max(0, call.limit.window - call.tokens))}
      {@render line(null, 'Free + reply', '', session.size(free, call.reported), '')}
    {/if}
  </div>
  {#if unlogged}
    <p class="quiet small">
      Not logged: {unlogged.note}.
      <button class="link" onclick={() => selection.selectUnlogged()}>How to see it</button>
    </p>
  {/if}
{/snippet}

{#if display.presenting}
  <Fit>{@render lines()}</Fit>
{:else}
  {@render lines()}
{/if}

<style>
  [role='table'] {
    display: grid;
    flex: none;
    grid-template-columns: 1fr minmax(0, auto) auto auto;
    grid-auto-rows: 1.6rem;
    align-items: center;
    column-gap: 0.5rem;
    white-space: nowrap;
  }

  [role='row'] {
    display: contents;
  }

  .presenting {
    grid-auto-rows: min(1.85rem, 4.8cqh);
  }

  .name {
    display: flex;
    align-items: center;
    gap: 0.45rem;
  }

  .name[aria-colspan='2'] {
    grid-column: span 2;
  }

  .free {
    width: 1.12em;
    height: 1.12em;
    border: 1px solid var(--rule);
    border-radius: 0.22em;
    background: var(--card);
  }

  p {
    margin-top: 0.2rem;
  }

  @container screen (width < 60rem) {
    [role='table'] {
      grid-template-columns: 1fr minmax(0, auto) auto;
    }

    .share {
      display: none;
    }
  }

  @container screen (width < 46rem) {
    .presenting {
      grid-auto-rows: 1.25rem;
    }
  }
</style>
