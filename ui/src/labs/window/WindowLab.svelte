<script lang="ts">
  import { askDesktop, type Predictions } from '../../backend';
  import { ErrorMessage, NumberField } from '../../controls';
  import { emptyWindow, forCounting } from '../../editor/blocks';
  import Editor from '../../editor/Editor.svelte';
  import { estimate } from '../../format';
  import { messageOf, query } from '../../query.svelte';
  import { DraftNotice } from '../../tools';
  import { labDraft, type LabProps } from '../lab';
  import LabSheet from '../LabSheet.svelte';
  import Task from '../Task.svelte';

  const QUESTIONS = [
    'With the history off, what can the model no longer know about your question?',
    'With the passages off too, what do you expect it to answer?',
    'Which block’s owner do you trust least, and what marks that for the model?',
  ];
  const EXCHANGE = ['user', 'assistant'] as const;
  const STAGES = [
    ['without_history', 'the history'],
    ['without_either', 'the passages too'],
  ] as const;

  const { session, onclose }: LabProps = $props();
  // svelte-ignore state_referenced_locally
  const draft = labDraft('lab window', session, 'lab window', () => ({
    written: emptyWindow(['system', 'retrieval', 'retrieval', ...EXCHANGE, ...EXCHANGE, 'user']),
    predictions: { without_history: null, without_either: null } as Predictions,
    /** How many of the stages have been tried. */
    revealed: 0,
  }));
  const work = $derived(draft.work);
  let editor = $state<Editor>();
  const report = query(
    () => ({ written: forCounting(work.written), predictions: work.predictions }),
    (asked) => askDesktop('window_report', asked),
  );

  /** Switches off the blocks of the first `stages` stages, and all others on. */
  function switchOff(stages: number): void {
    const off = [report.value?.history ?? [], report.value?.passages ?? []].slice(0, stages).flat();
    editor?.change({
      blocks: work.written.blocks.map((block, at) => ({ ...block, on: !off.includes(at) })),
    });
    work.revealed = Math.max(work.revealed, stages);
  }

  async function copyLastCall(): Promise<void> {
    try {
      const written = await askDesktop('copy_window', {
        call: Math.max(0, session.calls.length - 1),
      });
      if (written) draft.replace('Your window is replaced by the copy.', { written });
    } catch (cause) {
      draft.error = messageOf(cause);
    }
  }
</script>

<LabSheet
  {session}
  {onclose}
  lab="window"
  questions={QUESTIONS}
  result={work.revealed === STAGES.length ? (report.value?.result ?? null) : null}
>
  <Task
    title="Write the window"
    hint="Choose each block, write its text, and mark its source and owner. Make the last question a follow-up."
  >
    {#if draft.isLoaded}<Editor bind:this={editor} bind:written={draft.work.written} />{/if}
    <p class="controls-row">
      {#each report.value?.checklist ?? [] as [part, isDone] (part)}
        <span class={{ quiet: !isDone }} data-done={isDone}>{isDone ? '✓' : '○'} {part}</span>
      {/each}
    </p>
    <p>
      <button class="link" onclick={copyLastCall}>Or start from this session’s last call</button>
    </p>
    <DraftNotice {draft} />
    <ErrorMessage message={report.error} />
  </Task>
  <Task
    title="Predict, then switch off"
    hint="The whole window has {estimate(report.value?.whole ?? 0)} tokens. How many will be left?"
  >
    {#each STAGES as [key, part], at (key)}
      <div class="controls-row">
        <NumberField
          label="Tokens left without {part}"
          value={work.predictions[key]}
          disabled={work.revealed > at}
          onchange={(tokens) => (work.predictions[key] = tokens)}
        />
        <button
          class="button"
          data-test={key}
          disabled={work.predictions[key] === null || work.revealed < at}
          onclick={() => switchOff(at + 1)}
        >
          Switch off {part}
        </button>
        {#if work.revealed > at && report.value}<strong class="left">
            {estimate(report.value[key])} are left.
          </strong>{/if}
      </div>
    {/each}
    {#if work.revealed > 0}
      <p>
        <button class="link" onclick={() => (switchOff(0), (work.revealed = 0))}>
          Switch all on, and predict again
        </button>
      </p>
    {/if}
  </Task>
</LabSheet>
