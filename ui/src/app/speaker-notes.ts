// What the lecturer's own window is told.
import type { Preview, SpeakerNotes } from '../backend';
import { frameAt } from '../layout';
import { captionOf, detailOf } from '../presenter/captions';
import { DEFAULT_VIEW_STATE, type Needs, type Viewer } from '../session';
import { placeOfPart } from '../talk/parts';
import type { TalkPlayer } from '../talk/talk-player.svelte';
import type { AppState } from './app-state.svelte';

export const NO_NOTES: SpeakerNotes = {
  title: '',
  place: '',
  caption: '',
  notes: '',
  next: '',
  blank: false,
  place_in_talk: '',
  began: null,
  next_picture: null,
};

function notesOf({
  session,
  playhead,
  lesson,
}: Needs<'session' | 'playhead' | 'lesson'>): SpeakerNotes {
  const title = session.title ?? '';
  const { slide, slides, position } = lesson;
  if (slide) {
    const [now, next] = [slide, slides[position + 1]].map((each) =>
      each?.isQuestion ? each.step.question : each?.step.caption,
    );
    const place = `Step ${slide.number} of ${slides.at(-1)?.number}`;
    return {
      ...NO_NOTES,
      title,
      place,
      caption: now ?? '',
      notes: slide.step.notes ?? '',
      next: next ?? '',
    };
  }
  const [frame, next] = [playhead.frame, frameAt(session.calls, playhead.index + 1)];
  if (!frame) return { ...NO_NOTES, title };
  return {
    ...NO_NOTES,
    title,
    place: `Call ${frame.index + 1} of ${session.calls.length}`,
    caption: captionOf(frame, session),
    notes: detailOf(frame, session),
    next: next ? captionOf(next, session) : '',
  };
}

export function notesFor(app: AppState, viewer: Viewer | null): SpeakerNotes {
  const { blank, began } = app.presenter;
  const talk = app.talk?.isOnScreen ? app.talk : null;
  if (!viewer) return { ...(talk ? notesOnCard(talk) : NO_NOTES), blank, began };
  const { lesson, playhead } = viewer;
  const next = (lesson.slide ? lesson.position : playhead.index) + 1;
  const last =
    talk?.boundsIn(viewer)[1] ?? (lesson.slide ? lesson.slides.length - 1 : playhead.last);
  const notes = { ...notesOf(viewer), blank, began, place_in_talk: placeIn(talk) };
  if (next <= last) return { ...notes, next_picture: previewOf(app, viewer, next) };
  return { ...notes, next: talk && !talk.isBare ? talk.nameOf(talk.part + 1) : '' };
}

function placeIn(player: TalkPlayer | null): string {
  if (!player || player.isBare) return '';
  return placeOfPart(player.talk, player.part) || 'The end';
}

/** It leaves out the zoom's span and place, which change in every frame. */
function previewOf(
  { reference }: AppState,
  { session, lesson, viewState }: Viewer,
  position: number,
): Preview {
  const { view, zoom, filter, panel, budget, tab, table } = viewState;
  const strategies = viewState.strategies.filter((name) => name !== 'rule');
  const shown = {
    session: viewState.session,
    view,
    zoom,
    filter,
    panel,
    budget,
    tab,
    table,
    strategies,
  };
  const state = lesson.slide ? null : { ...DEFAULT_VIEW_STATE, ...shown, call: position + 1 };
  const { number: step = 0, isQuestion = false } = lesson.slides[position] ?? {};
  return { reference, privacy: session.privacy, step, is_question: isQuestion, state };
}

function notesOnCard(player: TalkPlayer): SpeakerNotes {
  const { talk, part, checked } = player;
  const notes = {
    ...NO_NOTES,
    title: talk.title,
    caption: player.nameOf(part),
    place_in_talk: placeIn(player),
  };
  const reference = player.referenceOf(part);
  if (!reference) {
    const next = part < talk.parts.length && !player.isBare ? player.nameOf(part + 1) : '';
    return { ...notes, notes: checked[part]?.problem ?? '', next };
  }
  const [isLesson, first] = [checked[part]?.is_lesson, talk.parts[part]?.first ?? 1];
  const privacy = isLesson ? 'masked' : 'structure';
  const state = isLesson ? null : { ...DEFAULT_VIEW_STATE, call: first };
  return {
    ...notes,
    next: `${isLesson ? 'Step' : 'Call'} ${first}`,
    next_picture: { reference, privacy, state, step: first, is_question: true },
  };
}
