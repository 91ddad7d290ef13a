// How a piece is coloured, under the filter that is chosen.
import type { Filter } from '../backend';
import { colourOf, colours, hasTexture } from '../draw';
import { layerOf, layersShown, type Paint, type Piece } from '../layout';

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

/** How much of its colour a piece has under text that can be read, and under text that cannot. */
const STRENGTH = { readable: 0.48, distant: 0.8 };
/** Kinds that share a hue differ in strength too. */
const TEXTURED_SHARE = 0.55;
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

export interface LookOptions {
  filter: Filter;
  isReadable: boolean;
  /** The pieces before this token are the cached prefix, and are pale. */
  cachedUntil: number;
}

/** Gives the same object for pieces that look the same, so that a painter can tell what has changed. */
export function looksFor({ filter, isReadable, cachedUntil }: LookOptions): (piece: Piece) => Look {
  const { card, ink, well, alert, dark } = colours;
  const plain: Look = { fill: card, ink, pattern: null, edge: null, isStruck: false };
  const blank: Look = { ...plain, fill: well, ink: null };
  const struck: Look = { ...plain, fill: blend(card, alert, 0.25), ink: alert, isStruck: true };

  function coloured(paint: Paint, isPale: boolean): Look {
    if (paint === 'remainder' || paint === 'difference')
      return { ...plain, ink: null, pattern: paint };
    if (filter === 'plain') return plain;
    if (paint === 'role_labels') return { ...plain, fill: ink, ink: card };
    const colour = colourOf(paint);
    if (paint === 'user' && !isPale) return { ...plain, fill: colour, ink: '#ffffff', edge: paint };
    const share = (hasTexture(paint) ? TEXTURED_SHARE : 1) * (isPale ? PALE_SHARE : 1);
    // Light letters need a darker ground than dark letters need a light one.
    const strength = STRENGTH[isReadable ? 'readable' : 'distant'] * (dark ? 0.65 : 1);
    const fill = blend(card, colour, strength * share);
    const letters = isReadable ? ink : blend(fill, ink, 0.5);
    return { ...plain, fill, ink: filter === 'roles' && !isReadable ? null : letters, edge: paint };
  }

  const [full, pale] = [new Map<Paint, Look>(), new Map<Paint, Look>()];
  return (piece) => {
    if (isFilteredOut(piece, filter)) return blank;
    if (piece.state === 'struck') return struck;
    const isPale =
      filter === 'roles' || piece.state === 'unsent' || piece.start + piece.size / 2 < cachedUntil;
    const known = isPale ? pale : full;
    let look = known.get(piece.paint);
    if (!look) known.set(piece.paint, (look = coloured(piece.paint, isPale)));
    return look;
  };
}
