<script lang="ts">
  import type { Listing } from '../backend';
  import { count } from '../format';
  import { projectsOf } from './projects';

  const PAGE = 60;
  const DATE = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'short' });

  interface Props {
    listing: Listing;
    /** How many files have yet to be read. */
    unread: number;
    onopen: (reference: string) => void;
  }

  const { listing, unread, onopen }: Props = $props();
  let search = $state('');
  let limit = $state(PAGE);
  let list = $state<HTMLElement>();
  let field = $state<HTMLElement>();

  const progress = $derived(unread > 0 ? ` (${count(unread, 'file')} to go)` : '');
  const projects = $derived(projectsOf(listing.sessions, search));
  // Rows are added as the list scrolls, so that thousands of sessions cost nothing at first.
  const shown = $derived.by(() => {
    let room = limit;
    return projects.flatMap((project) => {
      const sessions = project.sessions.slice(0, Math.max(0, room));
      room -= sessions.length;
      return sessions.length > 0 ? [{ ...project, sessions }] : [];
    });
  });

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
    return seconds > 0 && !isNaN(date.getTime()) ? DATE.format(date) : '';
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

<div class="list column scroll-area" bind:this={list} {onscroll}>
  {#each shown as project (project.path)}
    <section>
      <h2 class="clipped">{project.name} <span class="quiet small">{project.path}</span></h2>
      {#each project.sessions as { session, depth } (session.ref)}
        <button
          class={['session card baseline regular', { 'sub-agent': depth > 0 }]}
          style:--depth={depth}
          title={session.ref}
          onclick={() => onopen(session.ref)}
        >
          <span class="title clipped grows">{session.title}</span>
          <span class="detail quiet one-line">{depth > 0 ? 'sub-agent' : session.format}</span>
          <span class="detail time quiet one-line">{when(session.updated)}</span>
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
    margin: 1rem -1.2rem 0 0;
    padding: 0 1.2rem 1rem 0;
  }

  h2 {
    margin-bottom: 0.35rem;
  }

  h2 span {
    margin-left: 0.4rem;
    font-weight: 400;
  }

  .session {
    gap: 0.9rem;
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

  .time {
    font-variant-numeric: tabular-nums;
  }

  summary {
    color: var(--alert);
  }

  details p {
    margin-top: 0.4rem;
  }
</style>
