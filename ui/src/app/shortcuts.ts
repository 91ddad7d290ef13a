import { askProgram, isPage, type EvictionTab, type Zoom } from '../backend';
import { cycled, keysOf } from '../lists';
import { FILTERS } from '../picture/choices';
import { offered } from '../sequence/entries';
import { openPanel, openView, TABLES, TABS, ZOOM_STEP, type Viewer } from '../session';
import type { AppState } from './app-state.svelte';
import { PANELS, VIEWS } from './registry';

interface Keys {
  /** Values of `KeyboardEvent.key`, in lower case, after `shift+` where Shift changes the meaning. */
  keys: string[];
  /** How the help names the keys, and what they do. */
  help: [string, string];
  /** An exported page lacks it. */
  needsProgram?: true;
}

type Run<Shown> = (viewer: Shown, key: string, app: AppState) => void;
/** Some keys also work on a talk's cards, where no session is open. */
type Shortcut = Keys &
  ({ isOnCards?: undefined; run: Run<Viewer> } | { isOnCards: true; run: Run<Viewer | null> });

const BACKWARDS = [
  ...'arrowleft arrowup pageup k - [ <'.split(' '),
  ...'arrowleft arrowup d w x'.split(' ').map((key) => `shift+${key}`),
];
/** The share of the view that one press scrolls. */
const SCROLL_SHARE = 0.4;

const directionOf = (key: string): 1 | -1 => (BACKWARDS.includes(key) ? -1 : 1);

const MOVING: Shortcut[] = [
  {
    keys: ['arrowright', 'pagedown', 'arrowleft', 'pageup'],
    help: ['→ ←', 'Next or previous call, or step of a lesson (also PageDown, PageUp)'],
    isOnCards: true,
    run: (_, key, app) => app.advance(directionOf(key)),
  },
  {
    keys: ['j', 'k'],
    help: ['J K', 'Next or previous call, in a lesson too'],
    run: ({ playhead }, key) => playhead.stepBy(directionOf(key)),
  },
  {
    keys: ['x', 'shift+x'],
    help: ['X', 'The next beat of a step; with Shift, the previous'],
    run: ({ viewState, playhead }, key) => {
      openView(viewState, 'sequence');
      playhead.stepByBeat(directionOf(key));
    },
  },
  {
    keys: ['shift+arrowright', 'shift+arrowleft'],
    help: ['Shift → ←', 'Next or previous prompt'],
    run: ({ playhead }, key) => playhead.stepByPrompt(directionOf(key)),
  },
  { keys: [' '], help: ['Space', 'Play or pause'], run: ({ playhead }) => playhead.togglePlay() },
  {
    keys: ['>', '<'],
    help: ['> <', 'Faster or slower'],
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
    run: ({ playhead, lesson }, _, { presenter, talk }) =>
      presenter.on && lesson.slide && !talk ? lesson.goTo(0) : playhead.jumpTo(0),
  },
  {
    keys: ['l', 'end'],
    help: ['L', 'The last call, following live (also End)'],
    run: ({ playhead }) => playhead.jumpTo(playhead.last),
  },
  {
    keys: ['g'],
    help: ['G', 'Go to a call by its number'],
    run: ({ session }, _, app) => (app.sheet = session.calls.length > 1 ? 'call' : null),
  },
  {
    keys: ['browserback'],
    needsProgram: true,
    help: ['Alt ←', 'Back from a link'],
    run: (_, __, app) => app.back(),
  },
  {
    keys: ['backspace'],
    needsProgram: true,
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
    run: ({ viewState, playhead }, key, app) => {
      const choices = offered(VIEWS, playhead.index, viewState.view);
      const view = choices.find((view) => VIEWS[view].key === key) ?? viewState.view;
      if (view !== viewState.view) app.remember();
      openView(viewState, view);
    },
  },
  {
    keys: ['+', '=', '-'],
    help: ['+ −', 'Zoom in or out; with Ctrl, larger or smaller text'],
    run: ({ viewState, camera }, key) => {
      if (viewState.view === 'sequence') camera.zoomBy(ZOOM_STEP ** directionOf(key));
    },
  },
  {
    keys: ['z'],
    help: ['Z', 'Whole, Text, Tokens, and Whole again'],
    run: ({ viewState, camera }) => {
      openView(viewState, 'sequence');
      camera.zoomOn();
    },
  },
  {
    keys: ['f'],
    help: ['F', 'The used part of the window, or all of it'],
    run: ({ camera }) => camera.toggleFit(),
  },
  {
    keys: ['t'],
    help: ['T', 'Tokens, and then their ids'],
    run: (viewer) => showOrToggle(viewer, 'tokens', 'showsIds'),
  },
  {
    keys: ['a'],
    help: ['A', 'The list of blocks; again, with every run unfolded'],
    run: (viewer) => showOrToggle(viewer, 'blocks', 'unfolded'),
  },
  {
    keys: ['arrowdown', 'arrowup'],
    help: ['↓ ↑', 'Select a block'],
    run: (viewer, key) => viewer.moveSelection(directionOf(key)),
  },
  {
    keys: ['shift+arrowdown', 'shift+arrowup'],
    help: ['Shift ↓ ↑', 'Scroll'],
    run: ({ camera }, key) => camera.locator?.scrollBy(SCROLL_SHARE * directionOf(key)),
  },
  {
    keys: ['d', 'shift+d'],
    help: ['D', 'The next filter under Show; with Shift, go back'],
    run: ({ viewState }, key) => {
      openView(viewState, 'sequence');
      viewState.filter = cycled(keysOf(FILTERS), viewState.filter, directionOf(key));
    },
  },
  {
    keys: ['w', 'shift+w'],
    help: ['W', 'Next panel; with Shift, the previous'],
    run: (viewer, key) => {
      const panels = [null, ...offered(PANELS, viewer.playhead.index, viewer.viewState.panel)];
      openPanel(viewer, cycled(panels, viewer.viewState.panel, directionOf(key)));
    },
  },
  {
    keys: ['v'],
    help: ['V', 'Next table of the profile, or tab of eviction'],
    run: ({ viewState }) => {
      if (viewState.view === 'profile')
        viewState.table = cycled(keysOf(TABLES), viewState.table, 1);
      else viewState.tab = cycled<EvictionTab>(keysOf(TABS), viewState.tab, 1);
    },
  },
  {
    keys: ['/'],
    needsProgram: true,
    help: ['/', 'Find a phrase (also Ctrl+F)'],
    run: (viewer) => {
      if (viewer.viewState.view !== 'profile') openPanel(viewer, 'find');
      viewer.viewState.focusesSearch = true;
    },
  },
];

