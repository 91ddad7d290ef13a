import {
  DIFFERENCE,
  FREE,
  mix,
  UNLOGGED,
  type BlockLookup,
  type Paint,
  type Strata,
} from '../layout';
import { colours } from './display.svelte';
import { colourOf, pixelOf } from './paints';
import type { Surface } from './surface';

/** A thinner layer has no line along its top, and no texture, which would only be noise. */
const THICK_REM = 0.2;
/** Calls that are wider than this stand apart. */
const WIDE_REM = 0.6;

interface Look {
  tile: Uint32Array;
  side: number;
  plain: number;
  edge: number;
}

export function paintOfOwner(owner: number, lookUp: BlockLookup): Paint {
  if (owner === UNLOGGED) return 'remainder';
  return owner === DIFFERENCE ? 'difference' : lookUp(owner).category;
}

/** With `isChosen`, all other layers fade. */
export function drawStrata(
  surface: Surface,
  { columns, width, height }: Strata,
  lookUp: BlockLookup,
  isChosen?: (owner: number) => boolean,
): void {
  const lookOf = looksOn(surface, lookUp, isChosen);
  const [thick, wide] = [THICK_REM * surface.rem, WIDE_REM * surface.rem];
  surface.paintInMemory(width, height, ({ pixels }) => {
    for (const { left, right: end, owners } of columns) {
      const right = end - left > wide ? end - Math.ceil(0.06 * surface.rem) : end;
      for (let row = 0; row < height && owners[row] !== FREE;) {
        const owner = owners[row] ?? FREE;
        let above = row + 1;
        while (owners[above] === owner) above++;
        const { tile, side, plain, edge } = lookOf(owner);
        const isThick = above - row > thick;
        for (; row < above; row++) {
          const line = height - 1 - row;
          const isEdge = isThick && row === above - 1;
          const hasTexture = side > 1 && !isEdge && (isThick || owner < 0);
          for (let at = left; at < right; at++) {
            const flat = isEdge ? edge : plain;
            pixels[line * width + at] = hasTexture
              ? (tile[(line % side) * side + (at % side)] ?? 0)
              : flat;
          }
        }
      }
    }
  });
}

function looksOn(
  surface: Surface,
  lookUp: BlockLookup,
  isChosen?: (owner: number) => boolean,
): (owner: number) => Look {
  const [page, ink] = [pixelOf(colours.page), pixelOf(colours.ink)];
  const make = (paint: Paint, isFaded: boolean): Look => {
    const { side, pixels } = surface.tileOf(paint);
    const faded = (pixel: number): number => (isFaded ? blended(pixel, page, 0.78) : pixel);
    const plain = pixelOf(colourOf(paint));
    return {
      tile: pixels.map(faded),
      side,
      plain: faded(plain),
      edge: faded(blended(plain, ink, 0.3)),
    };
  };
  const byPaint: Record<string, Look> = {};
  const byOwner: Look[] = [];
  const find = (owner: number): Look => {
    const [paint, isFaded] = [paintOfOwner(owner, lookUp), isChosen?.(owner) === false];
    return (byPaint[`${paint} ${isFaded}`] ??= make(paint, isFaded));
  };
  return (owner) => (byOwner[owner - DIFFERENCE] ??= find(owner));
}

function blended(pixel: number, other: number, share: number): number {
  const channel = (shift: number): number =>
    Math.round(mix((pixel >>> shift) & 255, (other >>> shift) & 255, share)) << shift;
  return (channel(0) | channel(8) | channel(16) | channel(24)) >>> 0;
}
