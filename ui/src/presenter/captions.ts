// The caption of a call that has no step.
import { PAINT_NAMES } from '../draw';
import type { Frame } from '../layout';
import type { Session } from '../session';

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
