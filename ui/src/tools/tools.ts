import type { Lab } from '../backend';

export type Tool = Lab | 'author' | 'export' | 'masking' | 'editor' | 'class' | 'talk';

interface LabEntry {
  lab: Lab;
  title: string;
  description: string;
  /** The bundled session for a student who has none. */
  sample: string;
}

export const LABS: LabEntry[] = [
  {
    lab: 'budget',
    title: 'Budget',
    description:
      'Guess what fills a window, measure a project folder, and set a limit for each category.',
    sample: 'lesson:out-of-room',
  },
  {
    lab: 'buried',
    title: 'Buried instruction',
    description:
      'Put one rule at the start, middle and end of the same filler, and see which is obeyed.',
    sample: 'lesson:out-of-room',
  },
  {
    lab: 'redesign',
    title: 'Redesign',
    description:
      'Move parts of an instruction file to a skill or a subfolder, and see what that saves.',
    sample: 'lesson:fix-the-bug',
  },
  {
    lab: 'window',
    title: 'Write a window',
    description: 'Write a chatbot’s whole window by hand, and then switch parts of it off.',
    sample: 'lesson:retrieval',
  },
];

/** Whether the session stays on screen with this tool open, and its keys work. */
export function leavesSessionVisible(tool: Tool | null): boolean {
  return tool === null || tool === 'author' || tool === 'export' || tool === 'masking';
}
