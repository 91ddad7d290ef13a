// Measures the picture as it is drawn. These functions run in the page.
// They name a block as the command line does, from `b1`.

/** The first token of Whole, and how many it has in view. */
export function viewOfWhole() {
  const { start, span } = document.querySelector('.whole').dataset;
  return { start: Number(start), span: Number(span) };
}

/** The point in the middle of a line of Whole that lies this share of the way through its columns. */
export function pointInColumn(share) {
  const columns = [...document.querySelectorAll('.whole canvas')];
  const along = share * columns.length;
  const { x, y, width, height } = columns[Math.floor(along)].getBoundingClientRect();
  return { x: Math.round(x + width / 2), y: Math.round(y + (along % 1) * height) };
}

/**
 * The token at a point. In Whole that comes from the share of the columns that lies before it.
 * In Text and Tokens it is the middle of the line at that height, whose block is given too.
 */
export function placeAt({ x, y }) {
  const whole = document.querySelector('.whole');
  if (whole) {
    const boxes = [...whole.querySelectorAll('canvas')].map((each) => each.getBoundingClientRect());
    const column = boxes.findLastIndex(({ left }) => left <= x);
    const share = (column + (y - boxes[column].top) / boxes[column].height) / boxes.length;
    return { token: Number(whole.dataset.start) + share * Number(whole.dataset.span) };
  }
  const distance = (leaf) => {
    const { top, bottom } = leaf.getBoundingClientRect();
    return Math.max(top - y, y - bottom, 0);
  };
  const leaves = [...document.querySelectorAll('.reader [data-at]')];
  const least = Math.min(...leaves.map(distance));
  const inLine = leaves.filter((leaf) => distance(leaf) === least);
  const leaf = inLine[inLine.length >> 1];
  const { top, height } = leaf.getBoundingClientRect();
  const token = Number(leaf.dataset.at) + ((y - top) / height) * Number(leaf.dataset.tokens);
  return { token, block: `b${Number(leaf.closest('.passage').dataset.block) + 1}` };
}

/** The first and the last token that Text or Tokens has in view. */
export function tokensInView() {
  const view = document.querySelector('.reader').getBoundingClientRect();
  const edges = [...document.querySelectorAll('.reader [data-at]')].flatMap((leaf) => {
    const { top, bottom, height } = leaf.getBoundingClientRect();
    if (bottom <= view.top || top >= view.bottom) return [];
    const tokenAt = (y) => Number(leaf.dataset.at) + ((y - top) / height) * leaf.dataset.tokens;
    return [tokenAt(Math.max(top, view.top)), tokenAt(Math.min(bottom, view.bottom))];
  });
  return [Math.min(...edges), Math.max(...edges)];
}

/** For each kind of mark, those that can be seen: each with its words, its block and its middle. */
export function marksInView() {
  const stage = document.querySelector('.stage').getBoundingClientRect();
  const inView = (selector) =>
    [...document.querySelectorAll(`.stage :is(${selector})`)].flatMap((mark) => {
      const { left, right, top, bottom, width } = mark.getBoundingClientRect();
      if (width === 0 || bottom <= stage.top || top >= stage.bottom) return [];
      const block = `b${Number(mark.closest('.passage')?.dataset.block) + 1}`;
      return [{ text: mark.textContent, block, x: (left + right) / 2, y: (top + bottom) / 2 }];
    });
  return {
    hit: inView('[data-mark=hit], .words .hit'),
    lit: inView('[data-mark=lit], .passage.lit, [data-lit=true]'),
    selected: inView('[data-mark=selected], .passage.selected, .row.selected, .reply .selected'),
    place: inView('[data-mark=place]'),
  };
}

/** A number for each row of pixels of Whole, in the order of reading. */
export function rowsOfPixels() {
  return [...document.querySelectorAll('.whole canvas')].flatMap((canvas) => {
    const { width, height } = canvas;
    const pixels = new Uint32Array(
      canvas.getContext('2d').getImageData(0, 0, width, height).data.buffer,
    );
    const hashOf = (_, y) =>
      pixels
        .subarray(y * width, (y + 1) * width)
        .reduce((hash, pixel) => (Math.imul(hash, 31) + pixel) | 0, 0);
    return Array.from({ length: height }, hashOf);
  });
}

/**
 * The share of Whole that each colour covers, in the order in which the colours first appear. Runs
 * that are shorter than `leastRun` rem count as `pattern`. The band at a column's edge is left out.
 */
export function areasOfColours(leastRun) {
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize) * devicePixelRatio;
  const edge = Math.ceil(0.4 * rem);
  const areas = new Map();
  let total = 0;
  for (const canvas of document.querySelectorAll('.whole canvas')) {
    const [width, height] = [canvas.width - edge, canvas.height];
    const { data } = canvas.getContext('2d').getImageData(edge, 0, width, height);
    const pixels = new Uint32Array(data.buffer);
    for (let from = 0, to = 1; from < pixels.length; from = to++) {
      while (to % width > 0 && pixels[to] === pixels[from]) to++;
      const isSolid = to - from >= leastRun * rem;
      const colour = isSolid ? data.subarray(4 * from, 4 * from + 3).join() : 'pattern';
      areas.set(colour, (areas.get(colour) ?? 0) + to - from);
    }
    total += pixels.length;
  }
  return [...areas].map(([colour, area]) => ({ colour, share: area / total }));
}

/** The leaves of Text or Tokens that can be seen, each with a key that is its own in the call. */
export function leavesInView() {
  const reader = document.querySelector('.reader');
  const view = reader.getBoundingClientRect();
  const leaves = [...reader.querySelectorAll('.passage')].flatMap((passage) => {
    const block = `b${Number(passage.dataset.block) + 1}`;
    const isSent = passage.matches('.sent');
    const countAt = new Map();
    return [...passage.querySelectorAll('[data-at]')].flatMap((leaf) => {
      const { at, remainder } = leaf.dataset;
      const kind = leaf.matches('.boundary') ? 'boundary' : leaf.classList[0];
      const place = `${block} ${kind} ${at}`;
      countAt.set(place, (countAt.get(place) ?? 0) + 1);
      const { top, bottom } = leaf.getBoundingClientRect();
      if (bottom <= view.top || top >= view.bottom) return [];
      const key = `${place} ${countAt.get(place)}`;
      return [{ key, block, isSent, kind, at: Number(at), text: leaf.textContent, remainder }];
    });
  });
  const below = reader.scrollHeight - reader.clientHeight - reader.scrollTop;
  return { leaves, isAtStart: reader.scrollTop < 1, isAtEnd: below < 1 };
}
