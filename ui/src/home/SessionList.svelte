<script lang="ts">
  import { untrack } from 'svelte';

  import type { Listing, SessionEntry } from '../backend';
  import { count, integer, total } from '../format';
  import { keysOf } from '../lists';
  import type { Library } from './library.svelte';
  import { lastPart, projectsOf, type Project } from './projects';
  import { costsOf, sorted, type Column } from './sorting';

  const PAGE = 60;
  const DATE = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium' });
  const TIME = new Intl.DateTimeFormat('en-GB', { timeStyle: 'short' });
  const COLUMNS: Record<Column, [name: string, meaning: string]> = {
    calls: ['Calls', 'Requests to the model'],
    peak: ['Peak', 'The tokens of the largest call'],
    cost: [
      'Cost',
      'With its sub-agents. ≈ is at list prices, and ≥ means that the log lacks a part',
    ],
    date: ['Date', 'The last change'],
  };

  interface Props {
    library: Library;
    listing: Listing;
    onopen: (reference: string) => void;
  }

  const { library, listing, onopen }: Props = $props();
  const { unread, figures, order } = $derived(library);
  let search = $state('');
  let limit = $state(PAGE);
  let list = $state<HTMLElement>();
  let field = $state<HTMLElement>();

  const progress = $derived(unread > 0 ? ` (${count(unread, 'file')} to go)` : '');
  const costOf = $derived(costsOf(listing.sessions, figures.of));
  const isByProject = $derived(order.by === 'date' && !order.isReversed);
  const matching = $derived(projectsOf(listing.sessions, search));
  const projects: Project[] = $derived(
    isByProject ? matching : [{ path: '', name: '', sessions: sorted(matching, order, figureOf) }],
  );
  const waiting = $derived(
    listing.sessions.filter(({ ref }) => figures.of(ref) === undefined).length,
  );
  // Rows are added as the list scrolls, so that thousands of sessions cost nothing at first.
  const shown = $derived.by(() => {
    let room = limit;
    return projects.flatMap((project) => {
      const sessions = project.sessions.slice(0, Math.max(0, room));
      room -= sessions.length;
      return sessions.length > 0 ? [{ ...project, sessions }] : [];
    });
  });

  // The figures wait until the list is whole, and stop when a session is opened.
  $effect(() => {
    const [stop, { sessions }] = [new AbortController(), listing];
    if (unread === 0) untrack(() => void figures.fill(sessions, stop.signal));
    return () => stop.abort();
  });

  function figureOf({ ref, updated }: SessionEntry): number | undefined {
    if (order.by === 'date') return updated;
    return order.by === 'cost' ? costOf(ref)?.dollars : figures.of(ref)?.[order.by];
  }

  function sortBy(by: Column): void {
    library.order = { by, isReversed: by === order.by && !order.isReversed };
    list?.scrollTo(0, 0);
  }

  function onscroll({ currentTarget: box }: { currentTarget: HTMLElement }): void {
    if (box.scrollTop + 2 * box.clientHeight > box.scrollHeight && limit < listing.sessions.length)
      limit += PAGE;
  }

  function onkeydown(event: KeyboardEvent): void {
    const rows = [...(list?.querySelectorAll('button') ?? [])];
    const at = rows.findIndex((row) => row === document.activeElement);
    const isSearching = event.target === field || event.target === document.body;
    // The field takes the focus only once a key is typed, since a blinking caret costs over 1% of a core.
    if (/^[^\s?]$/u.test(event.key) && !event.ctrlKey && !event.metaKey) field?.focus();
    if (event.key === 'ArrowDown') rows[at + 1]?.focus();
    else if (event.key === 'ArrowUp') rows[at - 1]?.focus();
    else if (event.key === 'Enter' && isSearching) rows[0]?.click();
    else return;
    event.preventDefault();
  }

  function when(seconds: number): string {
    const date = new Date(seconds * 1000);
    if (seconds <= 0 || isNaN(date.getTime())) return '';
    const day = DATE.format(date);
    return day === DATE.format() ? TIME.format(date) : day;
  }

  function sourceOf(session: SessionEntry, depth: number): string {
    if (depth > 0) return session.is_beside ? 'side requests' : 'sub-agent';
    return isByProject ? session.format : lastPart(session.project);
  }
