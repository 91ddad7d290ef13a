<!-- The sequence as the model has it: one flat run. Each block is cut short so that all fit. -->
<script lang="ts">
  import { display } from '../draw';
  import { count } from '../format';
  import { startsMessage } from '../layout';
  import type { Needs } from '../session';
  import { openingsOf } from './messages';
  import { shareOut } from './share-out';

  /** The width of a character and the height of a line in the monospaced font, in em. */
  const [ADVANCE, LEADING] = [0.6, 1.4];
  const LEAST_CHARACTERS = 45;

  const { session, frame }: Needs<'session' | 'frame'> = $props();
  let width = $state(0);
  let height = $state(0);

  // A spare column and line allow for rounding, and for letters that are wider than most.
  const columns = $derived(Math.floor(width / (ADVANCE * display.rem)) - 1);
  const room = $derived(Math.max(0, columns * (Math.floor(height / (LEADING * display.rem)) - 1)));
  const half = $derived(Math.max(1, Math.floor(room / LEAST_CHARACTERS / 2)));
  const skipped = $derived(Math.max(0, frame.sequence.length - 2 * half));
  const shown = $derived(frame.sequence.toSpliced(half, skipped));
  const opening = openingsOf(() => shown);

  const text = $derived.by(() => {
    const blocks = shown.map(session.block);
    const pieces = shown.map((id, at) => {
      const block = session.block(id);
      const gap = skipped > 0 && at === half ? `… ${count(skipped, 'block')} … ` : '';
      return `${gap}${startsMessage(block, blocks[at - 1]) ? `[${block.role}] ` : ''}${opening(id) || block.label} `;
    });
    return shareOut(pieces, room).join('');
  });
</script>

<p bind:clientWidth={width} bind:clientHeight={height}>{text}</p>

<style>
  p {
    flex: 1 1 0;
    overflow: hidden;
    font: 1rem / 1.4 var(--mono);
    font-variant-ligatures: none;
    line-break: anywhere;
  }
</style>
