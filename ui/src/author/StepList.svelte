<script lang="ts">
  import { untrack } from 'svelte';

  import { backend, type Step } from '../backend';
  import type { Stage } from '../session/stage.svelte';
  import { moved } from '../workbench/moved';

  const WORDS = [
    ['detail', 'A second line'],
    ['question', 'A question to ask first'],
    ['notes', 'Notes for the lecturer'],
  ] as const;

  interface Props {
    stage: Stage;
    steps: Step[];
    onremove: (at: number) => void;
  }

  let { stage, steps = $bindable(), onremove }: Props = $props();
  let open = $state<number | null>(null);
  /** The step that waits for the window to turn to its session. */
  let awaited = $state.raw<Step | null>(null);
  const { isLesson, latest } = $derived(stage.session);

  /** A lesson that is made from a log holds that one thread, and no lesson holds another file. */
  const showsOthers = $derived.by(() => {
    const side = stage.against?.side;
    const isOwn = !side || ('thread' in side && (isLesson || side.thread === latest.thread));
    return (stage.view === 'agents' && !isLesson) || (stage.view === 'compare' && !isOwn);
  });

  $effect(() => {
    if (awaited?.session !== latest.thread) return;
    untrack(() => awaited && stage.show(awaited, false));
    awaited = null;
  });

  function add(): void {
    const caption = `Call ${stage.playhead.index + 1} sends {tokens} tokens.`;
    const at = open === null ? steps.length : open + 1;
    steps.splice(at, 0, { ...stage.picture, caption });
    open = at;
  }

  function show(at: number): void {
    open = at;
    const step = $state.snapshot(steps[at]);
    if (!step) return;
    if (!isLesson) {
      const against = step.against && { ...step.against, session: latest.thread };
      stage.show({ ...step, against }, true);
    } else if (step.session === latest.thread) stage.show(step, true);
    else {
      awaited = step;
      void backend.turnTo(step.session);
    }
  }

  function retake({ caption, detail, question, notes }: Step, at: number): void {
    steps[at] = { ...stage.picture, caption, detail, question, notes };
  }

  function move(at: number, direction: 1 | -1): void {
    steps = moved(steps, at, direction);
    open = at + direction;
  }

  function point(step: Step, isPointing: boolean): void {
    const block = step.select ?? step.highlight[0] ?? null;
    step.select = isPointing ? null : block;
    step.highlight = isPointing && block !== null ? [block] : [];
  }
</script>

{#each steps as step, at (at)}
  <section class="step">
    <button class="summary clipped" aria-expanded={open === at} onclick={() => show(at)}>
      <strong>{at + 1}. Call {step.call}</strong>
      {open === at ? step.view : step.caption}
    </button>
    {#if open === at}
      <textarea
        class="field"
        rows="2"
        aria-label="The caption"
        placeholder="The caption"
        bind:value={step.caption}></textarea>
      {#each WORDS as [field, label] (field)}
        <input
          class="field"
          type="text"
          aria-label={label}
          placeholder={label}
          bind:value={() => step[field] ?? '', (text) => (step[field] = text || null)}
        />
      {/each}
      {#if step.select !== null || step.highlight.length > 0}
        <label>
          <input
            type="checkbox"
            bind:checked={() => step.select === null, (on) => point(step, on)}
          />
          Only point at the block
        </label>
      {/if}
      <p class="quiet">{'{tokens}, {new} and {typed_share}'} are computed.</p>
      <div class="controls-row">
        <button class="link" disabled={showsOthers} onclick={() => retake(step, at)}>
          Use this picture
        </button>
        <button aria-label="Move the step up" disabled={at === 0} onclick={() => move(at, -1)}>
          ↑
        </button>
        <button
          aria-label="Move the step down"
          disabled={at === steps.length - 1}
          onclick={() => move(at, 1)}
        >
          ↓
        </button>
        <button class="link" onclick={() => (onremove(at), (open = null))}>Remove</button>
      </div>
    {/if}
  </section>
{/each}
<button
  class="button"
  data-test="add-step"
  disabled={showsOthers || !stage.playhead.frame}
  onclick={add}
>
  Add this picture as a step
</button>
{#if showsOthers}<p class="quiet">A step can show only this session.</p>{/if}

<style>
  .step {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.3rem;
    padding: 0.4rem 0.5rem;
    border-radius: 0.4rem;
    background: var(--page);
  }
</style>
