// What is said about a call that no lesson speaks of.
import { NAMES } from '../draw/names';
import { estimate, total } from '../format';
import type { BlockLookup, Frame } from '../session/frame';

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
  return `The largest new block has ${estimate(largest.tokens)} tokens (${NAMES.get(largest.category)}).`;
}
