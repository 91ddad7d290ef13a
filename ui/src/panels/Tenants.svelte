<script lang="ts">
  import { display, Fit, Swatch } from '../draw';
  import { estimate, share, total } from '../format';
  import { drawnTokens, paintOfTenant, type Paint } from '../layout';
  import type { Needs } from '../session';
  import WindowMap from './WindowMap.svelte';

  type Props = Needs<'session' | 'viewState' | 'playhead' | 'selection' | 'frame'>;

  const { session, viewState, playhead, selection, frame }: Props = $props();
  const call = $derived((playhead.counted ?? frame).call);

  // A tenant that appears anywhere keeps its line, so that the lines do not move between calls.
  const tenants = $derived(
    session.tenants
      .map((tenant, index) => ({ ...tenant, paint: paintOfTenant(tenant.swatch), index }))
      .filter(({ index }) => session.calls.some((each) => each.tenants[index])),
  );
  const remainder = $derived(call.remainder);
  const whole = $derived(drawnTokens(call));
  const shareOf = (tokens: number | null): string =>
    tokens && tokens > 0 ? share(tokens, whole) : '';
</script>

{#snippet line(paint: Paint | null, name: string, controller: string, tokens: string, part: string)}
  <div role="row">
    <span role="rowheader" class="name">
      {#if paint}<Swatch {paint} />{:else}<span class="free"></span>{/if}{name}
    </span>
    <span role="cell" class="controller quiet">{controller}</span>
    <span role="cell" class="number">{tokens}</span>
    <span role="cell" class="share number quiet">{part}</span>
  </div>
{/snippet}

{#snippet lines()}
  <div role="table" aria-label="Tenants" class={{ presenting: display.presenting }}>
    <div role="row" class="heading">
      <span role="columnheader">Tenant</span>
      <span role="columnheader" class="controller">Set by</span>
      <span role="columnheader" class="number">Tokens</span>
      <span role="columnheader" class="share number">Share</span>
    </div>
    {#each tenants as { name, controller, paint, index } (index)}
      {const tokens = $derived(call.tenants[index] ?? 0)}
      {@render line(paint, name, controller, tokens > 0 ? estimate(tokens) : '–', shareOf(tokens))}
    {/each}
    {#if remainder}
      {const name = $derived(remainder.unlogged ? 'Not in this log' : 'Counting difference')}
      {const size = $derived(remainder.tokens === null ? 'unknown' : estimate(remainder.tokens))}
      {@render line('remainder', name, '', size, shareOf(remainder.tokens))}
    {/if}
    {#if call.limit}
      {const free = $derived(Math.max(0, call.limit.window - call.tokens))}
      {@render line(null, 'Free + reply', '', total(free, call.reported), '')}
    {/if}
  </div>
  {#if remainder && (remainder.unlogged || (remainder.tokens ?? 0) < 0)}
    <p class="quiet small">
      {remainder.unlogged
        ? `Not logged: ${remainder.note}.`
        : `Here ${remainder.note}. Shares are of that sum.`}
    </p>
  {/if}
{/snippet}

{#if display.presenting}
  <Fit>{@render lines()}</Fit>
{:else}
  <WindowMap {session} {viewState} {playhead} {selection} />
  {@render lines()}
{/if}

<style>
  [role='table'] {
    display: grid;
    flex: none;
    grid-template-columns: 1fr auto auto auto;
    grid-auto-rows: 1.28rem;
    align-items: center;
    column-gap: 0.9rem;
    white-space: nowrap;
  }

  [role='row'] {
    display: contents;
  }

  .presenting {
    grid-auto-rows: min(1.85rem, 4.8cqh);
    column-gap: 0.5rem;
  }

  .name {
    display: flex;
    align-items: center;
    gap: 0.45rem;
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
      grid-template-columns: 1fr auto auto;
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
