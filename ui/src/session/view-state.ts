// What is on screen, as plain data. A `ViewState` is also a lesson's step without its words, and a page's address.
import type { StepView, ViewState } from '../backend';
import { keysOf } from '../lists';

export const DEFAULT_VIEW_STATE: ViewState = {
  session: null,
  call: 1,
  view: 'sequence',
  zoom: 'whole',
  span: null,
  place: null,
  beat: null,
  filter: 'all',
  template: 'harmony',
  panel: null,
  loop: null,
  find: [],
  budget: null,
  tab: 'single',
  strategies: [],
  table: 'file',
  range: null,
  against: null,
  highlight: [],
  select: null,
};

/** A point in the picture, as shares of its width and height. */
export interface Point {
  x: number;
  y: number;
}

/** The choices that no step or address holds. Showing a `ViewState` resets them. */
export const DEFAULT_LOCAL_STATE = {
  /** Where on screen the place is kept, once the user has pointed at it or scrolled. */
  anchor: null as Point | null,
  /** Whether the span and the place are a step's. They then hold only at its call. */
  isFramedByStep: false,
  /** Whether Tokens shows each token's id. */
  showsIds: false,
  /** Whether Blocks lists every block, with nothing folded. */
  unfolded: false,
  /** Whether the field for a phrase is to take the focus. */
  focusesSearch: false,
  /** The ref of another log that the session is compared with. */
  otherLog: null as string | null,
  /** The eviction view and the find panel each have their phrases. These are the hidden one's. */
  hiddenFind: [] as string[],
  /** What the profile's list of prompts is searched for. */
  promptSearch: '',
};

export type LiveViewState = ViewState & typeof DEFAULT_LOCAL_STATE;

/** Drops the other fields of a step or of the live state. */
export function viewStateOf(source: ViewState): ViewState {
  const fields = keysOf(DEFAULT_VIEW_STATE).map((field) => [field, source[field]]);
  return Object.fromEntries(fields) as ViewState;
}

/** Resets the fields that the view and zoom on screen do not use. */
export function normalised(state: ViewState): ViewState {
  const { view, zoom, span, place, session, against } = state;
  const [isSequence, isEviction] = [view === 'sequence', view === 'eviction'];
  return {
    ...viewStateOf(state),
    span: zoom === 'whole' && span !== null ? Math.round(span) : null,
    place: place && { block: place.block, token: Math.round(place.token) },
    beat: isSequence ? state.beat : null,
    find: isEviction || isSequence ? state.find.filter((phrase) => phrase.trim()) : [],
    budget: isEviction ? state.budget : null,
    tab: isEviction ? state.tab : DEFAULT_VIEW_STATE.tab,
    strategies: isEviction ? state.strategies : [],
    table: view === 'profile' ? state.table : DEFAULT_VIEW_STATE.table,
    range: view === 'profile' ? state.range : null,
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
