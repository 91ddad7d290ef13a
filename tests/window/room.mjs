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
    const excerpt = [...document.querySelectorAll('.excerpt')].find((each) =>
      each.contains(element),
    );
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
  for (const part of document.querySelectorAll('.page, main, .side, [data-lens], article')) {
    if (part.scrollHeight > part.clientHeight + 4 || part.scrollWidth > part.clientWidth + 4)
      faults.push(`overflowing: ${part.tagName}.${part.classList[0]}`);
  }
  return faults;
}

/** The words on screen, what is pointed at, and the canvases' pixels. */
export function fingerprint() {
  const pixels = (canvas) => {
    const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    return new Uint32Array(data.buffer).reduce(
      (hash, pixel) => (Math.imul(hash, 31) + pixel) | 0,
      0,
    );
  };
  return {
    words: document.body.innerText,
    lit: [...document.querySelectorAll('[data-lit=true]')].map((row) => row.innerText),
    canvases: [...document.querySelectorAll('canvas')].map(pixels),
  };
}
