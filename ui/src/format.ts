const GROUPED = new Intl.NumberFormat('en-US');
const LIST = new Intl.ListFormat('en-GB');

export function integer(value: number): string {
  return GROUPED.format(value).replace('-', '−');
}

/** One of our own counts. */
export function estimate(tokens: number): string {
  return `≈${integer(tokens)}`;
}

/** One of our counts, of which the log may lack a part. */
export function atLeast(tokens: number, isIncomplete: boolean, isExact = false): string {
  if (!isIncomplete) return total(tokens, isExact);
  return tokens > 0 ? `${estimate(tokens)} + ?` : 'not logged';
}

export function total(tokens: number, reported: boolean): string {
  return reported ? integer(tokens) : estimate(tokens);
}

/** `typical` sets the decimals, so that a column lines up. */
export function dollars(amount: number, typical = amount): string {
  return `$${amount.toFixed(typical < 0.1 ? 4 : typical < 1 ? 3 : 2)}`;
}

export function share(part: number, whole: number): string {
  const percent = whole > 0 ? (100 * part) / whole : 0;
  return percent !== 0 && Math.abs(percent) < 0.05
    ? '<0.1%'
    : `${percent.toFixed(1).replace('-', '−')}%`;
}

export function count(amount: number, noun: string): string {
  return `${integer(amount)} ${noun}${amount === 1 ? '' : 's'}`;
}

/** "a, b and c" */
export function listed(items: string[]): string {
  return LIST.format(items);
}

export function clamp(value: number, lowest: number, highest: number): number {
  return Math.max(lowest, Math.min(highest, value));
}

/** `value` itself if there is nothing to choose from. */
export function nearest(choices: readonly number[], value: number): number {
  const nearer = (a: number, b: number): number =>
    Math.abs(b - value) < Math.abs(a - value) ? b : a;
  return choices.reduce(nearer, choices[0] ?? value);
}

const ROOM_FOR_A_LABEL = 24;

/** A label that ends in a path gives up the path's first folders, as a row would cut off the file's name. */
export function withShortPath(label: string, room = ROOM_FOR_A_LABEL): string {
  // The stand-in for a masked path has spaces in it.
  const masked = /^(\w+ )?((?:folder \d+\/)+file \d+)$/.exec(label);
  const [, tool = '', path = ''] = masked ?? /^(\w+ )?([^\s“]+)$/.exec(label) ?? [];
  const parts = path.replace(/\/+$/, '').split('/');
  const forms = parts.map((_, at) => (at === 0 ? label : `${tool}…/${parts.slice(at).join('/')}`));
  return forms.find((form) => form.length <= room) ?? `${tool}${parts.at(-1) || label}`;
}
