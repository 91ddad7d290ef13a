import type { Step } from '../backend';

/** One press of the clicker. */
export interface Beat {
  step: Step;
  /** The step's number, from 1. */
  number: number;
  /** Whether it only asks the step's question. */
  asks: boolean;
  /** The step whose picture is on screen. A question is asked over the one before. */
  picture: Step;
}

export function beatsOf(steps: readonly Step[]): Beat[] {
  return steps.flatMap((step, at) => {
    const reveal = { step, number: at + 1, asks: false, picture: step };
    return step.question
      ? [{ ...reveal, asks: true, picture: steps[at - 1] ?? step }, reveal]
      : [reveal];
  });
}
