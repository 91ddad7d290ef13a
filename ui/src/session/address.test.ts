import { expect, test } from 'vitest';

import { addressOf, stateAt } from './address';
import { DEFAULT_VIEW_STATE } from './view-state';

const NAMES = {
  session: [null, '2', 'other harness'],
  view: ['sequence', 'profile', 'eviction', 'compare'],
  zoom: ['whole', 'tokens'],
  filter: ['all', 'notes'],
  panel: ['categories', 'find', 'loop'],
  template: ['harmony', 'chatml'],
  tab: ['single', 'chart'],
  table: ['file', 'bill'],
};
const state = (some) => ({ ...DEFAULT_VIEW_STATE, ...some });

test('an address names the call and what differs from the default', () => {
  expect(addressOf(state({}))).toBe('call=1');
  expect(addressOf(state({ call: 3, view: 'eviction', budget: 8000 }))).toBe(
    'call=3&view=eviction&budget=8000',
  );
  expect(addressOf(state({ view: 'agents', budget: 8000, find: ['not on screen'] }))).toBe(
    'call=1&view=agents',
  );
});

test.each([
  { session: '2', call: 7, zoom: 'tokens', filter: 'notes', template: 'chatml', select: 0 },
  { span: 3000, place: { block: 4, token: 12 }, beat: 'arrived' },
  { place: { block: null, token: 900 } },
  { panel: 'find', find: ['a & b = "c" #1', '100%'], highlight: [0, 4] },
  { panel: 'loop', loop: 'permit' },
  { view: 'profile', table: 'bill', range: { first: 2, last: 9 } },
  { view: 'eviction', tab: 'chart', budget: 12_000, find: ['rule'] },
  { view: 'compare', session: 'other harness', against: { session: null, call: 2 } },
])('the address of %j gives that state back', (some) => {
  expect(stateAt(addressOf(state(some)), NAMES)).toEqual(state(some));
});

test.each([
  '',
  'notes',
  '%',
  'call=0',
  'call=1.5',
  'call="2"',
  'call=2&view=none',
  'session=3',
  'span=0',
  'beat=never',
  'place=4',
  'place={"block":4}',
  'select=-1',
  'find=word',
  'find=[1]',
  'against=null',
  'against={"call":1}',
  'constructor=1',
  '__proto__={}',
])('the address "%s" is ignored', (address) => {
  expect(stateAt(address, NAMES)).toBeNull();
});
