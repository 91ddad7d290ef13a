<!-- The chosen step: its picture, its words and its questions. -->
<script lang="ts">
  import { tick } from 'svelte';

  import { ErrorMessage, Picker } from '../controls';
  import { viewStateOf, type Viewer } from '../session';
  import { programAnswerTo } from '../tools';
  import type { Editing } from './editing.svelte';
  import FigurePicker from './FigurePicker.svelte';
  import { NEW_TASKS, newTask, type NewTask } from './tasks';
  import TaskForm from './TaskForm.svelte';
  import type { NamedStep } from './work';

  const WORDS = [
    ['detail', 'A second line'],
    ['question', 'A question to the room, asked first'],
    ['notes', 'Notes for the lecturer'],
  ] as const;

  const { editing, viewer }: { editing: Editing; viewer: Viewer } = $props();
  const { step, chosen } = $derived(editing);
  const checked = $derived(editing.checked.value?.[chosen]);
  const picture = $derived(
    JSON.stringify(editing.steps[chosen] && viewStateOf(editing.steps[chosen])),
  );
  const figures = programAnswerTo('figure_choices', () => {
    void editing.revision;
    return picture ? { state: JSON.parse(picture) } : null;
  });
  const isElsewhere = $derived(
    viewer.viewState.view === 'compare' && viewer.viewState.otherLog !== null,
  );
  let caption = $state<HTMLTextAreaElement>();
  /** The field that a figure goes into. */
  let lastField: HTMLInputElement | HTMLTextAreaElement | undefined;

  function insert(placeholder: string): void {
    const field = lastField?.isConnected ? lastField : caption;
    if (!field) return;
    field.focus();
    field.setRangeText(placeholder, field.selectionEnd ?? 0, field.selectionEnd ?? 0, 'end');
    field.dispatchEvent(new Event('input', { bubbles: true }));
  }

  function point(own: NamedStep, isPointing: boolean): void {
    const block = own.select ?? own.highlight[0] ?? null;
    own.select = isPointing ? null : block;
    own.highlight = isPointing && block !== null ? [block] : [];
    editing.choose(chosen);
  }

  async function addTask(own: NamedStep, kind: NewTask): Promise<void> {
    own.tasks.push(newTask(kind));
    await tick();
    [...document.querySelectorAll<HTMLElement>('[data-test=task-text]')].at(-1)?.focus();
  }
</script>

{#if step}
  <div class="form stack scroll-area">
    <div class="controls-row">
      <strong class="grows">Step {chosen + 1}</strong>
      <button
        class="button"
        aria-label="Move the step earlier"
        disabled={chosen === 0}
        onclick={() => editing.move(chosen, chosen - 1)}
      >
        ←
      </button>
      <button
        class="button"
        aria-label="Move the step later"
        disabled={chosen === editing.steps.length - 1}
        onclick={() => editing.move(chosen, chosen + 1)}
      >
        →
      </button>
      <button class="link" data-test="duplicate" onclick={() => editing.duplicate(step)}>
        Duplicate
      </button>
      <button class="link" data-test="remove-step" onclick={() => editing.remove(chosen)}>
        Remove
      </button>
    </div>
    <button
      class="button"
      data-test="use-picture"
      disabled={isElsewhere}
      onclick={() => Object.assign(step, editing.picture())}
    >
      Use the picture on screen for this step
    </button>
    {#if step.select !== null || step.highlight.length > 0}
      <label>
        <input type="checkbox" bind:checked={() => step.select === null, (on) => point(step, on)} />
        Only point at the block, without opening it
      </label>
    {/if}
    <textarea
      class="field"
      rows="2"
      aria-label="The caption"
      placeholder="The caption"
      data-test="caption"
      onfocus={({ currentTarget }) => (lastField = currentTarget)}
      bind:this={caption}
      bind:value={step.caption}></textarea>
    {#each WORDS as [field, label] (field)}
      <input
        class="field"
        aria-label={label}
        placeholder={label}
        onfocus={({ currentTarget }) => (lastField = currentTarget)}
        bind:value={() => step[field] ?? '', (text) => (step[field] = text || null)}
      />
    {/each}
    <FigurePicker
      label="Insert a computed figure"
      figures={figures.value ?? []}
      onchoose={insert}
    />
    {#if checked?.fault}
      <ErrorMessage message="To mend: {checked.fault}." />
    {:else if checked && [step.caption, step.detail].join().includes('{')}
      <p class="filled" data-test="filled">
        <strong>{checked.step.caption}</strong>
        {checked.step.detail}
      </p>
    {/if}
    <h3 class="heading">Questions for students</h3>
    {#each step.tasks as task, at (task.id)}
      <TaskForm
        bind:task={() => task, (changed) => (step.tasks[at] = changed)}
        {editing}
        {viewer}
        figures={figures.value ?? []}
        marking={checked?.marking[at] ?? ''}
        onremove={() => step.tasks.splice(at, 1)}
      />
    {/each}
    <Picker
      label="Add a question"
      value={null}
      choices={[[null, 'Add a question'], ...NEW_TASKS]}
      onchoose={(kind: NewTask | null) => kind && addTask(step, kind)}
    />
  </div>
{:else}
  <p class="quiet">
    A step is a picture with a caption. Add one below. Then give it questions for students, and the
    lesson becomes an assignment.
  </p>
{/if}

<style>
  .form {
    grid-auto-rows: max-content;
    gap: 0.45rem;
    margin: 0 -0.9rem;
    padding: 0.25rem 0.9rem;
  }

  .form > :global(.picker) {
    padding-block: 0.25rem;
  }

  .filled {
    display: grid;
    padding: 0.4rem 0.6rem;
    border-radius: 0.4rem;
    background: var(--bar);
    color: var(--on-bar);
  }

  h3 {
    margin-top: 0.5rem;
  }
</style>
