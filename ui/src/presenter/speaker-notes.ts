import type { SpeakerNotes } from '../backend';
import { frameAt } from '../session/frame';
import type { Stage } from '../session/stage.svelte';
import { captionOf, detailOf } from './narration';

export const NO_NOTES: SpeakerNotes = {
  title: '',
  place: '',
  caption: '',
  notes: '',
  next: '',
  blank: false,
};

export function notesOf({ session, playhead, tour }: Stage): SpeakerNotes {
  const title = session.title ?? '';
  const { beat, beats, position } = tour;
  if (beat) {
    const [now, next] = [beat, beats[position + 1]].map((each) =>
      each?.asks ? each.step.question : each?.step.caption,
    );
    const place = `Step ${beat.number} of ${beats.at(-1)?.number}`;
    return {
      ...NO_NOTES,
      title,
      place,
      caption: now ?? '',
      notes: beat.step.notes ?? '',
      next: next ?? '',
    };
  }
  const [frame, next] = [playhead.frame, frameAt(session.calls, playhead.index + 1)];
  if (!frame) return { ...NO_NOTES, title };
  return {
    ...NO_NOTES,
    title,
    place: `Call ${frame.index + 1} of ${session.calls.length}`,
    caption: captionOf(frame),
    notes: detailOf(frame, session.block),
    next: next ? captionOf(next) : '',
  };
}
