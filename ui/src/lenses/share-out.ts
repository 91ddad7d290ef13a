/** Cuts the longest pieces alike until all have `room` characters between them. */
export function shareOut(pieces: readonly string[], room: number): string[] {
  let [left, most] = [room, Infinity];
  const lengths = pieces.map((piece) => piece.length).sort((a, b) => a - b);
  for (const [at, length] of lengths.entries()) {
    const share = Math.floor(left / (lengths.length - at));
    if (length > share) {
      most = share;
      break;
    }
    left -= length;
  }
  return pieces.map((piece) =>
    piece.length > most ? `${piece.slice(0, Math.max(0, most - 2))}… ` : piece,
  );
}
