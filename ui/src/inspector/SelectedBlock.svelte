<!-- The selected block in one line: what it is, why it is there, and where. -->
<script lang="ts">
  import { ask, type BlockDetail, type BlockId } from '../backend';
  import { CopyButton } from '../controls';
  import { display, RoleLabel, Swatch } from '../draw';
  import { withShortPath } from '../format';
  import { Linked } from '../links';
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

  async function wholeText(): Promise<string> {
    const [block, call] = [id, playhead.index];
    let text = '';
    for (let from: number | null = 0; from !== null;) {
      const part: BlockDetail | null = await ask('block_detail', { block, call, from });
      text += part?.text ?? '';
      from = part?.more_from ?? null;
    }
    return text;
  }
</script>

<p class="inline" aria-label="The selected block" role="status" title={facts.join('\n')}>
  <RoleLabel role={block.role} isTight />
  <Swatch paint={block.category} mark={block.mark} />
  <strong class="clipped excerpt">{withShortPath(block.label, 36)}</strong>
  <span class="rigid">{session.size(block.tokens)}</span>
  <span class="facts quiet clipped excerpt"><Linked text={facts.join(' · ')} /></span>
  {#if detail?.text && !display.presenting}<CopyButton
      what="the block’s text"
      content={wholeText}
    />{/if}
</p>

<style>
  p {
    min-width: 0;
  }

  strong {
    max-width: 35cqw;
  }

  /* The facts give way first, then the name, and never the size. */
  .facts {
    flex: 1 1 0;
  }
</style>
