<script lang="ts">
  import BytesView from '../bytes/BytesView.svelte';
  import EvictionView from '../eviction/EvictionView.svelte';
  import SequenceView from '../sequence/SequenceView.svelte';
  import { handleShortcut, SHORTCUTS } from '../session/keys';
  import type { Stage } from '../session/stage.svelte';
  import Header from './Header.svelte';
  import Sheet from './Sheet.svelte';
  import Timeline from './Timeline.svelte';

  const { stage, onback }: { stage: Stage; onback: () => void } = $props();
  let sheet = $state<'keys' | 'problems' | null>(null);
  const help = [
    ...SHORTCUTS.flatMap(({ help }) => (help ? [help] : [])),
    ['Esc', 'Close the block'],
    ['Backspace', 'Back to the sessions'],
  ];
  const stepView = $derived(stage.step?.view);

  $effect(() => stage.prioritise());

  $effect(() => {
    if (stepView) stage.view = stepView;
  });

  /** A button that kept the focus after a mouse click would swallow the space bar. */
  function releaseFocus(event: MouseEvent): void {
    const focused = document.activeElement;
    if (event.detail > 0 && focused instanceof HTMLButtonElement && !focused.closest('dialog'))
      focused.blur();
  }

  function onkeydown(event: KeyboardEvent): void {
    const input = event.target instanceof HTMLInputElement ? event.target : null;
    const isTyping = input?.type === 'text';
    if (isTyping && event.key === 'Escape') input.blur();
    if (isTyping || document.querySelector('dialog[open]')) return;
    if (event.key === 'Escape') stage.select(null);
    else if (event.key === 'Backspace') onback();
    else if (event.key === '?') sheet = 'keys';
    else handleShortcut(event, stage);
  }
</script>

<svelte:window {onkeydown} onclick={releaseFocus} />

<div class="screen" data-moving={stage.playhead.moving}>
  <Header {stage} {onback} onshow={(wanted) => (sheet = wanted)} />
  <main>
    {#if stage.view === 'sequence'}
      <SequenceView {stage} />
    {:else if stage.view === 'eviction'}
      <EvictionView {stage} />
    {:else}
      <BytesView {stage} />
    {/if}
  </main>
  {#if stage.session.latest.session.steps?.length && stage.view === (stepView ?? 'sequence')}
    <div class="caption" aria-live="polite">
      <strong class="clipped">{stage.step?.caption}</strong>
      <span class="clipped">{stage.step?.question ?? stage.step?.detail}</span>
    </div>
  {/if}
  <Timeline {stage} />
</div>

{#if sheet === 'keys'}
  <Sheet title="Keys" onclose={() => (sheet = null)}>
    <dl>
      {#each help as [keys, action] (keys)}
        <dt class="figure">{keys}</dt>
        <dd>{action}</dd>
      {/each}
    </dl>
  </Sheet>
{:else if sheet === 'problems'}
  <Sheet title="What could not be read" onclose={() => (sheet = null)}>
    <dl>
      {#each stage.session.latest.session.problems as { line, message }, index (index)}
        <dt class="figure">{line === null ? '' : `line ${line}`}</dt>
        <dd>{message}</dd>
      {/each}
    </dl>
  </Sheet>
{/if}

<style>
  .screen,
  main {
    display: flex;
    flex-direction: column;
  }

  .screen {
    height: 100%;
  }

  main {
    flex: 1 1 0;
    min-height: 0;
  }

  .caption {
    display: grid;
    flex: none;
    align-content: center;
    height: 3.1rem;
    padding: 0 var(--margin);
    background: var(--ink);
    color: var(--card);
    font-size: 0.95rem;
  }

  .caption strong {
    font-size: 1.12rem;
  }

  dl {
    display: grid;
    grid-template-columns: auto 1fr;
    gap: 0.4rem 1.4rem;
  }

  dt {
    font-weight: 600;
  }
</style>