</script>

<svelte:window {onkeydown} />

<input
  class="card rigid"
  type="search"
  aria-label="Search the sessions"
  placeholder="Search {count(listing.sessions.length, 'session')}{progress}"
  bind:value={search}
  bind:this={field}
/>

<div class="columns row small rigid" role="group" aria-label="Sort the sessions">
  <span class="quiet clipped" data-test="waiting">
    {waiting > 0 ? `Reading ${count(waiting, 'session')}…` : 'A cost includes the sub-agents'}
  </span>
  {#each keysOf(COLUMNS) as column (column)}
    <button
      class="number to"
      data-sort={column}
      title={COLUMNS[column][1]}
      aria-pressed={order.by === column}
      onclick={() => sortBy(column)}
    >
      {order.by === column ? (order.isReversed ? '▲ ' : '▼ ') : ''}{COLUMNS[column][0]}
    </button>
  {/each}
</div>

<div class="list column scroll-area" bind:this={list} {onscroll}>
  {#each shown as project (project.path)}
    <section>
      {#if isByProject}<h2 class="clipped">
          {project.name} <span class="quiet small">{project.path}</span>
        </h2>{/if}
      {#each project.sessions as { session, depth } (session.ref)}
        {const own = $derived(figures.of(session.ref))}
        <button
          class={['session card row regular', { 'sub-agent': depth > 0 }]}
          style:--depth={depth}
          title={session.ref}
          onclick={() => onopen(session.ref)}
        >
          <span class="about baseline">
            <span class="title clipped grows">{session.title}</span>
            <span class="detail source quiet clipped">{sourceOf(session, depth)}</span>
          </span>
          <span class="detail number" data-figure="calls">{own ? integer(own.calls) : ''}</span>
          <span class="detail number" data-figure="peak">
            {own?.calls ? total(own.peak, own.is_peak_reported) : ''}
          </span>
          <span class="detail number" data-figure="cost">
            {own ? (costOf(session.ref)?.text ?? '–') : ''}
          </span>
          <span class="detail number quiet">{when(session.updated)}</span>
        </button>
      {/each}
    </section>
  {:else}
    <p class="quiet">
      {search
        ? `No session matches “${search}”.`
        : 'No sessions here yet. New ones appear by themselves.'}
    </p>
  {/each}

  {#if listing.problems.length > 0}
    <details class="wraps modest" open={listing.sessions.length === 0}>
      <summary>{count(listing.problems.length, 'file')} could not be read</summary>
      {#each listing.problems.slice(0, PAGE) as { message }, index (index)}<p>{message}</p>{/each}
    </details>
  {/if}
</div>

<style>
  input {
    padding: 0.55rem 0.8rem;
    border-radius: 0.45rem;
    appearance: none;
  }

  .list {
    gap: 1.1rem;
    margin: 0.3rem -1.2rem 0 0;
    padding: 0 1.2rem 1rem 0;
  }

  h2 {
    margin-bottom: 0.35rem;
  }

  h2 span {
    margin-left: 0.4rem;
    font-weight: 400;
  }

  .row {
    display: grid;
    grid-template-columns: minmax(0, 1fr) 2.9rem 4.1rem 4.4rem 5.8rem;
    align-items: baseline;
    gap: 0.3rem;
  }

  .columns {
    margin-top: 0.7rem;
    padding-right: 0.75rem;
  }

  [aria-pressed='true'] {
    font-weight: 700;
  }

  .about {
    gap: 0.6rem;
  }

  .source {
    max-width: 35%;
  }

  .session {
    width: calc(100% - var(--depth) * 1.4rem);
    margin: 0 0 0.15rem calc(var(--depth) * 1.4rem);
    padding: 0.4rem 0.7rem;
    border-radius: 0.35rem;
    outline-offset: -0.14rem;
  }

  .session:hover {
    border-color: var(--ink);
  }

  .sub-agent {
    padding-block: 0.22rem;
    background: none;
    font-size: var(--modest);
  }

  .detail {
    font-size: var(--small);
  }

  summary {
    color: var(--alert);
  }

  details p {
    margin-top: 0.4rem;
  }
</style>