/** Goes to a zoom, or else switches its option. */
function showOrToggle(
  { viewState, camera }: Viewer,
  zoom: Zoom,
  option: 'showsIds' | 'unfolded',
): void {
  if (viewState.view === 'sequence' && viewState.zoom === zoom) {
    viewState[option] = !viewState[option];
    return;
  }
  openView(viewState, 'sequence');
  camera.zoomTo(zoom);
}

/** Undoes the nearest of: a selection, a search, and a zoom. */
function backOut(viewer: Viewer): void {
  const { viewState, selection, camera } = viewer;
  if (viewState.view === 'profile' && selection.block === null) viewState.range = null;
  else if (selection.block !== null || selection.isUnlogged || viewState.view !== 'sequence')
    camera.pick(undefined);
  else if (viewState.panel === 'find') openPanel(viewer, null);
  else camera.zoomTo('whole');
}

const EVICTING: Shortcut[] = [
  {
    keys: ['[', ']'],
    help: ['[ ]', 'Lower or raise the budget'],
    run: ({ eviction }, key) => eviction.nudge(directionOf(key)),
  },
  { keys: ['m'], help: ['M', 'The next miss'], run: ({ eviction }) => eviction.goToNextMiss() },
  {
    keys: ['p'],
    needsProgram: true,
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
    isOnCards: true,
    run: (_, __, app) => app.present(),
  },
  {
    keys: ['f11'],
    needsProgram: true,
    help: ['F11', 'Present in a window, or on the whole screen'],
    isOnCards: true,
    run: (_, __, app) => {
      app.presenter.toggleWindow();
      app.present();
    },
  },
  {
    keys: ['q'],
    help: ['Q', 'After a question, return to the place'],
    run: ({ lesson }, _, { talk }) => (talk ? talk.resume() : lesson.goTo(lesson.position, false)),
  },
  {
    keys: ['escape'],
    help: ['Esc', 'Stop presenting; else deselect, or zoom out'],
    isOnCards: true,
    run: (viewer, _, { presenter }) =>
      presenter.on || !viewer ? presenter.stop() : backOut(viewer),
  },
  {
    keys: ['b', '.'],
    help: ['B', 'Blank the screen (also a full stop)'],
    isOnCards: true,
    run: (_, __, { presenter }) => (presenter.blank = presenter.on),
  },
  {
    keys: ['r'],
    needsProgram: true,
    help: ['R', 'Reveal the masked text, or hide it'],
    run: (_, __, { presenter }) => presenter.toggleText(),
  },
  {
    keys: ['n'],
    needsProgram: true,
    help: ['N', 'Speaker notes in a second window'],
    isOnCards: true,
    run: () => {
      if (!isPage) void askProgram('toggle_notes', {});
    },
  },
];

function isOffered({ needsProgram }: Shortcut): boolean {
  return !isPage || !needsProgram;
}

export const SHORTCUTS: [title: string, Shortcut[]][] = [
  ['Moving', MOVING.filter(isOffered)],
  ['Presenting', PRESENTING.filter(isOffered)],
  ['Looking', LOOKING.filter(isOffered)],
  ['Eviction', EVICTING.filter(isOffered)],
];
