import type { Category, Owner, Role, WrittenBlock, WrittenWindow } from '../backend';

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

export function emptyBlock(category: Category): WrittenBlock {
  const role = USUAL_ROLES[category] ?? 'user';
  return { role, category, name: '', source: '', owner: null, text: '', on: true, copied: null };
}

export function emptyWindow(categories: Category[]): WrittenWindow {
  return { title: '', model: 'gpt-5', unlogged: 0, blocks: categories.map(emptyBlock) };
}

/** A copied block is counted afresh once its text, name or category has changed. */
export function edited(block: WrittenBlock, change: Partial<WrittenBlock>): WrittenBlock {
  const keepsCount = !('text' in change || 'name' in change || 'category' in change);
  const copied = keepsCount ? block.copied : block.copied && { ...block.copied, tokens: null };
  return { ...block, ...change, copied };
}

export function labelOf({ copied, name, text }: WrittenBlock): string {
  return copied && copied.tokens !== null ? copied.label : name || text.slice(0, 200);
}

/** Leaves out the text that need not be counted, which in a real call is nearly all. */
export function forCounting(written: WrittenWindow): WrittenWindow {
  const slim = (block: WrittenBlock): WrittenBlock =>
    typeof block.copied?.tokens === 'number' ? { ...block, text: '' } : block;
  return { ...written, blocks: written.blocks.map(slim) };
}
