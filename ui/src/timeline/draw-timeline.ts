// The growth chart that is also the scrubber.
import type { CallView } from '../backend';
import { colours, drawStrata, type Surface } from '../draw';
import { clamp, count, total } from '../format';
import { strataOf, type BlockLookup } from '../layout';

const WIDEST_BAR_REM = 9;
const LABELS_REM = 1.35;
const MOST_TABLE_ROWS = 100;

export interface Chart {
  calls: readonly CallView[];
  block: BlockLookup;
  peak: number;
}

export interface Marks extends Pick<Chart, 'calls' | 'peak'> {
  index: number;
  budget: number | null;
  /** The calls that miss something, each with the call at which that went. */
  misses: { call: number; wentAt: number }[];
}

function pitchOf(calls: number, width: number, rem: number): number {
  return Math.min(width / calls, WIDEST_BAR_REM * rem);
}

export function callAt(x: number, calls: number, width: number, rem: number): number {
  return clamp(Math.floor(x / pitchOf(calls, width, rem)), 0, calls - 1);
}

function eventAt(call: CallView | undefined): string {
  if (call?.compacted) return 'compacted';
  return call?.rewound ? 'rewound' : '';
}

/** A long session is sampled, but every compaction and rewind is listed. */
export function tableOfCalls(calls: readonly CallView[]): (string | number)[][] {
  const stride = Math.ceil(calls.length / MOST_TABLE_ROWS);
  const rows = calls.flatMap((call, at) => {
    const event = eventAt(call);
    return at % stride === 0 || event
      ? [[at + 1, call.prompt, total(call.tokens, call.reported), event]]
      : [];
  });
  return [['Call', 'Prompt', 'Tokens', 'Event'], ...rows];
}

function geometry(
  { width, height, rem }: Surface,
  calls: number,
  peak: number,
): { pitch: number; floor: number; perToken: number } {
  const floor = height - LABELS_REM * rem - 0.25 * rem;
  return {
    pitch: pitchOf(calls, width, rem),
    floor,
    perToken: (floor - 0.5 * rem) / Math.max(peak, 1),
  };
}

/** Draws the part that changes only with the session. */
export function drawBars(surface: Surface, { calls, block, peak }: Chart): void {
  const { height, rem } = surface;
  const { pitch, floor, perToken } = geometry(surface, calls.length, peak);
  const size = {
    width: Math.round(pitch * calls.length),
    height: Math.round(floor),
    top: floor / perToken,
  };
  drawStrata(surface, strataOf(calls, block, { first: 0, end: calls.length }, size), block);
  drawPrompts(surface, calls, pitch, height - LABELS_REM * rem + 0.15 * rem);
}

/** Draws the marks over the bars, which move with the playhead and the budget. */
export function drawMarks(surface: Surface, { calls, peak, index, budget, misses }: Marks): void {
  const { width, rem } = surface;
  const { pitch, floor, perToken } = geometry(surface, calls.length, peak);
  surface.fillTranslucent(colours.card, 0.62, {
    x: (index + 1) * pitch,
    y: 0,
    width,
    height: floor,
  });
  if (budget !== null && budget <= peak) {
    const y = floor - budget * perToken;
    surface.dashes(colours.ink, [0, y], [calls.length * pitch, y], 0.06);
  }
  calls.forEach((call, at) => {
    if (call.compacted || call.rewound) markBreak(surface, at * pitch, call.compacted);
  });
  misses.forEach((miss) => markMiss(surface, miss, pitch, miss.call === index));

  const cursor = Math.max(pitch, 0.4 * rem);
  const x = clamp((index + 0.5) * pitch - cursor / 2, 0, width - cursor);
  surface.outline(colours.ink, { x, y: 0, width: cursor, height: floor + 0.22 * rem }, 0.11, 0.2);
}

/** A red triangle points down at a compaction, and a dark one points back at a rewind. */
function markBreak(surface: Surface, x: number, compacted: boolean): void {
  const { rem } = surface;
  const [left, right] = [x - 0.3 * rem, x + 0.3 * rem];
  if (compacted) surface.triangle(colours.alert, [left, 0], [right, 0], [x, 0.5 * rem]);
  else surface.triangle(colours.ink, [left, 0.25 * rem], [right, 0], [right, 0.5 * rem]);
}

/** A ring on the call that misses. Under the playhead, a line leads back to where the block went. */
function markMiss(
  surface: Surface,
  { call, wentAt }: Marks['misses'][number],
  pitch: number,
  isCurrent: boolean,
): void {
  const { pen, rem } = surface;
  const [x, y] = [(call + 0.5) * pitch, 1.05 * rem];
  if (isCurrent) {
    const from = wentAt * pitch;
    surface.fillColour(colours.alert, {
      x: from,
      y: y - 0.05 * rem,
      width: x - from,
      height: 0.1 * rem,
    });
    surface.fillColour(colours.alert, {
      x: from,
      y: y - 0.3 * rem,
      width: 0.1 * rem,
      height: 0.6 * rem,
    });
  }
  pen.beginPath();
  pen.arc(x, y, 0.28 * rem, 0, 2 * Math.PI);
  pen.fillStyle = colours.card;
  pen.strokeStyle = colours.alert;
  pen.lineWidth = 0.16 * rem;
  pen.fill();
  pen.stroke();
}

function drawPrompts(surface: Surface, calls: readonly CallView[], pitch: number, y: number): void {
  const { rem } = surface;
  let first = 0;
  calls.forEach((call, at) => {
    if (calls[at + 1]?.prompt === call.prompt) return;
    const length = at + 1 - first;
    const gap = Math.min(0.2 * rem, (length * pitch) / 4);
    const width = length * pitch - 2 * gap;
    const box = { x: first * pitch + gap, y, width, height: Math.max(1, 0.06 * rem) };
    const name = `prompt ${call.prompt}`;
    const event = eventAt(calls[first]);
    const detail = `${name}: ${event || count(length, 'call')}`;
    surface.fillColour(colours.quiet, box);
    const under = { ...box, y: y + 0.1 * rem, height: 1.1 * rem };
    if (width > rem) surface.label([detail, name, `${call.prompt}`], colours.quiet, under, 0.8);
    first = at + 1;
  });
}
