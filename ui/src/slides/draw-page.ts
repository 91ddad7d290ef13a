// Turns the stage's page into pixels, by way of an SVG image that holds the page and its style sheet.
//
// Libraries for this copy each element's computed style instead. That is slow for thousands of
// tokens, and loses the sticky names beside a scrolled text.
import style from 'virtual:slide-style';

import { pause } from '../query.svelte';
import { SLIDE } from './stage';

/** WebKit reports an SVG image as loaded before its fonts and images are. Probes below the slide show when they are. */
const PROBE_SIZE = 16;
const PROBE_FONTS = ['Inter', 'JetBrains Mono Variable'];
const RETRY_MILLISECONDS = 15;
const MOST_TRIES = 400;
/** Without scripts a canvas shows its children, here an image of its pixels. */
const COPY_STYLE = `:root { background: none }
  canvas, canvas > img { display: block }
  canvas > img { width: 100%; height: 100% }`;
/** XML has no way to write these. */
const NOT_XML = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

function penOf(width: number, height: number): CanvasRenderingContext2D {
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  const pen = canvas.getContext('2d', { willReadFrequently: true });
  if (!pen) throw new Error('There is no memory for a slide. Close other programs, and try again.');
  return pen;
}

export async function drawPage(page: Document, width: number): Promise<HTMLCanvasElement> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svgOf(page))}`;
  await image.decode();
  await waitForProbes(image);
  const pen = penOf(SLIDE.width, SLIDE.height);
  pen.drawImage(image, 0, 0);
  // The image holds a whole page, which would otherwise wait for the collection of garbage.
  image.removeAttribute('src');
  return resized(pen.canvas, Math.max(1, Math.round(width)));
}

/** Shrinks by at most a half at a time, since a larger step skips pixels. */
function resized(canvas: HTMLCanvasElement, width: number): HTMLCanvasElement {
  if (canvas.width === width) return canvas;
  const next = Math.max(width, Math.floor(canvas.width / 2));
  const pen = penOf(next, Math.round((next * SLIDE.height) / SLIDE.width));
  pen.drawImage(canvas, 0, 0, next, pen.canvas.height);
  return resized(pen.canvas, width);
}

function svgOf(page: Document): string {
  const root = page.documentElement;
  const { fontSize, backgroundColor } = getComputedStyle(root);
  const { body, rules } = copyOf(page.body);
  // The image is higher than the slide, so what depends on the height is fixed here.
  const size = `:root { font-size: ${fontSize} !important } body { height: ${SLIDE.height}px }`;
  const css = [style, ...rules, size, COPY_STYLE].join('\n');
  const height = SLIDE.height + PROBE_SIZE;
  // The SVG element is what `:root` matches.
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${SLIDE.width}" height="${height}"
      data-presenting="" data-theme="${root.dataset.theme}">
    <style><![CDATA[${css}]]></style>
    <rect width="100%" height="${SLIDE.height}" fill="${backgroundColor}"/>
    <foreignObject width="100%" height="${SLIDE.height}">${new XMLSerializer().serializeToString(body)}</foreignObject>
    ${probes()}
  </svg>`;
  return svg.replace(NOT_XML, ' ');
}

/** Markup holds no canvas's pixels, typed value or scroll position, so the copy is given them. */
function copyOf(original: HTMLElement): { body: HTMLElement; rules: string[] } {
  // A document without a window loads no image.
  const inert = document.implementation.createHTMLDocument();
  const body = inert.importNode(original, true);
  const copies = body.querySelectorAll('*');
  const rules: string[] = [];
  original.querySelectorAll('*').forEach((element, at) => {
    const copy = copies[at];
    if (element.matches('input')) copy?.setAttribute('value', (element as HTMLInputElement).value);
    if (element.matches('canvas')) {
      const src = (element as HTMLCanvasElement).toDataURL();
      // WebKit would decode a large image later, and leave it out until then.
      copy?.append(Object.assign(inert.createElement('img'), { src, decoding: 'sync' }));
    }
    const { scrollTop, firstElementChild: content } = element;
    if (scrollTop === 0 || !content) return;
    // A margin, unlike a transform, leaves sticky elements where scrolling puts them.
    const margin = `calc(${getComputedStyle(content).marginTop} - ${scrollTop}px)`;
    copy?.setAttribute('data-scrolled', `${at}`);
    rules.push(`[data-scrolled="${at}"] > :first-child { margin-top: ${margin} !important }`);
  });
  return { body, rules };
}

/** One cell for each font, and one for an image that loads after all others. */
function probes(): string {
  const letters = PROBE_FONTS.map(
    (family, at) =>
      `<text x="${at * PROBE_SIZE}" y="${SLIDE.height + PROBE_SIZE}" font-size="${PROBE_SIZE}" font-family="'${family}'">H</text>`,
  );
  const pen = penOf(1, 1);
  pen.fillRect(0, 0, 1, 1);
  const image = `<foreignObject x="${letters.length * PROBE_SIZE}" y="${SLIDE.height}" width="${PROBE_SIZE}" height="${PROBE_SIZE}">
    <div xmlns="http://www.w3.org/1999/xhtml" style="height: ${PROBE_SIZE}px; background: url(${pen.canvas.toDataURL()})"/>
  </foreignObject>`;
  return letters.join('') + image;
}

async function waitForProbes(image: HTMLImageElement): Promise<void> {
  const cells = Array.from({ length: PROBE_FONTS.length + 1 }, (_, at) => at * PROBE_SIZE);
  const pen = penOf(cells.length * PROBE_SIZE, PROBE_SIZE);
  const hasInk = (left: number): boolean =>
    pen.getImageData(left, 0, PROBE_SIZE, PROBE_SIZE).data.some((value) => value > 0);
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    pen.drawImage(image, 0, -SLIDE.height);
    if (cells.every(hasInk)) return;
    await pause(RETRY_MILLISECONDS);
  }
  throw new Error('A slide’s fonts did not load. Restart ctxview, and try again.');
}
