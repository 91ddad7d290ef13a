// What a lecture room asks of a picture. These functions run in the page.

/**
 * Every text that is too small, or is cut by the screen or by a box. Only an excerpt of a log's own
 * text may be cut, and only by its own box.
 */
export function faultsOfPicture(leastSize) {
  const faults = [];
  const exceeds = (inner, outer, slack) =>
    inner.left < outer.left - 1 ||
    inner.right > outer.right + 1 ||
    inner.top < outer.top - slack ||
    inner.bottom > outer.bottom + slack;
  const excerpts = [...document.querySelectorAll('.excerpt')];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const text = walker.currentNode.data.trim().slice(0, 50);
    const element = walker.currentNode.parentElement;
    if (!text || element.closest('.unseen, [hidden], script, option')) continue;
    const style = getComputedStyle(element);
    const range = document.createRange();
    range.selectNodeContents(walker.currentNode);
    if (style.visibility === 'hidden' || range.getClientRects().length === 0) continue;

    const size = parseFloat(style.fontSize);
    if (size < leastSize) faults.push(`${size} px: ${text}`);
    const excerpt = excerpts.find((each) => each.contains(element));
    const place = (excerpt ?? range).getBoundingClientRect();
    for (let box = excerpt?.parentElement ?? element; box; box = box.parentElement) {
      const cuts = getComputedStyle(box).overflow !== 'visible';
      // A line's box is taller than its letters.
      if (cuts && exceeds(place, box.getBoundingClientRect(), size / 6)) {
        faults.push(`cut by ${box.tagName}.${box.classList[0]}: ${text}`);
        break;
      }
    }
  }
  for (const part of document.querySelectorAll('.page, main, section.side, .picture, article')) {
    if (part.scrollHeight > part.clientHeight + 4 || part.scrollWidth > part.clientWidth + 4)
      faults.push(`overflowing: ${part.tagName}.${part.classList[0]}`);
  }
  return faults;
}

/** Every label of Whole that covers a column or another label, or leaves the picture. */
export function faultsOfLabels() {
  const boxesOf = (selector) =>
    [...document.querySelectorAll(selector)].map((element) => ({
      name: element.textContent.replace(/\s+/g, ' ').trim() || 'a column',
      box: element.getBoundingClientRect(),
    }));
  const overlap = (one, other) =>
    Math.min(one.right, other.right) - Math.max(one.left, other.left) > 0.5 &&
    Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top) > 0.5;
  const [whole] = boxesOf('.whole');
  const [labels, columns] = [boxesOf('.whole :is(.label, .ruler)'), boxesOf('.whole canvas')];
  return labels.flatMap(({ name, box }, at) => {
    const covered = [...columns, ...labels.slice(at + 1)].filter((each) => overlap(box, each.box));
    const { top, right, bottom } = whole.box;
    const leaves = box.top < top - 1 || box.right > right + 1 || box.bottom > bottom + 1;
    return [
      ...covered.map((each) => `${name} covers ${each.name}`),
      ...(leaves ? [`${name} leaves the picture`] : []),
    ];
  });
}

/** The words on screen, what is pointed at, and the canvases' pixels. */
export function fingerprint() {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const pixels = (canvas) => {
    const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    return new Uint32Array(data.buffer).reduce(
      (hash, pixel) => (Math.imul(hash, 31) + pixel) | 0,
      0,
    );
  };
  return {
    words: document.body.innerText,
    lit: all('[data-lit=true], .lit, .hit, .selected').map((each) => each.textContent),
    marks: all('[data-mark]').map((mark) => mark.getAttribute('d')),
    scrolled: all('.reader').map((reader) => Math.round(reader.scrollTop)),
    canvases: all('canvas').map(pixels),
  };
}
