import type { AppState } from '../app-state.svelte';
import { desktop, type StepView } from '../backend';
import { after, LENSES, PANELS, varyLens } from '../lenses/choices';
import type { Stage } from './stage.svelte';

interface Shortcut {
  /** Values of `KeyboardEvent.key`, in lower case, after `shift+` where Shift changes the meaning. */
  keys: string[];
  /** How the help names the keys, and what they do. */
  help: [string, string];
  run: (stage: Stage, key: string, app: AppState) => void;
  needsDesktop?: true;
}

const VIEW_OF_KEY: Record<string, StepView> = {
  s: 'sequence',
  e: 'eviction',
  c: 'compare',
  g: 'agents',
  i: 'bytes',
};
const BACKWARDS = [
  'arrowleft',
  'pageup',
  'shift+arrowleft',
  'k',
  '-',
  'arrowup',
  '[',
  'shift+d',
  'shift+w',
];

const directionOf = (key: string): 1 | -1 => (BACKWARDS.includes(key) ? -1 : 1);

const MOVING: Shortcut[] = [
  {
    keys: ['arrowright', 'pagedown', 'arrowleft', 'pageup'],
    help: ['→ ←', 'Next or previous call, or step of a lesson (also PageDown, PageUp)'],
    run: (stage, key) => stage.advance(directionOf(key)),
  },
  {
    keys: ['j', 'k'],
    help: ['J K', 'Next or previous call, in a lesson too'],
    run: ({ playhead }, key) => playhead.stepTo(playhead.index + directionOf(key)),
  },
  {
    keys: ['shift+arrowright', 'shift+arrowleft'],
    help: ['Shift → ←', 'Next or previous prompt'],
    run: ({ playhead }, key) => playhead.stepByPrompt(directionOf(key)),
  },
  { keys: [' '], help: ['Space', 'Play or pause'], run: ({ playhead }) => playhead.togglePlay() },
  {
    keys: ['+', '=', '-'],
    help: ['+ −', 'Faster or slower; with Ctrl, larger or smaller text'],
    run: ({ playhead }, key) => playhead.changeSpeed(directionOf(key)),
  },
  {
    keys: [...'0123456789'],
    help: ['0 … 9', 'Scrub to that tenth of the session'],
    run: ({ playhead }, key) => playhead.jumpTo(Math.round((Number(key) / 10) * playhead.last)),
  },
  {
    keys: ['home'],
    help: ['Home', 'The first call; while presenting, the first step'],
    run: ({ playhead, tour }, _, { presenter }) =>
      presenter.on && tour.beat ? tour.goTo(0) : playhead.jumpTo(0),
  },
  {
    keys: ['l', 'end'],
    help: ['L', 'The last call, following live (also End)'],
    run: ({ playhead }) => playhead.jumpTo(playhead.last),
  },
  {
    keys: ['backspace'],
    needsDesktop: true,
    help: ['Backspace', 'The start screen'],
    run: (_, __, app) => app.close(),
  },
];

const LOOKING: Shortcut[] = [
  {
    keys: Object.keys(VIEW_OF_KEY),
    help: ['S E C G I', 'Sequence, eviction, compare, agents, bytes'],
    run: (stage, key) => (stage.view = VIEW_OF_KEY[key] ?? 'sequence'),
  },
  {
    keys: ['d', 'shift+d'],
    help: ['D', 'Next lens; with Shift, the previous'],
    run: (stage, key) => {
      stage.view = 'sequence';
      stage.lens = after(LENSES, stage.lens, directionOf(key));
    },
  },
  { keys: ['x'], help: ['X', 'Next layer or template'], run: varyLens },
  {
    keys: ['w', 'shift+w'],
    help: ['W', 'Next panel; with Shift, the previous'],
    run: (stage, key) => {
      stage.view = 'sequence';
      stage.panel = after(PANELS, stage.panel, directionOf(key));
      stage.select(null);
    },
  },
  {
    keys: ['/'],
    needsDesktop: true,
    help: ['/', 'Was it in the window?'],
    run: (stage) => stage.search(),
  },
  {
    keys: ['arrowdown', 'arrowup'],
    help: ['↓ ↑', 'Select a block'],
    run: (stage, key) => stage.moveSelection(directionOf(key)),
  },
  {
    keys: ['t'],
    needsDesktop: true,
    help: ['T', 'The selected block as text or tokens'],
    run: (stage) => (stage.zoomed = !stage.zoomed),
  },
  {
    keys: ['a'],
    help: ['A', 'List all blocks, or fold them again'],
    run: (stage) => (stage.unfolded = !stage.unfolded),
  },
  { keys: ['f'], help: ['F', 'Fit the map to the used part'], run: (stage) => stage.toggleFit() },
];

const EVICTING: Shortcut[] = [
  {
    keys: ['[', ']'],
    help: ['[ ]', 'Lower or raise the budget'],
    run: ({ eviction }, key) => eviction.nudge(directionOf(key)),
  },
  {
    keys: ['v'],
    help: ['V', 'Lanes, scorecard, chart, compactions'],
    run: ({ eviction }) => eviction.nextTab(),
  },
  { keys: ['m'], help: ['M', 'The next miss'], run: (stage) => stage.goToNextMiss() },
  {
    keys: ['p'],
    needsDesktop: true,
    help: ['P', 'Pin the selected block'],
    run: ({ eviction, selected }) => {
      if (selected !== null) eviction.togglePin(selected);
    },
  },
];

const PRESENTING: Shortcut[] = [
  {
    keys: ['f5'],
    help: ['F5', 'Present'],
    run: (stage, _, { presenter }) => presenter.start(stage),
  },
  {
    keys: ['escape'],
    help: ['Esc', 'Stop presenting, or close the block'],
    run: (stage, _, { presenter }) => (presenter.on ? presenter.stop() : stage.select(null)),
  },
  {
    keys: ['b', '.'],
    help: ['B', 'Blank the screen (also a full stop)'],
    run: (_, __, { presenter }) => (presenter.blank = presenter.on),
  },
  {
    keys: ['r'],
    needsDesktop: true,
    help: ['R', 'Reveal the masked text, or hide it'],
    run: (_, __, { presenter }) => presenter.toggleText(),
  },
  {
    keys: ['n'],
    needsDesktop: true,
    help: ['N', 'Speaker notes in a second window'],
    run: () => void desktop?.toggleNotes(),
  },
];

const available = (group: Shortcut[]): Shortcut[] =>
  group.filter((each) => desktop || !each.needsDesktop);

export const SHORTCUTS: [title: string, Shortcut[]][] = [
  ['Moving', available(MOVING)],
  ['Presenting', available(PRESENTING)],
  ['Looking', available(LOOKING)],
  ['Eviction', available(EVICTING)],
];
