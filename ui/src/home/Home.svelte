<script lang="ts">
  import icon from '../../../src-tauri/icons/icon.svg';
  import { askProgram, browser } from '../backend';
  import { TYPED_TEXT } from '../text/any-text.svelte';
  import { labCards, lessonCards, talkCards, type HomeActions } from './card-groups';
  import Cards from './Cards.svelte';
  import type { Library } from './library.svelte';
  import LogPlaces from './LogPlaces.svelte';
  import OpenButtons from './OpenButtons.svelte';
  import Places from './Places.svelte';
  import SessionList from './SessionList.svelte';

  const TABS = [
    ['sessions', 'Your sessions'],
    ['lessons', 'Lessons'],
    ['labs', 'Labs'],
    ['talks', 'Talks'],
  ] as const;

  type Props = HomeActions & { library: Library; isMasked: boolean; onappearance: () => void };

  const { library, isMasked, onappearance, ...actions }: Props = $props();
  const { onopen, ondemonstrate, onunmask } = $derived(actions);
  const { courses, places, listing, unread } = $derived(library);
  const first = $derived(courses[0]?.lessons[0]);
  /** The web page is opened to look at one's own session. */
  const startsWithSessions = $derived((browser || places.length > 0) && !isMasked);
  const tab = $derived(library.tab ?? (startsWithSessions ? 'sessions' : 'lessons'));
</script>

<main>
  <div class="start">
    <header class="inline">
      <img src={icon} alt="" />
      <h1>ctxview</h1>
    </header>
    <p class="pitch">See what a coding agent’s model receives, call by call.</p>

    {#if first}
      <h2 class="heading">Start with a lesson</h2>
      <button class="lesson modest" onclick={() => onopen(first.ref)}>
        <strong class="large">{first.title}</strong>
        <span>{first.description}</span>
        <span class="play">Open the lesson ›</span>
      </button>
    {/if}

    {#if !(tab === 'sessions' && places.length === 0)}
      <h2 class="heading">Look at your own sessions</h2>
      <div class="actions modest"><OpenButtons {library} /></div>
    {/if}

    {#if !isMasked}<Places {places} {ondemonstrate} />{/if}

    <h2 class="heading">Try any text</h2>
    <div class="actions modest">
      <p class="all-columns">How many tokens is your CLAUDE.md?</p>
      <button class="button" data-test="type" onclick={() => onopen(TYPED_TEXT)}>
        Type or paste
      </button>
      <button class="button" onclick={() => askProgram('choose_to_open', { is_folder: false })}>
        Open a text…
      </button>
    </div>

    <p class="promise quiet modest" data-test="promise">
      {#if browser}
        <strong>Nothing leaves this computer.</strong> This page forbids itself every connection, and
        works offline. If your browser asks to “upload” or “copy” a folder, it only lets the page read
        it.
      {:else}
        ctxview only reads your logs, and nothing leaves this computer unless you send it.
      {/if}
    </p>
  </div>

  <div class="sessions column">
    <nav class="baseline" aria-label="What is listed">
      {#each TABS as [each, name] (each)}
        <button
          class="underlined-tab large"
          data-tab={each}
          aria-current={tab === each}
          onclick={() => (library.tab = each)}
        >
          {name}
        </button>
      {/each}
      <button class="link at-end modest" onclick={onappearance}>Appearance</button>
    </nav>
    {#if tab === 'lessons'}
      <Cards groups={lessonCards(library, actions)} />
    {:else if tab === 'talks'}
      <Cards groups={talkCards(library, actions, isMasked)} />
    {:else if isMasked}
      <div class="drop grows">
        <strong>Hidden since you presented</strong>
        <p class="quiet">
          {tab === 'labs'
            ? 'Labs show your drafts and paths unmasked.'
            : 'Titles and paths may be private.'}
        </p>
        <button class="button" data-test="unmask" onclick={onunmask}> Unmask </button>
      </div>
    {:else if tab === 'labs'}
      <Cards groups={labCards(library, actions)} />
    {:else if places.length === 0}
      <div class="first grows">
        <!-- The table of places arrives a moment later, and must not move these buttons. -->
        <div class={['drop', { tall: !browser }]}>
          <strong>Drop a session file or a folder here</strong>
          <p class="quiet">
            An agent’s log or database, a lesson, an assignment, or a text to count.
          </p>
          <div class="buttons controls-row"><OpenButtons {library} isFirst /></div>
        </div>
        {#if browser}<LogPlaces {browser} />{/if}
      </div>
    {:else if listing && (listing.sessions.length > 0 || unread === 0)}
      <SessionList {library} {listing} {onopen} />
    {:else}
      <p class="quiet">Looking for sessions…</p>
    {/if}
  </div>
</main>

<style>
  main {
    display: grid;
    grid-template: 100% / minmax(0, 20rem) minmax(0, 1fr);
    height: 100%;
  }

  .start {
    padding: 2rem 1.6rem;
    overflow-y: auto;
    border-right: 1px solid var(--line);
    background: var(--card);
  }

  header {
    gap: 0.7rem;
  }

  img {
    width: 2.8rem;
  }

  h1 {
    font-size: 2rem;
    font-weight: 800;
    letter-spacing: -0.02em;
  }

  .pitch {
    margin-top: 0.8rem;
    font-size: 1.1rem;
  }

  h2 {
    margin: 1.8rem 0 0.5rem;
  }

  .lesson {
    display: grid;
    gap: 0.4rem;
    padding: 0.9rem 1rem;
    border-radius: 0.5rem;
    background: var(--bar);
    color: var(--on-bar);
  }

  .play {
    color: var(--glow);
    font-weight: 650;
  }

  .actions {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 0.4rem;
  }

  .promise {
    margin-top: 1.8rem;
  }

  .sessions {
    padding: 1.4rem 1.6rem 0;
  }

  nav {
    gap: 1.4rem;
    margin-bottom: 0.9rem;
    border-bottom: 1px solid var(--line);
  }

  [data-tab] {
    padding-bottom: 0.4rem;
  }

  [data-tab][aria-current='true'] {
    font-weight: 700;
  }

  .first {
    display: flex;
    flex-direction: column;
    overflow-y: auto;
  }

  .buttons {
    justify-content: center;
  }

  .tall {
    flex-grow: 1;
  }

  .drop {
    display: grid;
    place-content: center;
    gap: 0.6rem;
    margin-bottom: 1.2rem;
    padding: 1rem;
    border: 0.12rem dashed var(--rule);
    border-radius: 0.8rem;
    text-align: center;
  }

  .drop strong {
    font-size: 1.4rem;
  }

  @container screen (width < 50rem) {
    main {
      grid-template: auto 36rem / minmax(0, 1fr);
    }

    .start {
      overflow: visible;
    }
  }
</style>
