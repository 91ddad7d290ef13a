<script lang="ts">
  import type { Step } from '../backend';
  import type { Stage } from '../session/stage.svelte';
  import { moved } from '../workbench/moved';

  const WORDS = [
    ['detail', 'A second line'],
    ['question', 'A question to ask first'],
    ['notes', 'Notes for the lecturer'],
  ] as const;

  let { stage, steps = $bindable() }: { stage: Stage; steps: Step[] } = $props();
  let open = $state<number | null>(null);

  /** A lesson holds this one thread, and no other. */
  const showsOthers = $derived.by(() => {
    const side = stage.against?.side;
    const isOther = side && !('thread' in side && side.thread === stage.session.latest.thread);
    return stage.view === 'agents' || (stage.view === 'compare' && Boolean(isOther));
  });

  function add(): void {
    open =
      steps.push({
        ...stage.picture,
        caption: `Call ${stage.playhead.index + 1} sends {tokens} tokens.`,
      }) - 1;
  }

  function show(step: Step, at: number): void {
    open = at;
    const against = step.against && { ...step.against, session: stage.session.latest.thread };
    stage.show({ ...$state.snapshot(step), against }, true);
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

{#each steps as step, at (step)}
  <section class="step">
    <button class="summary clipped" aria-expanded={open === at} onclick={() => show(step, at)}>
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
        <button class="link" onclick={() => (steps.splice(at, 1), (open = null))}>Remove</button>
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
