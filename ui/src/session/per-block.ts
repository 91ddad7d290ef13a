import type { BlockId } from '../backend';
import type { BlockLookup } from './frame';

/** Remembers what `make` gives for each block, until the session changes. Calls share nearly all blocks. */
export function perBlock<T>(
  make: (id: BlockId, lookUp: BlockLookup) => T,
): (lookUp: BlockLookup) => (id: BlockId) => T {
  const known = new WeakMap<BlockLookup, T[]>();
  return (lookUp) => {
    const made = known.get(lookUp) ?? [];
    known.set(lookUp, made);
    return (id) => (made[id] ??= make(id, lookUp));
  };
}
