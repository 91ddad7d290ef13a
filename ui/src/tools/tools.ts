export type Tool = 'assignment' | 'editor' | 'class' | 'talk';

/** The ref of the lesson in the editor. */
export const EDITED_LESSON = 'editor:lesson';

/** Whether the session stays on screen with this tool open, and its keys work. */
export function leavesSessionVisible(tool: Tool | null): boolean {
  return tool !== 'class' && tool !== 'talk';
}
