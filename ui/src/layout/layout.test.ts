import { describe, expect, test } from 'vitest';

import samples from '../generated/layouts.json';
import { frameAt, lookUpIn } from './frame';
import { layout, positionIn } from './layout';

/** In the form of the spans that Rust writes. */
function spansOf(segments) {
  let end = 0;
  const spans = segments.map(({ key, block, tokens }, at) => {
    const kind = block === undefined ? key.split(' ')[0] : 'block';
    const owner = kind === 'label' ? segments[at + 1].block : (block ?? null);
    end += tokens;
    return { kind, block: owner, start: end - tokens, tokens };
  });
  return spans.filter(({ kind, tokens }) => kind !== 'unlogged' || tokens > 0);
}

describe.each(samples)('$name', ({ blocks, calls, layouts }) => {
  test.each([...calls.keys()])('call %i is laid out as in Rust', (index) => {
    const { spans, positions } = layouts[index];
    expect(spansOf(layout(frameAt(calls, index), lookUpIn(blocks)))).toEqual(spans);

    const session = { blocks: { items: blocks }, calls: { items: calls } };
    const found = blocks.map((_, id) => [id, positionIn(session, id, index)]);
    expect(new Map(found.filter(([, position]) => position))).toEqual(new Map(positions));
  });
});
