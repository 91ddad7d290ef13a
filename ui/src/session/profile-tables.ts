import type { Grouping, ProfileTable } from '../backend';

/** The names of the profile's tables. */
export const TABLES: Record<ProfileTable, string> = {
  file: 'File',
  block: 'Block',
  tool: 'Tool',
  server: 'MCP server',
  kind: 'Kind',
  prompt: 'Prompt',
  bill: 'Bill',
  compactions: 'Compactions',
  agents: 'Sub-agents',
};

/** Null unless the table is one of what was sent most. */
export function groupingOf(table: ProfileTable): Grouping | null {
  return table === 'bill' || table === 'compactions' || table === 'agents' ? null : table;
}
