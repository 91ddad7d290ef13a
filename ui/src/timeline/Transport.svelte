<script lang="ts">
  import { integer } from '../format';
  import type { Needs } from '../session';

  const ICONS = {
    'Previous prompt': 'M12 6 4 12l8 6zM20 6l-8 6 8 6z',
    'Previous call': 'M16 6 6 12l10 6z',
    Play: 'M8 5l12 7-12 7z',
    Pause: 'M7 5h4v14H7zM13 5h4v14h-4z',
    'Next call': 'M8 6l10 6-10 6z',
    'Next prompt': 'M4 6l8 6-8 6zM12 6l8 6-8 6z',
  };

  type Props = Needs<'playhead'> & { calls: number; ongo: () => void };

  const { playhead, calls, ongo }: Props = $props();

  const atStart = $derived(playhead.index === 0);
  const atEnd = $derived(playhead.index === playhead.last);
</script>

{#snippet control(label: keyof typeof ICONS, onclick: () => void, disabled: boolean)}
  {const main = $derived(label === 'Play' || label === 'Pause')}
  <button class={['round', { main }]} aria-label={label} title={label} {onclick} {disabled}>
    <svg viewBox="0 0 24 24" aria-hidden="true"><path d={ICONS[label]} /></svg>
  </button>
{/snippet}

<div class="transport rigid">
  <div class="buttons">
    {@render control('Previous prompt', () => playhead.stepByPrompt(-1), atStart)}
    {@render control('Previous call', () => playhead.stepBy(-1), atStart)}
    {@render control(playhead.playing ? 'Pause' : 'Play', () => playhead.togglePlay(), calls < 2)}
    {@render control('Next call', () => playhead.stepBy(1), atEnd)}
    {@render control('Next prompt', () => playhead.stepByPrompt(1), atEnd)}
  </div>
  <p class="one-line">
    <button class="to" title="Go to a call (G)" disabled={calls === 0} onclick={ongo}>
      <strong data-test="counter" aria-live="polite">
        {calls > 0 ? `Call ${integer(playhead.index + 1)} of ${integer(calls)}` : 'No calls'}
      </strong>
    </button>
    <button
      class="speed mono small"
      aria-label="Speed: {playhead.speed} times"
      onclick={() => playhead.changeSpeed(1, true)}
    >
      {playhead.speed}×
    </button>
  </p>
</div>

<style>
  .transport {
    display: grid;
    place-content: center;
    gap: 0.55rem;
    min-width: 11.5rem;
  }

  .buttons,
  p {
    display: flex;
    align-items: center;
    justify-content: center;
    gap: 0.25rem;
  }

  p {
    gap: 0.5rem;
    font-variant-numeric: tabular-nums;
  }

  .round {
    display: grid;
    place-items: center;
    width: 2rem;
    height: 2rem;
    border-radius: 50%;
    background: var(--well);
  }

  .main {
    width: 2.5rem;
    height: 2.5rem;
    background: var(--ink);
    color: var(--card);
  }

  svg {
    width: 1.2rem;
    fill: currentColor;
  }

  .speed {
    padding: 0 0.3rem;
    border: 1px solid var(--line);
    border-radius: 0.25rem;
  }
</style>
