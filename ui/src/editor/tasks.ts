import type { Task, TaskKind } from '../backend';
import { newId } from './work';

export type NewTask = TaskKind | 'prediction';

export const NEW_TASKS: [NewTask, string][] = [
  ['number', 'A number'],
  ['choice', 'A choice'],
  ['block', 'Click the block'],
  ['call', 'Find the call'],
  ['text', 'Free text'],
  ['prediction', 'A prediction'],
  ['budget', 'Lab: set a budget'],
  ['buried', 'Lab: bury an instruction'],
  ['redesign', 'Lab: redesign an instruction file'],
  ['window', 'Lab: write a window'],
  ['rule', 'Lab: write an eviction rule'],
];

/** How the tasks without a key are marked. */
export const MARKING: Partial<Record<TaskKind, string>> = {
  budget: 'A policy with a limit earns the points.',
  buried: 'A trial at each of the three places earns the points.',
  redesign: 'You mark it, from the file before and after.',
  window: 'A whole window with both predictions earns the points.',
  rule: 'The rule earns the points by beating the sliding window, at this step’s budget.',
};

export function newTask(kind: NewTask): Task {
  return {
    id: newId(),
    kind: kind === 'prediction' ? 'number' : kind,
    text: '',
    points: 1,
    prediction: kind === 'prediction',
    choices: kind === 'choice' ? ['', ''] : [],
    answer: '',
    tolerance: kind === 'number' ? '5%' : '',
    shows: '',
  };
}
