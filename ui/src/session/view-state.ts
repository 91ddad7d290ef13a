// What is on screen, as plain data. A `ViewState` is also a lesson's step without its words, and a page's address.
import type { StepView, ViewState } from '../backend';
import { ALL_LAYERS } from '../layout';
import { keysOf } from '../lists';

export const DEFAULT_VIEW_STATE: ViewState = {
  session: null,
  call: 1,
  view: 'sequence',
  lens: 'sent',
  layer: null,
  template: 'harmony',
  panel: 'tenants',
  loop: null,
  find: [],
  budget: null,
  tab: 'lanes',
  against: null,
  highlight: [],
  select: null,
};

/** The choices that no step or address holds. Showing a `ViewState` resets them. */
export const DEFAULT_LOCAL_STATE = {
  /** Whether the inspector shows single tokens. */
  showsTokens: false,
  /** Whether the sequence lists every block, with nothing folded. */
  unfolded: false,
  /** Whether the map shows only the used part of the window. Null until the user chooses. */
  fitted: null as boolean | null,
  /** Whether the field for a phrase is to take the focus. */
  focusesSearch: false,
  /** The ref of another log that the session is compared with. */
  otherLog: null as string | null,
  /** The eviction view and the find panel each have their phrases. These are the hidden one's. */
  hiddenFind: [] as string[],
};

export type LiveViewState = ViewState & typeof DEFAULT_LOCAL_STATE;

/** Drops the other fields of a step or of the live state. */
export function viewStateOf(source: ViewState): ViewState {
  const fields = keysOf(DEFAULT_VIEW_STATE).map((field) => [field, source[field]]);
  return Object.fromEntries(fields) as ViewState;
}

/** Resets the fields that the view, lens and panel on screen do not use. */
export function normalised(state: ViewState): ViewState {
  const { view, lens, panel, session, against } = state;
  const isEviction = view === 'eviction';
  return {
    ...viewStateOf(state),
    layer: lens === 'layers' ? layersShown(state) : null,
    find: isEviction || panel === 'find' ? state.find.filter((phrase) => phrase.trim()) : [],
    budget: isEviction ? state.budget : null,
    tab: isEviction ? state.tab : DEFAULT_VIEW_STATE.tab,
    against: view === 'compare' ? (against ?? { session, call: 1 }) : null,
  };
}

/** Whether two states show the same call of the same session, in the same view. */
export function isSamePlace(one: ViewState, other: ViewState): boolean {
  return one.session === other.session && one.call === other.call && one.view === other.view;
}

export function openView(state: LiveViewState, view: StepView): void {
  if ((state.view === 'eviction') !== (view === 'eviction'))
    [state.find, state.hiddenFind] = [state.hiddenFind, state.find];
  state.view = view;
}

export function layersShown({ lens, layer }: ViewState): number {
  if (lens === 'chat') return 1;
  return lens === 'layers' ? (layer ?? ALL_LAYERS) : ALL_LAYERS;
}

/** Unless the user has chosen, the map is fitted when the session leaves most of the window empty. */
export function isMapFitted({ fitted }: LiveViewState, peak: number, window?: number): boolean {
  return window === undefined || (fitted ?? peak < 0.4 * window);
}
