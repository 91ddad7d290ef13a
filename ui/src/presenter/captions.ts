// The caption of a call that has no step, and the speaker's notes.
import type { SpeakerNotes } from '../backend';
import { PAINT_NAMES } from '../draw';
import { frameAt, type Frame } from '../layout';
import type { Needs, Session } from '../session';

export function captionOf({ index, call }: Frame, { size, isText }: Session): string {
  const { new: added, sent_again: again, removed, reported } = call.growth;
  if (isText) return `This text has ${size(call.tokens)} tokens.`;
  if (index === 0) return `The first call sends ${size(call.tokens, call.reported)} tokens.`;
  if (call.kind === 'compaction') return 'The harness asks the model for a summary.';
  if (call.kind === 'side') return 'The harness makes a request beside the conversation.';
  if (removed > 0) {
    const cause = call.compacted ? 'A compaction' : call.rewound ? 'A rewind' : 'The harness';
    return `${cause} removed ${size(removed)} tokens.`;
  }
  return `${size(added, reported)} tokens are new, and ${size(again, reported)} are sent again.`;
}

export function detailOf({ fresh }: Frame, session: Session): string {
  const largest = [...fresh].map(session.block).sort((a, b) => b.tokens - a.tokens)[0];
  if (!largest || session.isText) return '';
  return `The largest new block has ${session.size(largest.tokens)} tokens (${PAINT_NAMES.get(largest.category)}).`;
}

export const NO_NOTES: SpeakerNotes = {
  title: '',
  place: '',
  caption: '',
  notes: '',
  next: '',
  blank: false,
};

export function notesOf({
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
