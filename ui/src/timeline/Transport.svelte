<script lang="ts">
  import { integer } from '../format';
  import type { Needs } from '../session/viewer.svelte';

  const ICONS = {
    previousPrompt: 'M12 6 4 12l8 6zM20 6l-8 6 8 6z',
    previous: 'M16 6 6 12l10 6z',
    play: 'M8 5l12 7-12 7z',
    pause: 'M7 5h4v14H7zM13 5h4v14h-4z',
    next: 'M8 6l10 6-10 6z',
    nextPrompt: 'M4 6l8 6-8 6zM12 6l8 6-8 6z',
  };

  const { playhead, calls }: Needs<'playhead'> & { calls: number } = $props();

  const atStart = $derived(playhead.index === 0);
  const atEnd = $derived(playhead.index === playhead.last);
</script>

{#snippet control(
  label: string,
  icon: string,
  onclick: () => void,
  disabled: boolean,
  main = false,
)}
  <button class={['round', { main }]} aria-label={label} title={label} {onclick} {disabled}>
    <svg viewBox="0 0 24 24" aria-hidden="true"><path d={icon} /></svg>
  </button>
{/snippet}

<div class="transport">
  <div class="buttons">
    {@render control(
      'Previous prompt',
      ICONS.previousPrompt,
      () => playhead.stepByPrompt(-1),
      atStart,
    )}
    {@render control('Previous call', ICONS.previous, () => playhead.stepBy(-1), atStart)}
    {@render control(
      playhead.playing ? 'Pause' : 'Play',
      playhead.playing ? ICONS.pause : ICONS.play,
      () => playhead.togglePlay(),
      calls < 2,
      true,
    )}
    {@render control('Next call', ICONS.next, () => playhead.stepBy(1), atEnd)}
    {@render control('Next prompt', ICONS.nextPrompt, () => playhead.stepByPrompt(1), atEnd)}
  </div>
  <p>
    <strong data-test="counter" aria-live="polite">
      {calls > 0 ? `Call ${integer(playhead.index + 1)} of ${integer(calls)}` : 'No calls'}
    </strong>
    <button
      class="speed mono"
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
    flex: none;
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
    white-space: nowrap;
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
    font-size: var(--small);
  }
</style>
