// The picture's zooms and filters, in the order of their controls.
import type { Filter, Zoom } from '../backend';

export const ZOOMS: Record<Zoom, { name: string }> = {
  blocks: { name: 'Blocks' },
  whole: { name: 'Whole' },
  text: { name: 'Text' },
  tokens: { name: 'Tokens' },
};

export const FILTERS: Record<Filter, { name: string }> = {
  all: { name: 'Everything' },
  conversation: { name: 'Only the chat' },
  tool_use: { name: 'Chat and tool use' },
  notes: { name: 'Chat, tool use and files' },
  roles: { name: 'Role labels' },
  cache: { name: 'The cached prefix' },
  plain: { name: 'No colours' },
};
