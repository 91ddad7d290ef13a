import { expect, test } from 'vitest';

import { PixelBuffer } from './pixel-buffer';

test('a tile repeats from the corner of the picture, and a box is rounded and clipped', () => {
  const buffer = new PixelBuffer(4, 3);
  const checks = { side: 2, pixels: Uint32Array.of(1, 2, 3, 4) };
  buffer.fill(checks, { x: 0.6, y: 1, width: 9, height: 9 });
  buffer.fill({ side: 1, pixels: Uint32Array.of(7) }, { x: -2, y: -2, width: 3.4, height: 3 });
  buffer.fill(checks, { x: 2.1, y: 0, width: 0.2, height: 1 });
  expect([...buffer.pixels]).toEqual([7, 0, 0, 0, 0, 4, 3, 4, 0, 2, 1, 2]);
});
