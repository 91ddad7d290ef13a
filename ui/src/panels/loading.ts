import type { LoadedFile } from '../backend';

/** When and why a file got into the window. */
export function whenLoaded({ call, reason }: LoadedFile): string {
  switch (reason.kind) {
    case 'start':
      return 'at the start';
    case 'tool_call':
      return `call ${call + 1}, by ${reason.label}`;
    case 'reattached':
      return `call ${call + 1}, again after compaction`;
    case 'injected':
      return `call ${call + 1}${reason.cause ? `: ${reason.cause}` : ''}`;
  }
}
