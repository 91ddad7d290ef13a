<script lang="ts">
  import { askProgram, isDesktop, isPage, type Fidelity } from '../backend';
  import { Picker } from '../controls';
  import { count } from '../format';
  import { getLinks } from '../links';
  import { offered } from '../sequence/entries';
  import type { Needs } from '../session';
  import { isBundledRef, type AppState } from './app-state.svelte';
  import { VIEWS } from './registry';

  const FIDELITY: Record<Fidelity, string> = {
    exact: 'exact request',
    rebuilt: 'rebuilt from the log',
    authored: 'authored lesson',
    text: 'a text by itself',
  };

  const COPY =
    'The browser gave this file as it was when you chose it. Choose it again to see newer calls.';

  type Props = { app: AppState } & Needs<'session' | 'viewState' | 'playhead'>;

  const { app, session, viewState, playhead }: Props = $props();
  const links = getLinks();
  const {
    live,
    is_copy: isCopy,
    trouble,
    sessions,
    conversations,
    thread,
    privacy,
    session: content,
  } = $derived(session.latest);
  const isEdited = $derived(app.tool === 'editor');
  /** A bundled lesson has nothing to hide, so presenting it does not take the tools away. */
  const isBundled = $derived(isBundledRef(app.reference) && !app.talk);
  const tools = $derived.by(() => {
    const { reference } = app;
    const all: [(() => unknown) | null, string][] = [
      [null, 'Tools'],
      [() => (app.sheet = 'export'), 'Export…'],
      [() => (app.sheet = 'masking'), 'What masking hides…'],
    ];
    if (session.isText) return all;
    if (isDesktop)
      all.push([
        () => app.edit(reference),
        session.isLesson ? 'Edit this lesson' : 'Make a lesson',
      ]);
    if (session.latest.is_assignment)
      return [...all, [() => app.answer(reference, null), 'Answer its questions'] as const];
    all.push([answerFromFile, 'Do an assignment on this session…']);
    return [
      ...all,
      ...app.library.labs.map(
        ({ ref, title }) => [() => app.answer(ref, reference), `Lab: ${title}`] as const,
      ),
    ];
  });

  function useTool(use: (() => unknown) | null): void {
    if (privacy !== 'full') app.presenter.unmask();
    use?.();
  }

  async function answerFromFile(): Promise<void> {
    const path = await askProgram('pick_path', { is_folder: false });
    if (path !== null) app.answer(path, app.reference);
  }

  const call = $derived(playhead.frame?.call);
  const facts = $derived.by(() => {
    if (content.uncounted > 0) return `counting, ${count(content.uncounted, 'block')} to go`;
    if (!call) return '';
    if (session.isText) return FIDELITY.text;
    const branch = [
      call.kind !== 'main' && `${call.kind} request`,
      call.inherited && 'copied by a fork',
      call.rewound && 'after a rewind',
    ];
    const size = [count(session.prompts, 'prompt'), count(session.calls.length, 'call')];
    const isSubAgent = content.is_sub_agent && call.kind === 'main';
    const all = [isSubAgent && 'sub-agent', FIDELITY[call.fidelity], ...branch, ...size];
    return all.filter(Boolean).join(' · ');
  });
</script>

