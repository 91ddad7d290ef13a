<script lang="ts">
  import { Fit } from '../draw';
  import { integer } from '../format';
  import { Linked } from '../links';
  import type { Needs } from '../session';

  const MOST_CALLS = 24;

  const { session, viewState, frame }: Needs<'session' | 'viewState' | 'frame'> = $props();
  const { growth, sent_so_far: soFar, unchanged, cache_read: cacheRead } = $derived(frame.call);
  const upToNow = $derived(session.calls.slice(0, frame.index + 1));
  const isAllReported = $derived(upToNow.every((call) => call.reported));
  const first = $derived(Math.max(0, upToNow.length - MOST_CALLS));
  const widthOf = (tokens: number): string => `${(100 * tokens) / session.peak}%`;
</script>

<dl>
  <dt><span class="key new"></span>New</dt>
  <dd>{session.size(growth.new, growth.reported)}</dd>
  <dt><span class="key again"></span>Sent again</dt>
  <dd>{session.size(growth.sent_again, growth.reported)}</dd>
  {#if viewState.filter === 'cache' && cacheRead !== null}
    <dt><span class="key"></span>Read from the cache</dt>
    <dd>{integer(cacheRead)}</dd>
  {:else if viewState.filter === 'cache'}
    <dt><span class="key"></span>of that, unchanged</dt>
    <dd>{session.size(unchanged)}</dd>
  {/if}
  <dt class="sum">Total sent so far</dt>
  <dd class="sum">{session.size(soFar, isAllReported)}</dd>
</dl>
<Fit keep="end" before={first}>
  {#each upToNow.slice(first) as call, at (first + at)}
    <p class={['one-line', { current: first + at === frame.index }]}>
      <span><Linked text="Call {integer(first + at + 1)}" /></span>
      <span class="bar">
        <span class="again" style:width={widthOf(call.growth.sent_again)}></span>
        <span class="new" style:width={widthOf(call.growth.new)}></span>
      </span>
      <span class="number">{session.size(call.tokens, call.reported)}</span>
    </p>
  {/each}
</Fit>

<style>
  dl {
    display: grid;
    grid-template-columns: 1fr auto;
    gap: 0.3rem 0;
    margin-bottom: 0.8rem;
    font-size: 1.2rem;
  }

  dt {
    display: flex;
    align-items: center;
    gap: 0.5rem;
  }

  dd {
    font-weight: 700;
    font-variant-numeric: tabular-nums;
    text-align: right;
  }

  .sum {
    padding-top: 0.3rem;
    border-top: 1px solid var(--rule);
    font-weight: 700;
  }

  .key {
    width: 1em;
    height: 1em;
  }

  .new {
    min-width: 2px;
    background: var(--ink);
  }

  .again {
    background: var(--well);
    box-shadow: inset 0 0 0 1px var(--quiet);
  }

  p {
    display: grid;
    grid-template-columns: 4.6rem 1fr 4.4rem;
    align-items: center;
    height: 1.5rem;
  }

  .current {
    font-weight: 700;
  }

  .bar {
    display: flex;
    height: 1rem;
  }
</style>
