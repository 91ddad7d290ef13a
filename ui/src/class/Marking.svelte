<!-- One question with all its answers, each with a mark and a comment that are kept as they are typed. -->
<script lang="ts">
  import { tick, untrack } from 'svelte';

  import type { ClassGroup, ClassRow, HandMark } from '../backend';
  import { NumberField } from '../controls';
  import { count } from '../format';
  import { hasBench } from '../labs/work';
  import { Draft, DraftNotice } from '../tools';
  import { nameOf, plain, sorted } from './cells';
  import ResultTables from './ResultTables.svelte';
  import SideList from './SideList.svelte';

  const { group }: { group: ClassGroup } = $props();
  const draft = new Draft(`marks ${untrack(() => group.lab)}`, () => ({
    /** By a row's owner, and then by task. */
    marks: {} as Record<string, Record<string, HandMark>>,
  }));
  const rows = $derived(sorted(group.rows, null, 1));
  let chosen = $state(
    untrack(() =>
      Math.max(
        0,
        group.tasks.findIndex((_, at) => group.rows.some((row) => row.marks[at]?.points === null)),
      ),
    ),
  );
  const task = $derived(group.tasks[chosen]);
  const questions = $derived(
    group.tasks.map(({ text }, at) => {
      const left = unmarked(at);
      return { name: `${at + 1}. ${text}`, note: left > 0 ? `${left} to mark` : '' };
    }),
  );
  /** The index of the row whose tables are open. */
  let open = $state(0);
  let list = $state<HTMLElement>();

  export function stored(): Promise<void> {
    return draft.stored();
  }

  function handMarkOf(row: ClassRow, at: number): HandMark | undefined {
    return draft.work.marks[row.owner]?.[group.tasks[at]?.id ?? ''];
  }

  /** Null if there is none, or if another version of the answer was marked. */
  function typedPoints(row: ClassRow, at: number): number | null {
    const mark = handMarkOf(row, at);
    return mark && mark.fingerprint === row.marks[at]?.fingerprint ? mark.points : null;
  }

  function isUnmarked(row: ClassRow, at: number): boolean {
    return (typedPoints(row, at) ?? row.marks[at]?.points) === null;
  }

  function unmarked(at: number): number {
    return rows.filter((row) => isUnmarked(row, at)).length;
  }

  /** Takes the points for one answer, also once another question is on screen. */
  function pointsFor(row: ClassRow, question: number): (points: number | null) => void {
    return (points) => change(row, question, { points });
  }

  function change(row: ClassRow, question: number, some: Partial<HandMark>): void {
    const [id, earlier] = [group.tasks[question]?.id ?? '', handMarkOf(row, question)];
    const fingerprint = row.marks[question]?.fingerprint ?? '';
    const mark = { points: null, comment: '', fingerprint, ...earlier, ...some };
    if ('points' in some) mark.fingerprint = fingerprint;
    draft.work.marks[row.owner] = { ...draft.work.marks[row.owner], [id]: mark };
  }

  /** Beyond the first or the last answer, it goes on to the next question. */
  async function focus(at: number): Promise<void> {
    const question = chosen + (at < 0 ? -1 : Number(at >= rows.length));
    if (!group.tasks[question]) return;
    [open, chosen] = [(at + rows.length) % rows.length, question];
    await tick();
    list?.children[open]?.querySelector('input')?.focus();
    list?.children[open]?.scrollIntoView({ block: 'nearest' });
  }

  function focusUnmarked(): Promise<void> {
    return focus(
      Math.max(
        0,
        rows.findIndex((row) => isUnmarked(row, chosen)),
      ),
    );
  }

  $effect(() => {
    if (draft.isLoaded) void untrack(focusUnmarked);
  });

  function onkeydown(event: KeyboardEvent, at: number): void {
    const direction = { Enter: event.shiftKey ? -1 : 1, ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    const isInvalid = list?.children[at]?.querySelector('[aria-invalid=true]');
    if (!isInvalid) void focus(at + direction);
  }
</script>

<div class="marking fills">
  <SideList
    label="The question"
    items={questions}
    {chosen}
    onchoose={(at) => ((chosen = at), focusUnmarked())}
  />
  {#if task && draft.isLoaded}
    <section class="column">
      <h2 class="large wraps">{task.text}</h2>
      <p class="quiet modest wraps">
        {count(task.points, 'point')}.
        {#if task.right_answer}Your answer: {task.right_answer}.{/if}
        Type the points. <kbd>Tab</kbd> goes to the comment, and <kbd>Enter</kbd> to the next student.
      </p>
      <DraftNotice {draft} />
      {#key task.id}
        <ol class="card scroll-area modest" bind:this={list}>
          {#each rows as row, at (row.file)}
            {const mark = $derived(row.marks[chosen])}
            {const hand = $derived(handMarkOf(row, chosen))}
            {const points = $derived(typedPoints(row, chosen))}
            <li
              class={{ open: at === open }}
              data-student={nameOf(row)}
              onfocusin={() => (open = at)}
            >
              <strong class="wraps">{nameOf(row)}</strong>
              <div class="wraps">
                <p class={['answer', { verbatim: task.kind === 'rule' }]}>{mark?.answer}</p>
                <p class="quiet">{mark?.note} {mark?.is_on_word ? 'On the student’s word.' : ''}</p>
                {#if hand && hand.points !== null && points === null}
                  <p class="alert">
                    You gave {plain(hand.points)} to another version. Type the points again.
                  </p>
                {/if}
              </div>
              <NumberField
                isPoints
                label="Points for {nameOf(row)}"
                value={points}
                most={task.points}
                placeholder={mark?.points === null ? '?' : plain(mark?.points ?? null)}
                onchange={pointsFor(row, chosen)}
                onkeydown={(event) => onkeydown(event, at)}
              />
              <input
                class="field comment"
                aria-label="Comment for {nameOf(row)}"
                placeholder="Comment"
                onkeydown={(event) => onkeydown(event, at)}
                bind:value={
                  () => hand?.comment ?? '', (comment) => change(row, chosen, { comment })
                }
              />
              {#if row.tables.length > 0 && at === open}
                <details class="all-columns small" open={hasBench(task.kind)}>
                  <summary class="quiet" tabindex="-1">Their work</summary>
                  <div class="work"><ResultTables tables={row.tables} /></div>
                </details>
              {/if}
            </li>
          {/each}
        </ol>
      {/key}
    </section>
  {/if}
</div>

<style>
  .marking {
    display: grid;
    grid-template: minmax(0, 1fr) / min(15rem, 26%) minmax(0, 1fr);
    gap: 1rem;
  }

  section {
    gap: 0.4rem;
  }

  li {
    display: grid;
    grid-template-columns: 8rem minmax(0, 1fr) auto minmax(0, 0.45fr);
    align-items: baseline;
    gap: 0.2rem 0.6rem;
    padding: 0.4rem 0.6rem;
    border-bottom: 1px solid var(--line);
  }

  .open {
    box-shadow: inset 0.2rem 0 var(--accent);
  }

  .work {
    max-height: 55vh;
    overflow-y: auto;
  }

  .answer {
    white-space: pre-wrap;
  }
</style>
