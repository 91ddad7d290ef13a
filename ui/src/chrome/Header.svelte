<script lang="ts">
  import type { Fidelity, StepView } from '../backend';
  import { count } from '../format';
  import type { Stage } from '../session/stage.svelte';

  const FIDELITY: Record<Fidelity, string> = {
    exact: 'exact request',
    rebuilt: 'rebuilt from the log',
    authored: 'authored lesson',
  };

  const VIEWS: [StepView, string][] = [
    ['sequence', 'Sequence'],
    ['eviction', 'Eviction'],
    ['bytes', 'Bytes'],
  ];

  interface Props {
    stage: Stage;
    onback: () => void;
    onshow: (sheet: 'keys' | 'problems') => void;
  }

  const { stage, onback, onshow }: Props = $props();
  const { session, playhead } = $derived(stage);
  const { live, trouble, session: content } = $derived(session.latest);
  const call = $derived(playhead.frame?.call);
  const facts = $derived.by(() => {
    if (content.uncounted > 0) return `counting, ${count(content.uncounted, 'block')} to go`;
    if (!call) return '';
    const branch = [
      call.kind !== 'main' && `${call.kind} request`,
      call.inherited && 'copied by a fork',
      call.rewound && 'after a rewind',
    ];
    const size = [count(session.prompts, 'prompt'), count(session.calls.length, 'call')];
    return [...branch.filter(Boolean), FIDELITY[call.fidelity], ...size].join(' · ');
  });
</script>

<header>
  <button class="back quiet" onclick={onback}>‹ Sessions</button>
  <h1 class="clipped">{content.title ?? 'Untitled session'}</h1>
  <span class="facts quiet clipped" data-test="facts" title={call?.model}>{facts}</span>
  {#if content.problems.length > 0}
    <button class="problems link" onclick={() => onshow('problems')}>
      {count(content.problems.length, 'problem')}
    </button>
  {/if}
  <nav>
    {#each VIEWS as [view, name] (view)}
      <button aria-current={stage.view === view} onclick={() => (stage.view = view)}>{name}</button>
    {/each}
  </nav>
  {#if live && !trouble}
    <button
      class={['live quiet', { following: playhead.following }]}
      data-test="live"
      onclick={() => playhead.jumpTo(playhead.last)}
    >
      {#if playhead.following}Live{:else}Go live <kbd>L</kbd>{/if}
    </button>
  {/if}
  <button class="quiet" aria-label="Keys" onclick={() => onshow('keys')}><kbd>?</kbd></button>
</header>
{#if trouble}<p class="trouble" role="alert">{trouble}</p>{/if}

<style>
  header {
    display: flex;
    flex: none;
    align-items: center;
    gap: 1.1rem;
    height: 2.6rem;
    padding: 0 var(--margin);
    border-bottom: 1px solid var(--line);
    background: var(--card);
    font-size: 0.95rem;
    white-space: nowrap;
  }

  h1 {
    max-width: 26%;
    font-size: 1.08rem;
  }

  .facts {
    flex: 1 0 9rem;
    font-size: 0.88rem;
  }

  .problems {
    color: var(--alert);
    font-weight: 600;
  }

  nav {
    display: flex;
    align-self: stretch;
    gap: 0.6rem;
  }

  nav button {
    padding: 0 0.4rem;
    color: var(--quiet);
  }

  nav [aria-current='true'] {
    box-shadow: inset 0 -0.2rem var(--ink);
    color: var(--ink);
    font-weight: 650;
  }

  .live {
    display: flex;
    flex: none;
    align-items: center;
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

  .trouble {
    padding: 0.35rem var(--margin);
    background: #fde6df;
    color: var(--alert);
    font-size: 0.9rem;
    font-weight: 600;
  }
</style>
