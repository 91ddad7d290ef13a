// Takes over what was kept of a bundled lab before the labs became assignments.
import type { AssignmentSheet } from '../backend';
import { storedWork } from '../tools';
import {
  FRESH_BENCHES,
  freshGiven,
  hasBench,
  type AnswerWork,
  type Benches,
  type Given,
} from './work';

/** The one question whose words have changed, as it was. */
const EARLIER_WORDS: Partial<Record<string, string>> = {
  no_passages: 'With the passages off too, what do you expect it to answer?',
};

interface EarlierAnswers {
  student: string;
  answers: Record<string, string>;
}

/** `sessions` has the names that the session may have had in a draft's name. */
export async function earlierWork(
  sheet: AssignmentSheet,
  sessions: string[],
): Promise<Partial<AnswerWork> | null> {
  const lab = sheet.id as keyof Benches;
  if (sheet.sample === null || !hasBench(lab)) return null;
  const namesOf = (start: string): string[] => [
    ...sessions.map((each) => `${start} ${each}`),
    start,
  ];
  const texts = await storedWork<EarlierAnswers>(namesOf(`answers ${lab}`));
  const bench = await storedWork<Benches[typeof lab] & { revealed?: number }>(
    namesOf(`lab ${lab}`),
  );
  if (!texts && !bench) return null;

  const given: Record<string, Given> = {};
  for (const task of sheet.steps.flatMap((step) => step.tasks ?? [])) {
    const text = texts?.answers[EARLIER_WORDS[task.id] ?? task.text] ?? '';
    const work = task.kind === lab && bench ? { [lab]: { ...FRESH_BENCHES[lab](), ...bench } } : {};
    const own: Given = (given[task.id] = { ...freshGiven(task), text, ...work });
    if (own.window) {
      own.window.predictions = { ...FRESH_BENCHES.window().predictions, ...own.window.predictions };
      own.window.locked = bench?.revealed ? ['without_history'] : [];
    }
  }
  return { student: texts?.student ?? '', given };
}
