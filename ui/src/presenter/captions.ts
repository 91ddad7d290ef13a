// The caption of a call that has no step, and the speaker's notes.
import type { SpeakerNotes } from '../backend';
import { PAINT_NAMES } from '../draw';
import { estimate, total } from '../format';
import { frameAt, type BlockLookup, type Frame } from '../layout';
import type { Needs } from '../session';

export function captionOf({ index, call }: Frame): string {
  const { new: added, sent_again: again, removed, reported } = call.growth;
  if (index === 0) return `The first call sends ${total(call.tokens, call.reported)} tokens.`;
  if (call.kind === 'compaction') return 'The harness asks the model for a summary.';
  if (call.kind === 'side') return 'The harness makes a request beside the conversation.';
  if (removed > 0) {
    const cause = call.compacted ? 'A compaction' : call.rewound ? 'A rewind' : 'The harness';
    return `${cause} removed ${estimate(removed)} tokens.`;
  }
  return `${total(added, reported)} tokens are new, and ${total(again, reported)} are sent again.`;
}

export function detailOf({ fresh }: Frame, lookUp: BlockLookup): string {
  const largest = [...fresh].map(lookUp).sort((a, b) => b.tokens - a.tokens)[0];
  if (!largest) return '';
  return `The largest new block has ${estimate(largest.tokens)} tokens (${PAINT_NAMES.get(largest.category)}).`;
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
    caption: captionOf(frame),
    notes: detailOf(frame, session.block),
    next: next ? captionOf(next) : '',
  };
}
