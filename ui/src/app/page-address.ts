// An exported page's address says what is on screen.
import { TEMPLATES } from '../generated/templates';
import { keysOf } from '../lists';
import { FILTERS, ZOOMS } from '../picture/choices';
import { addressOf, isSamePlace, stateAt, TABLES, TABS, type Viewer } from '../session';
import { PANELS, VIEWS } from './registry';

/** Safari allows 100 changes of the address in 30 seconds. */
const DELAY_MILLISECONDS = 300;

/** Writes the address a moment later, unless the returned function is called first. */
export function writeAddress(viewer: Viewer): () => void {
  const address = `#${addressOf(viewer.snapshot())}`;
  const timer = setTimeout(() => history.replaceState(null, '', address), DELAY_MILLISECONDS);
  return () => clearTimeout(timer);
}

/** Leaves what is on screen in the browser's history, so that its Back button returns to it. */
export function keepAddress(viewer: Viewer): void {
  const address = `#${addressOf(viewer.snapshot())}`;
  history.replaceState(null, '', address);
  history.pushState(null, '', address);
}

/** A bad address is ignored. */
export function showAddress(viewer: Viewer): void {
  const state = stateAt(location.hash.slice(1), {
    session: [null, ...viewer.session.latest.sessions.map(({ thread }) => thread)],
    view: keysOf(VIEWS),
    zoom: keysOf(ZOOMS),
    filter: keysOf(FILTERS),
    panel: keysOf(PANELS),
    template: keysOf(TEMPLATES),
    tab: [...keysOf(TABS), 'summary'],
    table: keysOf(TABLES),
  });
  if (!state) return;
  const { session, viewState, lesson } = viewer;
  if (state.session === viewState.session && state.call > session.calls.length) return;
  // The step with this picture, or else one at this call and view, gives the caption.
  if (lesson.goToFirst((each) => addressOf(each) === addressOf(state))) return;
  lesson.goToFirst((each) => isSamePlace(each, state));
  viewer.show(state, false);
}
