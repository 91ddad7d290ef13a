import type { Paint } from './paints';

/** One short name for each kind, in the order of the legend. */
export const NAMES = new Map<Paint, string>([
  ['remainder', 'not in this log'],
  ['system', 'system'],
  ['tool_definitions', 'tools'],
  ['instructions', 'instructions'],
  ['memory', 'memory'],
  ['skills', 'skills'],
  ['environment', 'harness'],
  ['reminders', 'reminders'],
  ['other', 'other'],
  ['user', 'prompts'],
  ['assistant', 'replies'],
  ['thinking', 'thinking'],
  ['tool_calls', 'tool calls'],
  ['tool_results', 'results'],
  ['retrieval', 'retrieved'],
  ['summary', 'summary'],
]);
