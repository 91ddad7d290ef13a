// What a room is shown of a talk's parts.
import type { CheckedPart, Talk } from '../backend';
import type { DeckPart } from '../slides';

/** Fit for a room: a session's title is private. */
export function nameOfPart(talk: Talk, all: readonly CheckedPart[], part: number): string {
  const [written, checked] = [talk.parts[part], all[part]];
  if (!written || !checked) return 'The end';
  if (checked.problem) return 'This part cannot be shown';
  if (written.folder) return 'A live demonstration';
  return checked.is_lesson ? checked.title : 'A real session';
}

/** Empty on the card after the last part. */
export function placeOfPart({ parts }: Talk, part: number): string {
  return part < parts.length ? `Part ${part + 1} of ${parts.length}` : '';
}

/** A demonstration, or a part that cannot be shown, has only its card. */
export function deckOf(talk: Talk, checked: readonly CheckedPart[]): DeckPart[] {
  return Array.from({ length: talk.parts.length + 1 }, (_, part): DeckPart => {
    const name = nameOfPart(talk, checked, part);
    const card = { title: talk.title, name, status: placeOfPart(talk, part) };
    const { ref: reference, first, last } = talk.parts[part] ?? {};
    if (!reference || checked[part]?.problem) return { card };
    const privacy = checked[part]?.is_lesson ? 'masked' : 'structure';
    return { card, source: { reference, privacy, first, last } };
  });
}
