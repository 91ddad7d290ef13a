<script lang="ts">
  import { tick } from 'svelte';

  import type { Step, ViewState } from '../backend';
  import { moved } from '../lists';
  import type { Viewer } from '../session';

  const WORDS = [
    ['detail', 'A second line'],
    ['question', 'A question to ask first'],
    ['notes', 'Notes for the lecturer'],
  ] as const;

  interface Props {
    viewer: Viewer;
    steps: Step[];
    onremove: (at: number) => void;
  }

  let { viewer, steps = $bindable(), onremove }: Props = $props();
  let open = $state<number | null>(null);
  const captions: HTMLTextAreaElement[] = $state([]);
  const { session, viewState, playhead, eviction } = $derived(viewer);

  /** A lesson that is made from a log holds that one thread, and no lesson holds another log. */
  const showsOthers = $derived(
    (viewState.view === 'profile' && viewState.table === 'agents' && !session.isLesson) ||
      (viewState.view === 'compare' && viewState.otherLog !== null),
  );

  /** A step names the budget on screen, even if the backend chose it. */
  function picture(): ViewState {
    const budget = (viewState.view === 'eviction' && eviction.budget) || null;
    const state = viewer.snapshot();
    // A lesson holds no rule of the user's.
    const strategies = state.strategies.filter((name) => name !== 'rule');
    return { ...state, budget, strategies, highlight: [] };
  }

  async function add(): Promise<void> {
    const caption = `Call ${viewState.call} sends {tokens} tokens.`;
    const at = open === null ? steps.length : open + 1;
    steps.splice(at, 0, { ...picture(), caption, detail: null, question: null, notes: null });
    open = at;
    // The caption is what people type next, and elsewhere their letters would be shortcuts.
    await tick();
    captions[at]?.focus();
    captions[at]?.select();
  }

  function show(step: Step, at: number): void {
    open = at;
    viewer.show($state.snapshot(step), true);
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
  <section class="step stack">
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
        bind:this={captions[at]}
        bind:value={step.caption}></textarea>
      {#each WORDS as [field, label] (field)}
        <input
          class="field"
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
        <button class="link" disabled={showsOthers} onclick={() => Object.assign(step, picture())}>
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
<button class="button" data-test="add-step" disabled={showsOthers || !playhead.frame} onclick={add}>
  Add this picture as a step
</button>
{#if showsOthers}<p class="quiet">A step can show only this session.</p>{/if}

<style>
  .step {
    gap: 0.3rem;
    padding: 0.4rem 0.5rem;
    border-radius: 0.4rem;
    background: var(--page);
  }
</style>
