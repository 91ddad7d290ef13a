const PLAIN = new Intl.NumberFormat('en-US', { maximumFractionDigits: 2 });
const COMPACT = new Intl.NumberFormat('en-US', {
  notation: 'compact',
  maximumSignificantDigits: 4,
});

export function plain(value: number | string | null): string {
  return typeof value === 'number' ? PLAIN.format(value).replace('-', '−') : (value ?? '–');
}

export function compact(value: number): string {
  return COMPACT.format(value).replace('-', '−');
}
