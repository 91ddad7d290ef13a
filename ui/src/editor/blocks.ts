import type { BlockContent, Category, Owner, Role } from '../backend';

export const ROLES: Role[] = ['system', 'developer', 'user', 'assistant', 'tool'];

export const CATEGORIES: [Category, string][] = [
  ['system', 'System prompt'],
  ['tool_definitions', 'Tool definition'],
  ['instructions', 'Instruction file'],
  ['memory', 'Memory'],
  ['skills', 'Skill'],
  ['environment', 'Environment'],
  ['reminders', 'Reminder'],
  ['retrieval', 'Retrieved passage'],
  ['user', 'Prompt'],
  ['assistant', 'Reply'],
  ['thinking', 'Thinking'],
  ['tool_calls', 'Tool call'],
  ['tool_results', 'Tool result'],
  ['summary', 'Summary'],
  ['other', 'Other'],
];

export const OWNERS: [Owner | null, string][] = [
  [null, 'Not marked'],
  ['vendor', 'The vendor'],
  ['developer', 'The developer'],
  ['user', 'The user'],
  ['model', 'The model'],
  ['third_party', 'A third party'],
];

const USUAL_ROLES: Partial<Record<Category, Role>> = {
  system: 'system',
  tool_definitions: 'system',
  assistant: 'assistant',
  thinking: 'assistant',
  tool_calls: 'assistant',
};

export function emptyContent(category: Category): BlockContent {
  const role = USUAL_ROLES[category] ?? 'user';
  return { role, category, name: '', source: '', owner: null, text: '' };
}

/** One line of a list of blocks. */
export interface BlockLine extends Pick<BlockContent, 'role' | 'category'> {
  label: string;
  on: boolean;
  size: string;
}
