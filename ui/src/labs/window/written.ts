import type { Category, WrittenBlock, WrittenWindow } from '../../backend';
import { emptyContent } from '../../editor/blocks';

export function emptyBlock(category: Category): WrittenBlock {
  return { ...emptyContent(category), on: true, copied: null };
}

/** A copied block is counted afresh once its text, name or category has changed. */
export function edited(block: WrittenBlock, change: Partial<WrittenBlock>): WrittenBlock {
  const keepsCount = !('text' in change || 'name' in change || 'category' in change);
  const copied = keepsCount ? block.copied : block.copied && { ...block.copied, tokens: null };
  return { ...block, ...change, copied };
}

export function labelOf({ copied, name, text }: WrittenBlock): string {
  return copied && copied.tokens !== null ? copied.label : name || text.slice(0, 200);
}

/** Leaves out the text that need not be counted, which in a real call is nearly all. */
export function forCounting(written: WrittenWindow): WrittenWindow {
  const slim = (block: WrittenBlock): WrittenBlock =>
    typeof block.copied?.tokens === 'number' ? { ...block, text: '' } : block;
  return { ...written, blocks: written.blocks.map(slim) };
}
