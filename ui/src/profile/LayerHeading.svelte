<!-- The two lines above the layers: which calls they cover, and what is under the pointer or else in the fullest call. -->
<script lang="ts">
  import { isPage, type GroupRow, type Profile } from '../backend';
  import { display, PAINT_NAMES, paintOfOwner, Swatch } from '../draw';
  import CopyExport from '../export/CopyExport.svelte';
  import { shownIn } from '../export/request';
  import { integer, share, withShortPath } from '../format';
  import { FREE, type Calls } from '../layout';
  import { getLinks, Linked } from '../links';
  import type { Needs } from '../session';
  import { paintOfRow } from './rows';

  /** So many fit on the smallest projector. */
  const PRESENTED_KINDS = 3;

  interface Props extends Needs<'session' | 'viewState' | 'eviction'> {
    profile: Profile;
    calls: Calls;
    pointed: { call: number; owner: number } | null;
    ongo: () => void;
  }

  const { session, viewState, eviction, profile, calls, pointed, ongo }: Props = $props();
  const links = getLinks();
  const { peak, peak_call: peakCall } = $derived(profile.totals);
  const kinds = $derived(
    profile.fullest
      .filter((row) => row.kind !== 'role_labels' && row.sent > 0)
      .toSorted((a, b) => b.sent - a.sent),
  );
  const pointedCall = $derived(pointed && session.calls[pointed.call]);
  const nameOf = (row: GroupRow): string => PAINT_NAMES.get(paintOfRow(row) ?? 'other') ?? '';
</script>

<header class="baseline rigid one-line">
  <h2 class="regular clipped">Every block, for as long as it was sent</h2>
  {#if viewState.range}
    <strong class="range modest" data-test="range">
      Calls {integer(calls.first + 1)} to {integer(calls.end)}
    </strong>
  {/if}
  {#if !display.presenting}
    {#if viewState.range}
      <button class="link small" onclick={() => links.follow({ range: null })}>Show all</button>
    {:else if !isPage}
      <span class="hint quiet small clipped">Click a layer, or drag across some calls</span>
    {/if}
    <button class="link small at-end" onclick={ongo}>Go to call…</button>
    {#if !isPage}
      {const privacy = $derived(session.isLesson ? 'masked' : 'structure')}
      <CopyExport
        request={{ format: 'png', view: 'profile', privacy, ...shownIn({ viewState, eviction }) }}
      />
    {/if}
  {/if}
</header>
<div class="line modest rigid" data-test="fullest">
  {#if pointed && pointedCall && !display.presenting}
    <span>
      <strong>Call {integer(pointed.call + 1)}</strong>: {session.size(
        pointedCall.tokens,
        pointedCall.reported,
      )} tokens
    </span>
    {#if pointed.owner !== FREE}
      {const paint = $derived(paintOfOwner(pointed.owner, session.block))}
      {const block = $derived(pointed.owner < 0 ? null : session.block(pointed.owner))}
      <span class="pointed inline">
        <Swatch {paint} />
        <strong class="clipped excerpt">
          {block ? withShortPath(block.label, 48) : PAINT_NAMES.get(paint)}
        </strong>
        {block ? session.size(block.tokens) : ''}
      </span>
    {/if}
  {:else}
    <span>
      <Linked text="Fullest in call {integer(peakCall)}" />,
      {session.size(peak, session.calls[peakCall - 1]?.reported)}:
    </span>
    {#each kinds.slice(0, display.presenting ? PRESENTED_KINDS : undefined) as row, at (at)}
      <span class="inline">
        <Swatch paint={paintOfRow(row) ?? 'other'} />{nameOf(row)}
        <strong>{share(row.sent, peak)}</strong>
      </span>
    {/each}
  {/if}
</div>

<style>
  header {
    gap: 0.8rem;
    margin-top: 0.55rem;
  }

  .hint {
    flex: 1 1 0;
  }

  .range {
    color: var(--accent);
  }

  /* The kinds that have no room wrap out of sight. */
  .line {
    display: flex;
    flex-wrap: wrap;
    gap: 1rem 0.7rem;
    height: 1.25em;
    margin-top: 0.15rem;
    overflow: hidden;
    white-space: nowrap;
    contain: strict;
  }

  .inline {
    gap: 0.25rem;
  }

  .pointed {
    flex: 1 1 0;
    min-width: 0;
  }

  .line :global(.swatch) {
    font-size: 0.8em;
  }
</style>