<header class="top-bar">
  {#if !isPage && !isEdited}
    <button class="back quiet" onclick={() => app.close()}>
      {app.trail.length > 0 ? 'Start' : '‹ Start'}
    </button>
  {/if}
  {#if app.trail.length > 0}
    <button data-test="back" title="Back (Alt+←)" onclick={() => app.back()}>
      <strong>‹ Back</strong>
    </button>
  {/if}
  <div class="title">
    <h1 class={app.isBesidePicture ? 'unseen' : 'clipped'} title={content.title}>
      {content.title ?? 'Untitled session'}
    </h1>
    <span class="quiet clipped small" data-test="facts" title={call?.model}>{facts}</span>
  </div>
  {#if sessions.length > 0}
    <Picker
      label="Session"
      value={thread}
      choices={sessions.map((each) => [each.thread, each.name])}
      onchoose={(thread) => app.viewer?.switchTo(thread)}
    />
  {/if}
  {#if conversations.length > 0}
    <span class="rigid" data-test="conversations">
      <Picker
        label="Conversation"
        value={conversations.find((each) => each.is_open)?.reference ?? ''}
        choices={conversations.map((each) => [each.reference, each.name])}
        onchoose={(reference) => app.open(reference)}
      />
    </span>
  {/if}
  {#if content.problems.length > 0}
    <button class="problems link" onclick={() => (app.sheet = 'problems')}>
      {count(content.problems.length, 'problem')}
    </button>
  {/if}
  {#if isEdited}
    <!-- The editor's own bar has what can be done with its lesson. -->
  {:else if !isPage && (privacy === 'full' || isBundled)}
    <span class="tools rigid">
      <Picker label="Tools" value={null} choices={tools} onchoose={useTool} />
    </span>
  {:else if !isPage}
    <button
      class="link"
      data-test="unmask"
      title="Presenting has masked the screen. This brings back its words and the Tools"
      onclick={() => app.presenter.unmask()}
    >
      Unmask
    </button>
  {/if}
  {#if !session.isText}
    <nav aria-label="Views">
      {#each offered(VIEWS, playhead.index, viewState.view) as view (view)}
        <button
          class="underlined-tab"
          data-view={view}
          aria-keyshortcuts={VIEWS[view].key}
          aria-current={viewState.view === view}
          onclick={() => view !== viewState.view && links.follow({ view })}
        >
          {VIEWS[view].name}
        </button>
      {/each}
    </nav>
  {/if}
  {#if session.isLesson || session.isText}
    <!-- Only a log grows. -->
  {:else if isCopy}
    <button
      class="live quiet inline rigid"
      data-test="copy"
      title={COPY}
      onclick={() => (app.notice = COPY)}
    >
      Not live
    </button>
  {:else if live && !trouble}
    <button
      class={['live quiet inline rigid', { following: playhead.following }]}
      data-test="live"
      onclick={() => playhead.jumpTo(playhead.last)}
    >
      {#if playhead.following}Live{:else}Go live <kbd>L</kbd>{/if}
    </button>
  {/if}
  <span class="end inline rigid">
    {#if !app.isBesidePicture}
      <button class="button primary" data-test="present" onclick={() => app.present()}>
        Present
      </button>
    {/if}
    <button class="quiet" aria-label="Appearance" onclick={() => (app.sheet = 'appearance')}>
      Aa
    </button>
    <button class="quiet" aria-label="Keys" onclick={() => (app.sheet = 'keys')}>
      <kbd>?</kbd>
    </button>
  </span>
</header>

<style>
  header {
    gap: 0 0.7rem;
  }

  .title {
    display: grid;
    flex: 1 1 8rem;
    min-width: 0;
    line-height: 1.15;
  }

  h1 {
    font-size: 1.05rem;
  }

  .tools {
    display: flex;
  }

  .end {
    gap: inherit;
  }

  .problems {
    color: var(--alert);
    font-weight: 600;
  }

  nav {
    display: flex;
    align-self: stretch;
    min-height: 2.2rem;
    gap: 0.2rem;
  }

  nav button {
    padding: 0 0.4rem;
  }

  .live {
    gap: 0.35rem;
    width: 5.6rem;
  }

  .live::before {
    content: '';
    flex: none;
    width: 0.6rem;
    height: 0.6rem;
    border: 0.1rem solid var(--quiet);
    border-radius: 50%;
  }

  .following::before {
    border-color: var(--live);
    background: var(--live);
  }

  .primary {
    padding: 0.25em 0.7em;
  }

  /* The controls shrink to leave room for the title. */
  @container screen (width < 68rem) {
    header {
      gap: 0 0.5rem;
    }

    nav,
    .live,
    .end {
      font-size: var(--modest);
    }

    nav {
      gap: 0;
    }

    .live {
      width: auto;
      min-width: 4.2rem;
    }

    .live kbd {
      display: none;
    }
  }

  @container screen (width < 50rem) {
    header {
      flex-wrap: wrap;
      padding-block: 0.3rem;
    }

    .title {
      flex-basis: 60%;
    }
  }
</style>
