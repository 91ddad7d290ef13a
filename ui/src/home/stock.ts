import type { AppState } from '../app-state.svelte';
import { LABS, type Tool } from '../workbench/tools';
import type { Shelf } from './Shelves.svelte';

const FOR_INSTRUCTORS: [Tool, title: string, description: string][] = [
  [
    'class',
    'Collect a class',
    'Open a folder of hand-ins or sessions: a table, histograms and CSV.',
  ],
  ['editor', 'Write a session by hand', 'Add blocks with live counts, and save them as a lesson.'],
];

export function lessonShelves(app: AppState): Shelf[] {
  return app.courses.map(({ title, lessons }, at) => ({
    title: `${at + 1}. ${title}`,
    cards: lessons.map((lesson) => ({
      ...lesson,
      key: lesson.ref,
      open: () => void app.open(lesson.ref),
    })),
  }));
}

export function labShelves(app: AppState): Shelf[] {
  const labs = LABS.map((entry) => ({
    ...entry,
    key: entry.lab,
    open: () => void app.open(entry.sample, entry.lab),
  }));
  const tools = FOR_INSTRUCTORS.map(([key, title, description]) => ({
    key,
    title,
    description,
    open: () => void (app.tool = key),
  }));
  return [
    { title: 'On a bundled session. For your own, open it and choose Tools', cards: labs },
    { title: 'For instructors', cards: tools },
  ];
}
