const FACTORS: Record<string, number> = { k: 1e3, m: 1e6 };

/** Reads "200000", "200,000", "200K" or "1.5m". Null for anything that is not a positive size. */
export function parseTokens(text: string): number | null {
  const match = /^(\d+(?:\.\d+)?)([km]?)$/.exec(
    text.toLowerCase().replace(/[\s_]|,(?=\d{3}\b)/g, ''),
  );
  if (!match) return null;
  const tokens = Number(match[1]) * (FACTORS[match[2] ?? ''] ?? 1);
  const isAmbiguous = match[2] === '' && text.includes('.');
  return !isAmbiguous && tokens >= 1 && tokens <= 1e12 ? Math.round(tokens) : null;
}
