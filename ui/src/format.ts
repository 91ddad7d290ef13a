const GROUPED = new Intl.NumberFormat('en-US');

export function figure(value: number): string {
  return GROUPED.format(value).replace('-', '−');
}

/** One of our own counts. */
export function estimate(tokens: number): string {
  return `≈${figure(tokens)}`;
}

export function total(tokens: number, reported: boolean): string {
  return reported ? figure(tokens) : estimate(tokens);
}

export function share(part: number, whole: number): string {
  const percent = whole > 0 ? (100 * part) / whole : 0;
  return percent > 0 && percent < 0.05 ? '<0.1%' : `${percent.toFixed(1)}%`;
}

/** `largest` sets the decimals, so that a column of costs lines up. */
export function dollars(amount: number, largest = amount): string {
  return `$${amount.toFixed(largest < 0.1 ? 4 : largest < 1 ? 3 : 2)}`;
}

export function count(amount: number, noun: string): string {
  return `${figure(amount)} ${noun}${amount === 1 ? '' : 's'}`;
}

export function clamp(value: number, lowest: number, highest: number): number {
  return Math.max(lowest, Math.min(highest, value));
}
