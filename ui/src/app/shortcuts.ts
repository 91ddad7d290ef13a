import { askDesktop, isDesktop, type Panel } from '../backend';
import { TEMPLATES } from '../generated/templates';
import { ALL_LAYERS } from '../layout';
import { cycled, keysOf } from '../lists';
import { isMapFitted, layersShown, openView, TABS, type Viewer } from '../session';
import type { AppState } from './app-state.svelte';
import { LENSES, PANELS, VIEWS } from './registry';

interface Shortcut {
  /** Values of `KeyboardEvent.key`, in lower case, after `shift+` where Shift changes the meaning. */
  keys: string[];
  /** How the help names the keys, and what they do. */
  help: [string, string];
  run: (viewer: Viewer, key: string, app: AppState) => void;
  needsDesktop?: true;
}

const BACKWARDS = 'arrowleft arrowup pageup k - [ shift+arrowleft shift+d shift+w'.split(' ');

const directionOf = (key: string): 1 | -1 => (BACKWARDS.includes(key) ? -1 : 1);

const MOVING: Shortcut[] = [
  {
    keys: ['arrowright', 'pagedown', 'arrowleft', 'pageup'],
    help: ['→ ←', 'Next or previous call, or step of a lesson (also PageDown, PageUp)'],
    run: (viewer, key) => viewer.advance(directionOf(key)),
  },
  {
    keys: ['j', 'k'],
    help: ['J K', 'Next or previous call, in a lesson too'],
    run: ({ playhead }, key) => playhead.stepBy(directionOf(key)),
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
    run: ({ playhead, lesson }, _, { presenter }) =>
      presenter.on && lesson.slide ? lesson.goTo(0) : playhead.jumpTo(0),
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

const views = keysOf(VIEWS);
const viewKeys = views.map((view) => VIEWS[view].key);
const viewNames = views.map((view) => VIEWS[view].name).join(', ');

const LOOKING: Shortcut[] = [
  {
    keys: viewKeys,
    help: [
      viewKeys.join(' ').toUpperCase(),
      viewNames.charAt(0) + viewNames.slice(1).toLowerCase(),
    ],
    run: ({ viewState }, key) => openView(viewState, views[viewKeys.indexOf(key)] ?? 'sequence'),
  },
  {
    keys: ['d', 'shift+d'],
    help: ['D', 'Next lens; with Shift, the previous'],
    run: ({ viewState }, key) => {
      openView(viewState, 'sequence');
      viewState.lens = cycled(keysOf(LENSES), viewState.lens, directionOf(key));
    },
  },
  {
    keys: ['x'],
    help: ['X', 'Next layer or template'],
    run: ({ viewState }) => {
      const { lens, template } = viewState;
      if (lens === 'template') viewState.template = cycled(keysOf(TEMPLATES), template, 1);
      if (lens === 'layers') viewState.layer = (layersShown(viewState) % ALL_LAYERS) + 1;
    },
  },
  {
    keys: ['w', 'shift+w'],
    help: ['W', 'Next panel; with Shift, the previous'],
    run: (viewer, key) =>
      openPanel(viewer, cycled(keysOf(PANELS), viewer.viewState.panel, directionOf(key))),
  },
  {
    keys: ['/'],
    needsDesktop: true,
    help: ['/', PANELS.find.name],
    run: (viewer) => {
      const { viewState } = viewer;
      openPanel(viewer, 'find');
      viewState.focusesSearch = true;
      if (LENSES[viewState.lens].wide === 'always') viewState.lens = 'sent';
    },
  },
  {
    keys: ['arrowdown', 'arrowup'],
    help: ['↓ ↑', 'Select a block'],
    run: (viewer, key) => viewer.moveSelection(directionOf(key)),
  },
  {
    keys: ['t'],
    needsDesktop: true,
    help: ['T', 'The selected block as text or tokens'],
    run: ({ viewState }) => (viewState.showsTokens = !viewState.showsTokens),
  },
  {
    keys: ['a'],
    help: ['A', 'List all blocks, or fold them again'],
    run: ({ viewState }) => (viewState.unfolded = !viewState.unfolded),
  },
  {
    keys: ['f'],
    help: ['F', 'Fit the map to the used part'],
    run: ({ viewState, session, playhead }) =>
      (viewState.fitted = !isMapFitted(
        viewState,
        session.peak,
        playhead.frame?.call.limit?.window,
      )),
  },
];

function openPanel({ viewState, selection }: Viewer, panel: Panel): void {
  openView(viewState, 'sequence');
  viewState.panel = panel;
  selection.select(null);
}

const EVICTING: Shortcut[] = [
  {
    keys: ['[', ']'],
    help: ['[ ]', 'Lower or raise the budget'],
    run: ({ eviction }, key) => eviction.nudge(directionOf(key)),
  },
  {
    keys: ['v'],
    help: ['V', 'Lanes, scorecard, chart, compactions'],
    run: ({ viewState }) => (viewState.tab = cycled(TABS, viewState.tab, 1)),
  },
  { keys: ['m'], help: ['M', 'The next miss'], run: ({ eviction }) => eviction.goToNextMiss() },
  {
    keys: ['p'],
    needsDesktop: true,
    help: ['P', 'Pin the selected block'],
    run: ({ eviction, selection }) => {
      if (selection.block !== null) eviction.togglePin(selection.block);
    },
  },
];

const PRESENTING: Shortcut[] = [
  {
    keys: ['f5'],
    help: ['F5', 'Present'],
    run: (_, __, app) => app.present(),
  },
  {
    keys: ['escape'],
    help: ['Esc', 'Stop presenting, or close the block'],
    run: ({ selection }, _, { presenter }) =>
      presenter.on ? presenter.stop() : selection.select(null),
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
    run: () => {
      if (isDesktop) void askDesktop('toggle_notes', {});
    },
  },
];

function isOffered({ needsDesktop }: Shortcut): boolean {
  return isDesktop || !needsDesktop;
}

export const SHORTCUTS: [title: string, Shortcut[]][] = [
  ['Moving', MOVING.filter(isOffered)],
  ['Presenting', PRESENTING.filter(isOffered)],
  ['Looking', LOOKING.filter(isOffered)],
  ['Eviction', EVICTING.filter(isOffered)],
];
