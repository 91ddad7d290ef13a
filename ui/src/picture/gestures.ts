// The wheel, fingers and the mouse, as zooming and moving.
import type { Attachment } from 'svelte/attachments';
import { on } from 'svelte/events';

import { clamp } from '../format';
import type { Point } from '../session';

/** The logarithm of the zoom for each pixel of a wheel, and of a pinch that a browser sends as one. */
const ZOOM_PER_PIXEL = { wheel: 0.006, pinch: 0.02 };
/** One notch of a wheel zooms by at most this logarithm, however far a system scrolls for it. */
const MOST_ZOOM_PER_EVENT = 0.55;
const PIXELS_PER_LINE = 40;
/** A hand that turns a wheel moves the mouse by less than this many pixels. */
const RESTING_PIXELS = 24;
const LEAST_DRAG_PIXELS = 5;

interface Position {
  clientX: number;
  clientY: number;
}

export interface ZoomTarget {
  /** Whether the view scrolls, so that a wheel has another use. */
  scrolls: () => boolean;
  zoomBy: (factor: number, point: Point) => void;
  zoomOn: (point: Point) => void;
  /** Tells whether a wheel would now go on zooming a view that scrolls. */
  onwheeling: (isZooming: boolean) => void;
}

const distance = (a: Position, b: Position): number =>
  Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

function all(...removers: (() => void)[]): () => void {
  return () => removers.forEach((remove) => remove());
}

/**
 * A wheel zooms, and in a view that scrolls it does so with Ctrl. A zoom that the wheel has begun
 * goes on through those views until the mouse moves, so that one can go all the way in and out.
 */
export function zooming(target: ZoomTarget): Attachment<HTMLElement> {
  return (element) => {
    let wheeledAt: Position | null = null;
    let [fingerGap, safariScale] = [0, 1];

    function pointAt({ clientX, clientY }: Position): Point {
      const { left, top, width, height } = element.getBoundingClientRect();
      return { x: (clientX - left) / width, y: (clientY - top) / height };
    }

    function setWheeledAt(position: Position | null): void {
      wheeledAt = position;
      target.onwheeling(position !== null);
    }

    function wheel(event: WheelEvent): void {
      if (!event.ctrlKey && target.scrolls() && !wheeledAt) return;
      event.preventDefault();
      if (!event.ctrlKey) setWheeledAt(wheeledAt ?? event);
      const pixels = -event.deltaY * (event.deltaMode === 0 ? 1 : PIXELS_PER_LINE);
      const amount = pixels * ZOOM_PER_PIXEL[event.ctrlKey ? 'pinch' : 'wheel'];
      const factor = Math.exp(clamp(amount, -MOST_ZOOM_PER_EVENT, MOST_ZOOM_PER_EVENT));
      if (pixels !== 0) target.zoomBy(factor, pointAt(event));
    }

    function touch(event: TouchEvent): void {
      const [one, other] = event.touches;
      const before = fingerGap;
      fingerGap = one && other ? distance(one, other) : 0;
      if (!one || !other) return;
      event.preventDefault();
      const clientX = (one.clientX + other.clientX) / 2;
      const clientY = (one.clientY + other.clientY) / 2;
      // A pinch spans a few centimetres at most, and must cross a thousandfold zoom.
      if (before > 0 && event.type === 'touchmove')
        target.zoomBy((fingerGap / before) ** 2, pointAt({ clientX, clientY }));
    }

    /** A finger's events go to what it first touched, even once a zoom has removed that. */
    function follow(event: TouchEvent): void {
      touch(event);
      const touched = event.target;
      if (!(touched instanceof Element)) return;
      const stop = all(
        on(touched, 'touchmove', (moved) => touch(moved as TouchEvent), { passive: false }),
        on(touched, 'touchend', lift),
        on(touched, 'touchcancel', lift),
      );
      function lift(): void {
        fingerGap = 0;
        stop();
      }
    }

    /** Safari tells of a pinch on a trackpad by events of its own. */
    function safariPinch(event: Event): void {
      event.preventDefault();
      const pinch = event as Event & Position & { scale: number };
      if (event.type === 'gesturechange' && fingerGap === 0)
        target.zoomBy((pinch.scale / safariScale) ** 2, pointAt(pinch));
      safariScale = pinch.scale;
    }

    const active = { passive: false };
    return all(
      on(element, 'wheel', wheel, active),
      on(element, 'touchstart', follow, active),
      on(element, 'gesturestart', safariPinch),
      on(element, 'gesturechange', safariPinch),
      on(element, 'dblclick', (event) => {
        if (event.target instanceof Element && event.target.closest('button')) return;
        getSelection()?.removeAllRanges();
        target.zoomOn(pointAt(event));
      }),
      on(window, 'pointermove', (event) => {
        if (wheeledAt && distance(event, wheeledAt) > RESTING_PIXELS) setWheeledAt(null);
      }),
      on(window, 'keydown', () => setWheeledAt(null), { capture: true }),
    );
  };
}

/** Tells by how many whole lines a drag has moved the view on. A drag ends in no click. */
export function dragging(
  readLineHeight: () => number,
  pan: (lines: number) => void,
): Attachment<HTMLElement> {
  return (element) => {
    let held: { id: number; y: number } | null = null;
    let hasDragged = false;

    function move({ pointerId, clientY, buttons }: PointerEvent): void {
      if (held?.id !== pointerId || buttons === 0) return;
      if (!hasDragged && Math.abs(held.y - clientY) < LEAST_DRAG_PIXELS) return;
      hasDragged = true;
      const lines = Math.trunc((held.y - clientY) / readLineHeight());
      held.y -= lines * readLineHeight();
      if (lines !== 0) pan(lines);
    }

    return all(
      on(element, 'pointerdown', ({ pointerId, clientY, isPrimary }) => {
        // A second finger starts a pinch.
        held = isPrimary ? { id: pointerId, y: clientY } : null;
        hasDragged = false;
      }),
      on(window, 'pointermove', move),
      on(window, 'pointerup', () => (held = null)),
      on(
        element,
        'click',
        (event) => {
          if (hasDragged && event.detail > 0) event.stopPropagation();
        },
        { capture: true },
      ),
    );
  };
}
