<!-- The disk and the MCP servers beside the window, and what travels between them at this call. -->
<script lang="ts">
  import type { Thing } from '../backend';
  import { Swatch } from '../draw';
  import { withShortPath } from '../format';
  import { getLinks } from '../links';
  import { panelAnswer, type Needs } from '../session';
  import Trip from './Trip.svelte';

  /** More arrows than these could not be told apart. */
  const MOST_TRIPS = 3;

  type Props = Needs<'session' | 'playhead' | 'selection' | 'camera' | 'frame'>;

  const { session, playhead, selection, camera, frame }: Props = $props();
  const links = getLinks();
  const answer = panelAnswer('outside', () => frame.index);
  const stores = $derived(answer.value?.stores ?? []);
  const rows: Record<string, HTMLElement> = $state({});
  let panel = $state<HTMLElement>();

  const trips = $derived.by(() => {
    const { arrive, write } = playhead.phases;
    const all = stores.flatMap(({ things }, store) =>
      things.flatMap(({ trips }, at) => trips.map((trip) => ({ ...trip, row: `${store} ${at}` }))),
    );
    const due = all.filter(
      ({ is_outward: isOutward }) =>
        answer.input === frame.index && (isOutward ? write : arrive) >= 1,
    );
    const lit = due.filter(({ block }) => selection.isLit(block));
    return (lit.length > 0 ? lit : due).slice(0, MOST_TRIPS);
  });

  function standingOf({ state, category }: Thing, row: string): string {
    const isTool = category === 'tool_definitions';
    const trip = trips.findLast((each) => each.row === row);
    if (trip?.is_outward)
      return isTool ? 'The harness passes the call here' : 'The harness writes it';
    if (trip)
      return session.has(trip.block) &&
        isTool &&
        session.block(trip.block).category === 'tool_results'
        ? 'Its result comes back'
        : 'Copied in at this call';
    if (state === 'present') return isTool ? 'Its definition is sent' : 'A copy is in the window';
    return state === 'removed' ? 'Its copy is gone' : 'Not in the window';
  }
</script>

<div class="outside column fills" bind:this={panel}>
  <div class="stores stack scroll-area">
    {#each stores as { server, things, more }, store (store)}
      <section class={['framed', server === null ? 'disk' : 'server']}>
        <h3 class="inline">
          <svg viewBox="0 0 24 24" aria-hidden="true">
            {#if server === null}
              <ellipse cx="12" cy="6" rx="8" ry="3" /><path
                d="M4 6v12c0 4 16 4 16 0V6M4 12c0 4 16 4 16 0"
              />
            {:else}
              <path d="M3 4h18v7H3zM3 13h18v7H3zM6 7.5h2M6 16.5h2" />
            {/if}
          </svg>
          <span class="clipped excerpt">
            {server === null ? 'The disk' : `MCP server: ${server}`}
          </span>
        </h3>
        {#each things as thing, at (at)}
          {const row = $derived(`${store} ${at}`)}
          {const travels = $derived(trips.some((trip) => trip.row === row))}
          <div class={['entry', { travels }]} data-thing={thing.state} bind:this={rows[row]}>
            <Swatch paint={thing.category} />
            <button
              class={['clipped excerpt', { to: thing.block !== null }]}
              title={thing.name}
              onclick={() => thing.block !== null && links.toBlock(thing.block)}
            >
              {withShortPath(thing.name, 30)}
            </button>
            <span class="note modest clipped">{standingOf(thing, row)}</span>
          </div>
        {/each}
        {#if more > 0}<p class="quiet">and {more} more</p>{/if}
      </section>
    {:else}
      {#if answer.isCurrent}<p class="quiet">
          This log shows no instruction file, memory, skill or MCP server.
        </p>{/if}
    {/each}
  </div>
  {#each trips as { block, is_outward: isOutward, row } (`${block} ${frame.index}`)}
    {const from = $derived(rows[row])}
    {#if panel && from && session.has(block)}
      <Trip {session} {playhead} {camera} {block} {isOutward} {panel} row={from} />
    {/if}
  {/each}
</div>

<style>
  .outside {
    position: relative;
    padding-left: 2.4rem;
  }

  .stores {
    align-content: start;
  }

  section {
    padding: 0.35rem 0.4rem;
  }

  .server {
    border-style: dashed;
  }

  h3 {
    margin: 0 0 0.15rem 0.15rem;
    font-size: 1.1rem;
  }

  svg {
    flex: none;
    width: 1.4rem;
    fill: none;
    stroke: currentColor;
    stroke-width: 1.8;
  }

  .entry {
    padding: 0.12rem 0.3rem;
    border-radius: 0.3rem;
  }

  button {
    font-weight: 620;
  }

  .note {
    color: var(--quiet);
  }

  .travels {
    --quiet: #14171f;
    background: var(--glow);
    color: #14171f;
  }
</style>
