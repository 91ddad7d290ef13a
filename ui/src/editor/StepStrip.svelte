<!-- The steps as thumbnails, which are chosen by a click and reordered by dragging. -->
<script lang="ts">
  import { tick, untrack } from 'svelte';

  import { count } from '../format';
  import type { Viewer } from '../session';
  import type { Editing } from './editing.svelte';
  import { thumbnailsOf } from './thumbnails.svelte';

  type Props = { editing: Editing; viewer: Viewer; onchoose: () => void };

  const { editing, viewer, onchoose }: Props = $props();
  const thumbnailOf = thumbnailsOf(untrack(() => editing));
  const { viewState, playhead } = $derived(viewer);
  /** No lesson holds another log. */
  const showsOtherLog = $derived(viewState.view === 'compare' && viewState.otherLog !== null);
  let drag = $state<{ from: number; to: number } | null>(null);

  async function add(): Promise<void> {
    const picture = editing.picture();
    if (!picture) return;
    const caption = 'This call sends {tokens} tokens.';
    const words = { caption, detail: null, question: null, notes: null, tasks: [] };
    editing.insert({ ...picture, highlight: [], ...words });
    onchoose();
    // The caption is what people type next, and elsewhere their letters would be shortcuts.
    await tick();
    const field = document.querySelector<HTMLTextAreaElement>('[data-test=caption]');
    field?.focus();
    field?.select();
  }

  function drop(): void {
    if (drag && drag.from !== drag.to) {
      editing.move(drag.from, drag.to);
      editing.choose(drag.to);
    }
    drag = null;
  }

  function paint(canvas: HTMLCanvasElement, picture: HTMLCanvasElement | null): void {
    [canvas.width, canvas.height] = [picture?.width ?? 16, picture?.height ?? 9];
    if (picture) canvas.getContext('2d')?.drawImage(picture, 0, 0);
  }
</script>

<svelte:window onpointerup={drop} onpointercancel={() => (drag = null)} />

<div class="steps small">
  <ol aria-label="Steps">
    {#each editing.steps as step, at (at)}
      {const checked = $derived(editing.checked.value?.[at])}
      {const picture = $derived(thumbnailOf(step))}
      {const tasks = $derived(step.tasks?.length ?? 0)}
      <li
        class={{
          before: drag?.to === at && at < drag.from,
          after: drag?.to === at && at > drag.from,
        }}
      >
        <button
          class="step"
          aria-current={at === editing.chosen}
          data-drawn={picture !== null}
          onclick={() => (editing.choose(at), onchoose())}
          onpointerdown={() => (drag = { from: at, to: at })}
          onpointerenter={() => drag && (drag.to = at)}
          {@attach (button) =>
            void (
              at === editing.chosen &&
              button.scrollIntoView({ block: 'nearest', inline: 'nearest' })
            )}
        >
          <canvas {@attach (canvas) => paint(canvas, picture)}></canvas>
          {#if tasks > 0}<span class="tasks inverted">{count(tasks, 'question')}</span>{/if}
          <span class={['clipped', { alert: checked?.fault }]}>
            <strong>{at + 1}.</strong>
            {checked?.fault ? 'Needs mending' : (checked?.step ?? step).caption}
          </span>
        </button>
      </li>
    {:else}
      <li class="hint quiet modest">
        Set up the picture above as the room should see it, and add it as the first step.
      </li>
    {/each}
  </ol>
  <button
    class="button add"
    data-test="add-step"
    disabled={showsOtherLog || !playhead.frame}
    onclick={add}
  >
    {showsOtherLog ? 'A step cannot show another log' : '+ Add this picture as a step'}
  </button>
</div>

<style>
  .steps {
    display: flex;
    grid-area: steps;
    gap: 0.5rem;
    height: 8.6rem;
    padding: 0.4rem 0.6rem 0;
    border-top: 1px solid var(--rule);
    background: var(--well);
  }

  ol {
    display: flex;
    flex: 1 1 0;
    overflow-x: auto;
    list-style: none;
    user-select: none;
  }

  li {
    flex: none;
    padding: 0.2rem 0.3rem;
  }

  .before {
    box-shadow: inset 0.2rem 0 var(--accent);
  }

  .after {
    box-shadow: inset -0.2rem 0 var(--accent);
  }

  .step {
    position: relative;
    display: grid;
    gap: 0.2rem;
    width: 10rem;
  }

  canvas {
    width: 10rem;
    aspect-ratio: 16 / 9;
    border: 1px solid var(--rule);
    border-radius: 0.25rem;
    background: var(--page);
  }

  [aria-current='true'] canvas {
    outline: 0.18rem solid var(--accent);
  }

  .tasks {
    position: absolute;
    top: 4.3rem;
    right: 0.2rem;
    padding: 0 0.3rem;
    border-radius: 0.25rem;
  }

  .hint {
    flex: 1;
    align-self: center;
  }

  .add {
    width: 8rem;
    height: 5.7rem;
    margin-top: 0.2rem;
    border: 0.12rem dashed var(--rule);
    white-space: normal;
  }
</style>
