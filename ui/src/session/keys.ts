import type { Stage } from './stage.svelte';

export interface Shortcut {
  /** Values of `KeyboardEvent.key`, in lower case, after `shift+` for a shifted arrow. */
  keys: string[];
  /** How the help names the keys, and what they do. */
  help?: [string, string];
  run: (stage: Stage, key: string) => void;
}

export const SHORTCUTS: Shortcut[] = [
  {
    keys: ['arrowright', 'pagedown'],
    help: ['→ ←', 'Next or previous call (also PageDown, PageUp)'],
    run: ({ playhead }) => playhead.stepTo(playhead.index + 1),
  },
  { keys: ['arrowleft', 'pageup'], run: ({ playhead }) => playhead.stepTo(playhead.index - 1) },
  {
    keys: ['shift+arrowright'],
    help: ['Shift → ←', 'Next or previous prompt'],
    run: ({ playhead }) => playhead.stepByPrompt(1),
  },
  { keys: ['shift+arrowleft'], run: ({ playhead }) => playhead.stepByPrompt(-1) },
  { keys: [' '], help: ['Space', 'Play or pause'], run: ({ playhead }) => playhead.togglePlay() },
  {
    keys: ['+', '='],
    help: ['+ −', 'Faster or slower'],
    run: ({ playhead }) => playhead.changeSpeed(1),
  },
  { keys: ['-'], run: ({ playhead }) => playhead.changeSpeed(-1) },
  {
    keys: [...'0123456789'],
    help: ['0 … 9', 'Scrub to that tenth of the session'],
    run: ({ playhead }, key) => playhead.jumpTo(Math.round((Number(key) / 10) * playhead.last)),
  },
  { keys: ['home'], help: ['Home', 'The first call'], run: ({ playhead }) => playhead.jumpTo(0) },
  {
    keys: ['l', 'end'],
    help: ['L', 'The last call, following live (also End)'],
    run: ({ playhead }) => playhead.jumpTo(playhead.last),
  },
  { keys: ['arrowdown'], help: ['↓ ↑', 'Select a block'], run: (stage) => stage.moveSelection(1) },
  { keys: ['arrowup'], run: (stage) => stage.moveSelection(-1) },
  {
    keys: ['t'],
    help: ['T', 'The selected block as text or as tokens'],
    run: (stage) => (stage.zoomed = !stage.zoomed),
  },
  {
    keys: ['a'],
    help: ['A', 'List all blocks, or fold them again'],
    run: (stage) => (stage.unfolded = !stage.unfolded),
  },
  { keys: ['f'], help: ['F', 'Fit the map to the used part'], run: (stage) => stage.toggleFit() },
  {
    keys: ['s'],
    help: ['S E I', 'Sequence, eviction, or the byte inspector'],
    run: (stage) => (stage.view = 'sequence'),
  },
  { keys: ['i'], run: (stage) => (stage.view = 'bytes') },
  { keys: ['e'], run: (stage) => (stage.view = 'eviction') },
  {
    keys: [']'],
    help: ['[ ]', 'Lower or raise the budget'],
    run: ({ eviction }) => eviction.nudge(1),
  },
  {
    keys: ['v'],
    help: ['V', 'Lanes, scorecard, chart or compactions'],
    run: ({ eviction }) => eviction.nextPanel(),
  },
  { keys: ['m'], help: ['M', 'The next miss'], run: (stage) => stage.goToNextMiss() },
  {
    keys: ['p'],
    help: ['P', 'Pin the selected block'],
    run: ({ eviction, selected }) => {
      if (selected !== null) eviction.togglePin(selected);
    },
  },
  { keys: ['['], run: ({ eviction }) => eviction.nudge(-1) },
];

/** Runs the shortcut for a key, unless the focused control needs that key itself. */
export function handleShortcut(event: KeyboardEvent, stage: Stage): void {
  // AltGr, which some layouts need for brackets, shows as Ctrl with Alt.
  if (event.metaKey || event.ctrlKey !== event.altKey) return;
  const name = event.key.toLowerCase();
  const target = event.target;
  if (target instanceof HTMLInputElement && (target.type !== 'range' || name.startsWith('arrow')))
    return;
  if (name === ' ' && target instanceof HTMLButtonElement && target.matches(':focus-visible'))
    return;

  const key = event.shiftKey && name.startsWith('arrow') ? `shift+${name}` : name;
  const shortcut = SHORTCUTS.find(({ keys }) => keys.includes(key));
  if (!shortcut) return;
  event.preventDefault();
  shortcut.run(stage, key);
}
