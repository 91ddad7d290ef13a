// A lane's two bars: the whole history with its ghosts, and below it what is sent.
import type { BlockId } from '../backend';
import { colours, drawStrip, placeSegments, widened, type Box, type Surface } from '../draw';
import { segmentAt, sumOfTokens, type Segment } from '../layout';
import type { LanePicture, LaneSegment } from './lanes';

export interface LaneDrawing extends Pick<LanePicture, 'substitute' | 'fits' | 'unmarked'> {
  history: LaneSegment[];
  packed: Segment[];
  /** The tokens that fill the width. */
  scale: number;
  budget: number;
  marked: {
    selected: BlockId | null;
    followed: ReadonlySet<BlockId>;
    pinned: ReadonlySet<BlockId>;
  };
  /** The blocks that this call misses. */
  needed: BlockId[];
}

function bars({ width, height, rem }: Surface): { top: Box; bottom: Box } {
  const [thin, gap, margin] = [0.7 * rem, 0.3 * rem, 0.15 * rem];
  return {
    top: { x: 0, y: 0, width, height: height - thin - gap - margin },
    bottom: { x: 0, y: height - thin - margin, width, height: thin },
  };
}

/** The digest or summary is drawn over the end of what it replaces. */
function substituteBox({ history, substitute, scale }: LaneDrawing, top: Box): Box | null {
  let end = 0;
  placeSegments(history, top, scale, ({ key }, place) => {
    if (key === substitute?.after) end = place.x + place.width;
  });
  const width = Math.max(3, ((substitute?.tokens ?? 0) / scale) * top.width);
  return end > 0 ? { ...top, x: end - width, width } : null;
}

/** Neighbours that are equally far gone are dimmed together. */
function ghostRuns(history: LaneSegment[]): LaneSegment[] {
  const runs: LaneSegment[] = [];
  for (const segment of history) {
    const run = runs.at(-1);
    if (run?.gone === segment.gone) run.tokens += segment.tokens;
    else runs.push({ ...segment });
  }
  return runs;
}

export function drawLane(surface: Surface, lane: LaneDrawing): void {
  const { top, bottom } = bars(surface);
  const { rem } = surface;
  drawHistory(surface, lane, top);
  placeSegments(ghostRuns(lane.history), top, lane.scale, ({ gone }, place) => {
    if (gone === 0) return;
    surface.fillTranslucent(colours.card, 0.8 * gone, place);
    const strike = { ...place, y: place.height / 2 - 0.04 * rem, height: 0.08 * rem };
    surface.fillTranslucent(colours.quiet, gone, strike);
  });
  drawSubstitute(surface, lane, top);
  placeSegments(lane.history, top, lane.scale, ({ block }, place) => {
    if (block === undefined) return;
    if (block === lane.marked.selected) surface.highlight(place);
    else if (lane.marked.followed.has(block)) markAtEdge(surface, place, 0);
    if (lane.marked.pinned.has(block)) markAtEdge(surface, place, 1);
    if (lane.needed.includes(block)) markNeeded(surface, place);
  });
  drawSent(surface, lane, bottom);
}

interface DrawnHistory {
  unmarked: Segment[];
  scale: number;
  /** The theme's colour between blocks. */
  seam: string;
  pixels: ImageData;
}

const drawnHistories = new WeakMap<Surface, DrawnHistory>();

/** The history takes longest to draw and is the same at every budget, so its pixels are kept. */
function drawHistory(surface: Surface, { history, unmarked, scale }: LaneDrawing, top: Box): void {
  const drawn = drawnHistories.get(surface);
  if (drawn?.unmarked === unmarked && drawn.scale === scale && drawn.seam === colours.card)
    return surface.pen.putImageData(drawn.pixels, 0, 0);
  drawStrip(surface, history, top, scale);
  if (!unmarked || top.height < 1) return;
  const pixels = surface.pen.getImageData(0, 0, surface.width, Math.round(top.height));
  drawnHistories.set(surface, { unmarked, scale, seam: colours.card, pixels });
}

/** A name that does not fit inside stands beside it, where the ghosts leave room. */
function drawSubstitute(surface: Surface, lane: LaneDrawing, top: Box): void {
  const place = substituteBox(lane, top);
  if (!place || !lane.substitute) return;
  const name = lane.substitute.label;
  const [width, height] = [(surface.leastTextSize ? 5.6 : 4.4) * surface.rem, 1.1 * surface.rem];
  surface.fill('summary', place);
  if (place.width >= width) return surface.label([name], '#fff', place, 0.8);
  const tag = { x: place.x - width, y: (place.height - height) / 2, width, height };
  if (!segmentAt(lane.history, (tag.x / top.width) * lane.scale)?.gone) return;
  surface.fillColour(colours.card, tag);
  surface.label([`${name} ›`, name], colours.alert, tag, 0.8);
}

/** A wedge at the top for a block that holds the followed fact, and at the bottom for a pinned one. */
function markAtEdge(surface: Surface, place: Box, edge: 0 | 1): void {
  const [x, y, size] = [place.x + place.width / 2, edge * place.height, 0.3 * surface.rem];
  const tip = y + (edge === 0 ? 1.5 : -1.5) * size;
  surface.triangle(colours.ink, [x - size, y], [x + size, y], [x, tip]);
}

function markNeeded(surface: Surface, place: Box): void {
  surface.outline(colours.alert, widened(place, 0.5 * surface.rem), 0.16, 0.15);
  const upperHalf = { ...place, y: 0.1 * surface.rem, height: place.height / 2 };
  surface.label(['needed now', 'needed', '!'], colours.alert, upperHalf, 0.72);
}

function drawSent(surface: Surface, { packed, budget, scale, fits }: LaneDrawing, bar: Box): void {
  const { rem } = surface;
  const limit = (budget / scale) * bar.width;
  surface.fillColour(colours.well, { ...bar, width: limit });
  drawStrip(surface, packed, bar, scale);
  const tick = {
    x: limit - 0.12 * rem,
    y: bar.y - 0.15 * rem,
    width: 0.12 * rem,
    height: bar.height + 0.3 * rem,
  };
  surface.fillColour(fits ? colours.ink : colours.alert, tick);
  const isWithin = sumOfTokens(packed) <= budget;
  const beyond = { ...bar, x: limit - 0.25 * rem, width: bar.width - limit };
  if (isWithin && !surface.leastTextSize)
    surface.label(['budget'], colours.quiet, beyond, 0.72, 'left');
}

export function segmentInLane(
  surface: Surface,
  lane: LaneDrawing,
  x: number,
  y: number,
): Segment | null {
  const { top } = bars(surface);
  const place = substituteBox(lane, top);
  if (y <= top.height && place && x >= place.x && x <= place.x + place.width)
    return lane.substitute;
  return (
    segmentAt(y <= top.height ? lane.history : lane.packed, (x / top.width) * lane.scale) ?? null
  );
}
