<!-- The selected block in one line: what it is, why it is there, and where. -->
<script lang="ts">
  import type { BlockId } from '../backend';
  import { display, RoleLabel, Swatch } from '../draw';
  import { withShortPath } from '../format';
  import { answerTo, type Needs } from '../session';
  import { describePlace } from './place';

  type Props = Needs<'session' | 'playhead'> & { id: BlockId };

  const { session, playhead, id }: Props = $props();
  const block = $derived(session.block(id));
  const answer = answerTo('block_detail', () => ({ block: id, call: playhead.index, from: 0 }));
  const detail = $derived(answer.input?.block === id ? answer.value : null);
  const facts = $derived.by(() => {
    if (!detail) return [];
    if (display.presenting) return [detail.origin];
    return [detail.origin, describePlace({ session, playhead }, id, detail), detail.evidence];
  });
</script>

<p class="inline selectable" aria-label="The selected block" role="status" title={facts.join('\n')}>
  <RoleLabel role={block.role} isTight />
  <Swatch paint={block.category} mark={block.mark} />
  <strong class="clipped excerpt">{withShortPath(block.label, 36)}</strong>
  <span class="rigid">{session.size(block.tokens)}</span>
  <span class="facts quiet clipped excerpt">{facts.join(' · ')}</span>
</p>

<style>
  p {
    min-width: 0;
  }

  strong {
    flex: none;
    max-width: 35cqw;
  }
</style>
