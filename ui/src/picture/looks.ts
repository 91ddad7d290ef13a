// How a piece is coloured, under the filter that is chosen.
import type { BlockId, Filter } from '../backend';
import { colourOf, colours, hasTexture } from '../draw';
import { ALL_LAYERS, layerOf, layersShown, type Paint, type Piece } from '../layout';

export interface Look {
  /** As `#rrggbb`. */
  fill: string;
  /** Null where no text is shown. */
  ink: string | null;
  /** The paint whose pattern covers the piece. */
  pattern: Paint | null;
  /** The paint whose own colour and pattern run down the piece's edge. */
  edge: Paint | null;
  isStruck: boolean;
}

/** By the size of the letters: how much of its colour a piece has, and how dark its letters are. */
const STRENGTHS = {
  readable: { fill: 0.48, letters: 1 },
  small: { fill: 0.6, letters: 0.62 },
  distant: { fill: 0.8, letters: 0.35 },
};
/** Kinds that share a hue differ in strength too. */
const TEXTURED_SHARE = { light: 0.55, dark: 0.75 };
const PALE_SHARE = 0.35;

export function blend(from: string, to: string, share: number): string {
  const channel = (at: number): string => {
    const [one = 0, other = 0] = [from, to].map((colour) => parseInt(colour.slice(at, at + 2), 16));
    return Math.round(one + (other - one) * share)
      .toString(16)
      .padStart(2, '0');
  };
  return `#${channel(1)}${channel(3)}${channel(5)}`;
}

export function isFilteredOut({ paint }: Piece, filter: Filter): boolean {
  return layerOf(paint) > layersShown(filter);
}

export function shownOf(pieces: Piece[], filter: Filter): Piece[] {
  if (layersShown(filter) === ALL_LAYERS) return pieces;
  return pieces.filter((piece) => !isFilteredOut(piece, filter));
}

/** The lowest lines, in pixels, whose letters count as such. */
const LOWEST_LINES = { readable: 11, small: 5 };

export function lettersAt(lineHeight: number): LookOptions['letters'] {
  if (lineHeight >= LOWEST_LINES.readable) return 'readable';
  return lineHeight >= LOWEST_LINES.small ? 'small' : 'distant';
}

export interface LookOptions {
  filter: Filter;
  letters: keyof typeof STRENGTHS;
  /** The pieces before this token are the cached prefix, and are pale. */
  cachedUntil: number;
  /** If some blocks are to be looked at, the others are pale. */
  lit?: readonly BlockId[];
}

/** Gives the same object for pieces that look the same, so that a painter can tell what has changed. */
export function looksFor(options: LookOptions): (piece: Piece) => Look {
  const { filter, cachedUntil, lit = [] } = options;
  const strength = STRENGTHS[options.letters];
  const { card, ink, well, alert, dark } = colours;
  const plain: Look = { fill: card, ink, pattern: null, edge: null, isStruck: false };
  const blank: Look = { ...plain, fill: well, ink: null };
  const struck: Look = { ...plain, fill: blend(card, alert, 0.25), ink: alert, isStruck: true };

  function coloured(paint: Paint, isPale: boolean): Look {
    if (paint === 'remainder' || paint === 'difference')
      return { ...plain, ink: null, pattern: paint, edge: paint };
    if (filter === 'plain') return plain;
    if (paint === 'role_labels') return { ...plain, fill: ink, ink: card };
    const colour = colourOf(paint);
    if (paint === 'user' && !isPale) {
      const fill = blend(colour, '#000000', dark ? 0.22 : 0);
      return { ...plain, fill, ink: '#ffffff', edge: paint };
    }
    const textured = TEXTURED_SHARE[dark ? 'dark' : 'light'];
    const share = (hasTexture(paint) ? textured : 1) * (isPale ? PALE_SHARE : 1);
    // Light letters need a darker ground than dark letters need a light one.
    const dimming = dark && options.letters !== 'distant' ? 0.65 : 1;
    const fill = blend(card, colour, strength.fill * share * dimming);
    const hasLetters = filter !== 'roles' || options.letters === 'readable';
    const letters = hasLetters ? blend(fill, ink, strength.letters) : null;
    return { ...plain, fill, ink: letters, edge: paint };
  }

  const [full, pale] = [new Map<Paint, Look>(), new Map<Paint, Look>()];
  return (piece) => {
    if (isFilteredOut(piece, filter)) return blank;
    if (piece.state === 'struck') return struck;
    const isCached = piece.start + piece.size / 2 < cachedUntil;
    const isUsuallyPale = filter === 'roles' || piece.state === 'unsent' || isCached;
    const isPale = lit.length > 0 ? !lit.includes(piece.block ?? -1) : isUsuallyPale;
    const known = isPale ? pale : full;
    let look = known.get(piece.paint);
    if (!look) known.set(piece.paint, (look = coloured(piece.paint, isPale)));
    return look;
  };
}
