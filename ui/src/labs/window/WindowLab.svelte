<script lang="ts">
  import { askProgram, type Predictions } from '../../backend';
  import { ErrorMessage, NumberField } from '../../controls';
  import { estimate, integer } from '../../format';
  import { Action } from '../../query.svelte';
  import type { Needs } from '../../session';
  import { programAnswerTo } from '../../tools';
  import Section from '../Section.svelte';
  import type { WindowDraft } from '../work';
  import WindowBlocks from './WindowBlocks.svelte';
  import { forCounting } from './written';

  const PARTS = [
    ['without_history', 'history'],
    ['without_passages', 'passages'],
  ] as const;

  interface Props extends Needs<'session'> {
    work: WindowDraft;
    onreplace: (action: string, some: Partial<WindowDraft>) => void;
  }

  let { session, work = $bindable(), onreplace }: Props = $props();
  let editor = $state<WindowBlocks>();
  const copying = new Action();
  const report = programAnswerTo('window_report', () => ({ written: forCounting(work.written) }));

  /** Switches these blocks off, and all others on. */
  function switchOff(off: number[]): void {
    editor?.change({
      blocks: work.written.blocks.map((block, at) => ({ ...block, on: !off.includes(at) })),
    });
  }

  function lock(key: keyof Predictions, off: number[]): void {
    if (!work.locked.includes(key)) work.locked.push(key);
    switchOff(off);
  }

  function copyLastCall(): void {
    void copying.run(async () => {
      const written = await askProgram('copy_window', { call: session.calls.length - 1 });
      if (written) onreplace('Your window is replaced by the copy.', { written });
    });
  }
</script>

<Section
  title="Write the window"
  hint="Choose each block, write its text, and mark its source and owner. Make the last question a follow-up."
>
  <WindowBlocks bind:this={editor} bind:written={work.written} />
  <p class="controls-row">
    {#each report.value?.checklist ?? [] as [part, isDone] (part)}
      <span class={{ quiet: !isDone }} data-done={isDone}>{isDone ? '✓' : '○'} {part}</span>
    {/each}
  </p>
  <p><button class="link" onclick={copyLastCall}>Or start from this session’s last call</button></p>
  <ErrorMessage message={copying.error || report.error} />
</Section>
<Section
  title="Predict, then switch off"
  hint="The whole window has {estimate(
    report.value?.whole ?? 0,
  )} tokens. How many will be left without each part? Switching it off locks your prediction."
>
  {#each PARTS as [key, part] (key)}
    {const isLocked = $derived(work.locked.includes(key))}
    <div class="controls-row">
      <NumberField
        label="Tokens left without the {part}"
        value={work.predictions[key]}
        disabled={isLocked}
        onchange={(tokens) => (work.predictions[key] = tokens)}
      />
      <button
        class="button"
        data-test={key}
        disabled={work.predictions[key] === null || !report.value?.[part].length}
        onclick={() => lock(key, report.value?.[part] ?? [])}
      >
        Switch off only the {part}
      </button>
      {#if isLocked && report.value}<strong class="left">
          {estimate(report.value[key])} are left.
        </strong>{/if}
    </div>
  {/each}
  {#if typeof work.predictions.without_either === 'number' && report.value}
    <p class="quiet">
      Without both, you predicted {integer(work.predictions.without_either)}, and
      {estimate(report.value.without_either)} are left.
    </p>
  {/if}
  {#if work.written.blocks.some(({ on }) => !on)}
    <p><button class="link" onclick={() => switchOff([])}>Switch all on again</button></p>
  {/if}
</Section>
