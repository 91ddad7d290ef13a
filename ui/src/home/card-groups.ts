// The cards of the start screen's tabs.
import { askProgram, isDesktop, type LessonEntry, type Talk } from '../backend';
import { count } from '../format';
import type { Tool } from '../tools';
import type { Library } from './library.svelte';

export interface Card {
  key: string;
  title: string;
  description: string;
  open: () => unknown;
}

export interface CardGroup {
  title: string;
  cards: Card[];
}

export interface HomeActions {
  onopen: (reference: string) => void;
  /** Opens the lesson editor. Null starts from nothing. */
  onedit: (reference: string | null) => void;
  ontool: (tool: Tool) => void;
  ontalk: (talk: Talk) => void;
  ondemonstrate: (folder: string) => void;
  onunmask: () => void;
}

function cardsOf(lessons: LessonEntry[], { onopen }: HomeActions): Card[] {
  return lessons.map((each) => ({ ...each, key: each.ref, open: () => onopen(each.ref) }));
}

export function lessonCards({ courses }: Library, actions: HomeActions): CardGroup[] {
  return courses.map(({ title, lessons }, at) => ({
    title: `${at + 1}. ${title}`,
    cards: cardsOf(lessons, actions),
  }));
}

export function labCards({ labs }: Library, actions: HomeActions): CardGroup[] {
  const { onedit, ontool } = actions;
  const forStudents = {
    title: 'For students',
    cards: [
      ...cardsOf(labs, actions),
      {
        key: 'assignment',
        title: 'Open an assignment…',
        description: 'Answer the questions in a file from your instructor.',
        open: () => askProgram('choose_to_open', { is_folder: false }),
      },
    ],
  };
  if (!isDesktop) return [forStudents];
  return [
    forStudents,
    {
      title: 'For instructors. To set questions, open a session or a lesson, and choose Tools',
      cards: [
        {
          key: 'class',
          title: 'Collect and grade a class',
          description: 'From the zip that Moodle or Canvas gives, or a folder, to a gradebook.',
          open: () => ontool('class'),
        },
        {
          key: 'editor',
          title: 'Write a lesson by hand',
          description: 'Start from no session, and add blocks, steps and questions.',
          open: () => onedit(null),
        },
      ],
    },
    {
      title: 'Copy a lab, and change it',
      cards: labs.map(({ ref, title }) => ({
        key: `copy ${ref}`,
        title,
        description: '',
        open: () => onedit(ref),
      })),
    },
  ];
}

export function talkCards(
  { talks }: Library,
  actions: HomeActions,
  isMasked: boolean,
): CardGroup[] {
  const { ontalk, ontool, ondemonstrate, onunmask } = actions;
  const ready = {
    title: 'Ready to give, by clicker',
    cards: talks.map((talk) => ({
      key: talk.title,
      title: talk.title,
      description: `${count(talk.parts.length, 'lesson')}, with speaker notes.`,
      open: () => ontalk(talk),
    })),
  };
  if (!isDesktop) return [ready];
  return [
    ready,
    {
      title: 'Your own',
      cards: [
        {
          key: 'talk',
          title: isMasked ? 'Unmask, and make a talk' : 'Make a talk',
          description: 'Put lessons, your sessions and a live demonstration in order.',
          open: () => {
            onunmask();
            ontool('talk');
          },
        },
        {
          key: 'demonstration',
          title: 'Present a folder…',
          description:
            'Wait for the next session in a project, and follow it live without its words.',
          open: async () => {
            const folder = await askProgram('pick_path', { is_folder: true });
            if (folder !== null) ondemonstrate(folder);
          },
        },
      ],
    },
  ];
}
