<!-- One phrase: which of the answers it gets, and the blocks that hold it. -->
<script lang="ts">
  import type { FindAnswer, Finding, FoundBlock } from '../backend';
  import { Swatch } from '../draw';
  import { listed } from '../format';
  import { getLinks, Linked } from '../links';
  import type { Needs } from '../session';

  interface Props extends Needs<'session'> {
    phrase: string;
    call: number;
    listsMatches: boolean;
    finding: Finding;
  }

  const { session, phrase, call, listsMatches, finding }: Props = $props();
  const links = getLinks();
  const [verdict, reason] = $derived(wordsFor(finding.answer));
  const presentFirst = $derived(
    finding.matches.toSorted((a, b) => Number(b.present) - Number(a.present)),
  );

  function standingOf({ present, first_call: first }: FoundBlock): string {
    if (first === null) return 'in no call of this log';
    if (present) return `since call ${first + 1}`;
    return first > call ? `comes at call ${first + 1}` : 'gone';
  }

  function wordsFor(answer: FindAnswer): [verdict: string, reason: string] {
    switch (answer.kind) {
      case 'present':
        return [
          '● Present',
          `At token ${session.size(answer.position)}, and ${session.size(answer.to_frontier)} from the end.`,
        ];
      case 'removed': {
        const back = answer.back_at === null ? '' : ` It is back at call ${answer.back_at + 1}.`;
        return [
          `✕ Removed at call ${answer.call + 1}`,
          `${answer.by_compaction ? 'A compaction took it.' : 'Earlier calls had it.'}${back}`,
        ];
      }
      case 'not_yet':
        return ['○ Not sent yet', `Call ${answer.call + 1} is the first to carry it.`];
      case 'never_sent':
        return ['○ Never sent', 'No call of this session carries it.'];
      case 'maybe_cut':
        return [
          '? This log cannot tell',
          'The call sent it, but the server seems to have cut the prompt.',
        ];
      case 'maybe_cleared':
        return [
          '? This log cannot tell',
          `It is in a tool result that may have been cleared at call ${answer.call + 1}.`,
        ];
      case 'cannot_tell':
        return ['? This log cannot tell', `It leaves out the ${listed(answer.missing)}.`];
    }
  }
</script>

<div class="answer framed wraps" data-answer={finding.answer.kind} aria-live="polite">
  <p class="phrase">“{phrase}”</p>
  <strong class={{ alert: finding.answer.kind === 'removed' }}><Linked text={verdict} /></strong>
  <p class="quiet"><Linked text={reason} /> {finding.caveat}</p>
</div>
{#each listsMatches ? presentFirst : [] as match (match.block)}
  {const { block, category, label, excerpt } = $derived(match)}
  <button class="match wraps" onclick={() => links.toBlock(block)}>
    <span class="title inline one-line">
      <Swatch paint={category} />
      <strong class="clipped excerpt">{label}</strong>
      <span class="quiet">{standingOf(match)}</span>
    </span>
    <span class="words excerpt modest">
      {excerpt.before}{#if excerpt.matched}<mark>{excerpt.matched}</mark>{/if}{excerpt.after}
    </span>
  </button>
{/each}
{#if listsMatches && finding.more > 0}<p class="quiet">and {finding.more} more blocks</p>{/if}

<style>
  .answer {
    padding: 0.45rem 0.7rem;
  }

  .answer strong {
    font-size: 1.35rem;
  }

  .match {
    padding: 0.3rem 0.1rem;
  }
</style>
