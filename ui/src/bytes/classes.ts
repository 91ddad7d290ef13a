import type { FormClass } from '../backend';
import type { Paint } from '../draw/paints';

export const PAINT_OF: Record<FormClass, Paint> = {
  system: 'system',
  user: 'user',
  assistant: 'assistant',
  tool_definitions: 'tool_definitions',
  tool_calls: 'tool_calls',
  tool_results: 'tool_results',
  other: 'other',
  framing: 'role_labels',
};
