<script lang="ts">
  import icon from '../../../src-tauri/icons/icon.svg';
  import { askDesktop, type Talk } from '../backend';
  import { count } from '../format';
  import { TYPED_TEXT } from '../text/any-text.svelte';
  import type { Tool } from '../tools';
  import Cards, { type CardGroup } from './Cards.svelte';
  import type { Library } from './library.svelte';
  import SessionList from './SessionList.svelte';

  const TABS = [
    ['lessons', 'Lessons'],
    ['talks', 'Talks'],
    ['labs', 'Labs'],
    ['sessions', 'Your sessions'],
  ] as const;

  interface Props {
    library: Library;
    isMasked: boolean;
    onopen: (reference: string) => void;
    /** Opens the lesson editor. Null starts from nothing. */
    onedit: (reference: string | null) => void;
    ontool: (tool: Tool) => void;
    ontalk: (talk: Talk) => void;
    ondemonstrate: (folder: string) => void;
    onunmask: () => void;
    onappearance: () => void;
  }

  const {
    library,
    isMasked,
    onopen,
    onedit,
    ontool,
    ontalk,
    ondemonstrate,
    onunmask,
    onappearance,
  }: Props = $props();
  const { courses, places, listing, unread } = $derived(library);
  const first = $derived(courses[0]?.lessons[0]);
  const tab = $derived(library.tab ?? (places.length > 0 && !isMasked ? 'sessions' : 'lessons'));

  const lessons: CardGroup[] = $derived(
    courses.map(({ title, lessons }, at) => ({
      title: `${at + 1}. ${title}`,
      cards: lessons.map((each) => ({ ...each, key: each.ref, open: () => onopen(each.ref) })),
    })),
  );
  const labs: CardGroup[] = $derived([
    {
      title: 'For students',
      cards: [
        ...library.labs.map((each) => ({ ...each, key: each.ref, open: () => onopen(each.ref) })),
        {
          key: 'assignment',
          title: 'Open an assignment…',
          description: 'Answer the questions in a file from your instructor.',
          open: () => askDesktop('choose_to_open', { is_folder: false }),
        },
      ],
    },
    {
      title: 'For instructors. To set questions, open a session or a lesson, and choose Tools',
      cards: [
        {
          key: 'class',
          title: 'Collect and grade a class',
          description: 'From the zip that Moodle or Canvas gives, or a folder, to a gradebook.',
          open: () => ontool('class'),
        },
        {
          key: 'editor',
          title: 'Write a lesson by hand',
          description: 'Start from no session, and add blocks, steps and questions.',
          open: () => onedit(null),
        },
      ],
    },
    {
      title: 'Copy a lab, and change it',
      cards: library.labs.map(({ ref, title }) => ({
        key: `copy ${ref}`,
        title,
        description: '',
        open: () => onedit(ref),
      })),
    },
  ]);

  const talks: CardGroup[] = $derived([
    {
      title: 'Ready to give, by clicker',
      cards: library.talks.map((talk) => ({
        key: talk.title,
        title: talk.title,
        description: `${count(talk.parts.length, 'lesson')}, with speaker notes.`,
        open: () => ontalk(talk),
      })),
    },
    {
      title: 'Your own',
      cards: [
        {
          key: 'talk',
          title: isMasked ? 'Unmask, and make a talk' : 'Make a talk',
          description: 'Put lessons, your sessions and a live demonstration in order.',
          open: () => {
            onunmask();
            ontool('talk');
          },
        },
        {
          key: 'demonstration',
          title: 'Present a folder…',
          description:
            'Wait for the next session in a project, and follow it live without its words.',
          open: async () => {
            const folder = await askDesktop('pick_path', { is_folder: true });
            if (folder !== null) ondemonstrate(folder);
          },
        },
      ],
    },
  ]);

  function findSessions(): void {
    library.tab = 'sessions';
    void askDesktop('find_sessions', {});
  }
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

    <h2 class="heading">Try any text</h2>
    <div class="actions modest">
      <p class="all-columns">How many tokens is your CLAUDE.md?</p>
      <button class="button" data-test="type" onclick={() => onopen(TYPED_TEXT)}>
        Type or paste
      </button>
      <button class="button" onclick={() => askDesktop('choose_to_open', { is_folder: false })}>
        Open a text…
      </button>
    </div>

    <h2 class="heading">Look at your own sessions</h2>
    <div class="actions modest">
      <button class="button find all-columns" onclick={findSessions}>Find my sessions</button>
      <button class="button" onclick={() => askDesktop('choose_to_open', { is_folder: false })}>
        Open a file…
      </button>
      <button class="button" onclick={() => askDesktop('choose_to_open', { is_folder: true })}>
        Open a folder…
      </button>
    </div>

    {#if places.length > 0 && !isMasked}
      <h2 class="heading">Watching</h2>
      <ul>
        {#each places as place (place)}
          {const cut = $derived(Math.max(0, place.search(/[\\/][^\\/]+[\\/]?$/)))}
          <li class="small">
            <span class="place" title={place}>
              <span class="above clipped">{place.slice(0, cut)}</span><span class="clipped">
                {place.slice(cut)}
              </span>
            </span>
            <button
              class="link at-end"
              data-test="demonstrate"
              aria-label="Present this folder: {place}"
              title="Present this folder: wait for its next session"
              onclick={() => ondemonstrate(place)}
            >
              Present
            </button>
            <button
              class="link"
              aria-label="Forget {place}"
              onclick={() => askDesktop('forget', { place })}
            >
              Forget
            </button>
          </li>
        {/each}
      </ul>
    {/if}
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
      <Cards groups={lessons} />
    {:else if tab === 'talks'}
      <Cards groups={talks} />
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
      <Cards groups={labs} />
    {:else if places.length === 0}
      <div class="drop grows">
        <strong>Drop a session file or a folder here</strong>
        <p class="quiet">An agent’s log, a capture of requests, a lesson, or a text to count.</p>
        <p class="quiet">
          ctxview only reads your logs, and nothing leaves this computer unless you send it.
        </p>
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

  li {
    display: flex;
    justify-content: space-between;
    gap: 0.6rem;
    margin-bottom: 0.3rem;
  }

  .place {
    display: flex;
    min-width: 0;
  }

  /* The start of a path is cut first, since its end says more. */
  .above {
    flex-shrink: 1000;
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

  .drop {
    display: grid;
    place-content: center;
    gap: 0.6rem;
    margin-bottom: 2rem;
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
